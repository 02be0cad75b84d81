"""The geometry that a camera must stay out of and see past."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import Bools, Floats, Ints, dot, rotate, transform

NOBODY = -1  # in place of a subject's number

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
    is_box: bool = False

    @classmethod
    def box(cls, low: Floats, high: Floats) -> Self:
        return cls(box_corners(low, high), BOX_TRIANGLES, is_box=True)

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

    @cached_property
    def extent(self) -> Floats:
        """The low and high corner (2, 3) of the box round it."""
        columns = np.ascontiguousarray(self.vertices.T)  # long rows are far quicker to search than long columns
        return np.array([columns.min(axis=1), columns.max(axis=1)])


@dataclass(frozen=True, eq=False)
class Obstacle:
    """A mesh, which others may share, placed by one matrix (1, 4, 4) or by one for each frame (n, 4, 4).

    `present` says whether it is there, in the same way. `subject` is the number of the one whose body it is.
    Obstacles with the same `rig` keep together, as a skeleton's bones do.
    """

    name: str
    mesh: Mesh
    matrices: Floats
    present: Bools = field(default_factory=lambda: np.ones(1, bool))
    subject: int = NOBODY
    rig: str = ""

    @classmethod
    def still(cls, name: str, mesh: Mesh) -> Self:
        return cls(name, mesh, np.eye(4)[None])

    @property
    def frames(self) -> int:
        """1 if it never changes."""
        return max(len(self.matrices), len(self.present))

    def extents(self) -> tuple[Floats, Floats]:
        """The low and high corners (frames, 3) of a box round it in the world. It is inside out while that is gone."""
        low, high = self.mesh.extent
        middles = transform(self.matrices, (low + high) / 2)
        halves = np.where(self.present[:, None], rotate(abs(self.matrices), (high - low) / 2), -np.inf)
        return middles - halves, middles + halves


def merged(obstacles: Sequence[Obstacle]) -> Mesh:
    """Obstacles that never move, as one mesh in the world."""
    return Mesh.joined([obstacle.mesh.moved(obstacle.matrices[0]) for obstacle in obstacles])
