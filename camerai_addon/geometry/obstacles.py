"""The geometry that a camera must stay out of and see past."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Floats, Ints, dot, transform

# Corner i of a box has the bits of i as its x, y and z.
UNIT_CORNERS = np.array([[i >> 2 & 1, i >> 1 & 1, i & 1] for i in range(8)], float)
_BOX_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
_UNLIKELY_DIRECTION = np.sqrt([2.0, 3.0, 5.0])  # equal vertices sort together along it, and hardly any others
BOX_TRIANGLES = _BOX_QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def box_corners(low: Floats, high: Floats) -> Floats:
    """The corners (..., 8, 3) of boxes along the axes."""
    return low[..., None, :] + UNIT_CORNERS * (high - low)[..., None, :]


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices (v, 3) and triangles (t, 3). Which way a triangle faces never matters."""

    vertices: Floats
    triangles: Ints

    @classmethod
    def box(cls, low: Floats, high: Floats) -> Self:
        return cls(box_corners(low, high), BOX_TRIANGLES)

    @classmethod
    def joined(cls, meshes: Sequence["Mesh"]) -> Self:
        """One mesh with the triangles of all, in order."""
        firsts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
        triangles = [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)]
        return cls(
            np.concatenate([np.empty((0, 3)), *(mesh.vertices for mesh in meshes)]),
            np.concatenate([np.empty((0, 3), int), *triangles]),
        )

    def moved(self, matrix: Floats) -> "Mesh":
        return Mesh(transform(matrix, self.vertices), self.triangles)

    def welded(self) -> "Mesh":
        """The same triangles on fewer vertices. Imports split them, and both ray libraries are slow to read each."""
        order = (self.vertices @ _UNLIKELY_DIRECTION).argsort()
        in_order = self.vertices[order]
        steps = np.diff(in_order, axis=0, prepend=np.inf)
        is_new = dot(steps, steps) > 0
        places = np.empty_like(order)
        places[order] = is_new.cumsum() - 1
        return Mesh(in_order[is_new], places[self.triangles])

    def bounds(self) -> Floats:
        """The corners (8, 3) of the box round it."""
        return box_corners(self.vertices.min(axis=0), self.vertices.max(axis=0))


@dataclass(frozen=True, eq=False)
class Obstacle:
    """A mesh, which others may share, placed by one matrix (1, 4, 4) or by one for each frame (n, 4, 4)."""

    name: str
    mesh: Mesh
    matrices: Floats

    @classmethod
    def still(cls, name: str, mesh: Mesh) -> Self:
        return cls(name, mesh, np.eye(4)[None])

    @property
    def moves(self) -> bool:
        return len(self.matrices) > 1
