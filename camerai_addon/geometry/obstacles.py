"""The geometry that a camera must stay out of and see past."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from .arrays import TINY, Bools, Floats, Ints, dot, inverses, rotate, transform

NOBODY = -1  # in place of a subject's number, for an obstacle that is part of the set

# Corner i of a box has the bits of i as its x, y and z.
UNIT_CORNERS = np.array([[i >> 2 & 1, i >> 1 & 1, i & 1] for i in range(8)], float)
_BOX_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
_UNLIKELY_DIRECTION = np.sqrt([2.0, 3.0, 5.0])  # equal vertices sort together along it, and hardly any others
BOX_TRIANGLES = _BOX_QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
# Towards points spread over half a cube's surface, the axes among them. Each also serves for its opposite.
DIRECTIONS = np.array([one for one in product(range(-2, 3), repeat=3) if max(map(abs, one)) == 2 and one > (0, 0, 0)])


def box_corners(low: Floats, high: Floats) -> Floats:
    """The corners (..., 8, 3) of boxes along the axes."""
    return low[..., None, :] + UNIT_CORNERS * (high - low)[..., None, :]


def box_edges(corners: Floats) -> Floats:
    """The three edges (n, 3, 3) that leave the first corner of boxes (n, 8, 3), along x, y and z."""
    return corners[:, [4, 2, 1]] - corners[:, :1]


def extent_of(points: Floats) -> Floats:
    """The low and high corner (2, 3) of the box round points (n, 3)."""
    columns = np.ascontiguousarray(points.T)  # long rows are far quicker to search than long columns
    return np.array([columns.min(axis=1), columns.max(axis=1)])


def boxes_round(extents: Floats, matrices: Floats) -> tuple[Floats, Floats]:
    """The low and high corners (n, 3) of boxes round extents (2, 3) or (n, 2, 3) that matrices (n, 4, 4) place."""
    low, high = extents[..., 0, :], extents[..., 1, :]
    middles = transform(matrices, (low + high) / 2)
    halves = rotate(abs(matrices), (high - low) / 2)
    return middles - halves, middles + halves


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices (v, 3) and triangles (t, 3). Which way a triangle faces never matters.

    A box that stands in for a limb has a `hull` (2, d): how far the limb itself goes along each of `DIRECTIONS`.
    `glass` (t,) says which triangles can be seen through, if any can.
    """

    vertices: Floats
    triangles: Ints
    is_box: bool = False
    hull: Floats | None = None
    glass: Bools | None = None

    @classmethod
    def box(cls, low: Floats, high: Floats) -> Self:
        return cls(box_corners(low, high), BOX_TRIANGLES, is_box=True)

    @classmethod
    def box_round(cls, points: Floats) -> Self:
        along = DIRECTIONS @ points.T
        return replace(cls.box(*extent_of(points)), hull=np.array([along.min(axis=1), along.max(axis=1)]))

    @classmethod
    def joined(cls, meshes: Sequence["Mesh"]) -> Self:
        """One mesh with the triangles of all, in order."""
        firsts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
        triangles = [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)]
        has_glass = any(mesh.glass is not None for mesh in meshes)
        return cls(
            np.concatenate([np.empty((0, 3)), *(mesh.vertices for mesh in meshes)]),
            np.concatenate([np.empty((0, 3), int), *triangles]),
            glass=np.concatenate([mesh.is_glass for mesh in meshes]) if has_glass else None,
        )

    def moved(self, matrix: Floats) -> "Mesh":
        return Mesh(transform(matrix, self.vertices), self.triangles, glass=self.glass)

    def welded(self) -> "Mesh":
        """The same triangles on fewer vertices. Imports split them, and both ray libraries are slow to read each."""
        order = (self.vertices @ _UNLIKELY_DIRECTION).argsort()
        in_order = self.vertices.take(order, axis=0)
        steps = np.diff(in_order, axis=0, prepend=np.inf)
        is_new = dot(steps, steps) > 0
        places = np.empty_like(order)
        places[order] = is_new.cumsum() - 1
        return Mesh(in_order.compress(is_new, axis=0), places[self.triangles], glass=self.glass)

    def only(self, chosen: Bools) -> "Mesh":
        """Some of its triangles (t,), on the vertices that those use."""
        triangles = self.triangles.compress(chosen, axis=0)
        used = np.zeros(len(self.vertices), bool)
        used[triangles] = True
        glass = None if self.glass is None else self.glass[chosen]
        return Mesh(self.vertices.compress(used, axis=0), (used.cumsum(dtype=np.int32) - 1)[triangles], glass=glass)

    def coarsened(self, cell: float) -> "Mesh":
        """The mesh with one vertex for all that share a cube of that size. Anything thinner is lost."""
        cells = ((self.vertices - self.extent[0]) // cell).astype(np.int64) @ [1, 1 << 21, 1 << 42]
        _, firsts, places = np.unique(cells, return_index=True, return_inverse=True)
        triangles = places[self.triangles]
        first, second, third = triangles.T
        coarse = Mesh(self.vertices[firsts], triangles, glass=self.glass)
        return coarse.only((first != second) & (second != third) & (third != first))

    @property
    def is_glass(self) -> Bools:
        """Which triangles (t,) can be seen through."""
        return np.zeros(len(self.triangles), bool) if self.glass is None else self.glass

    @cached_property
    def opaque_and_glass(self) -> tuple["Mesh", "Mesh"]:
        """The triangles that hide what is behind them, and those that do not. Either mesh may be empty."""
        return self.only(~self.is_glass), self.only(self.is_glass)

    @property
    def is_closed(self) -> bool:
        """Whether every edge has an even number of faces, so that it has an inside."""
        edges = np.sort(self.welded().triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
        edges = edges[edges[:, 0] != edges[:, 1]]
        return not (np.unique(edges, axis=0, return_counts=True)[1] % 2).any()

    @property
    def size(self) -> int:
        """The mesh's memory in bytes."""
        return self.vertices.nbytes + self.triangles.nbytes

    @cached_property
    def digest(self) -> bytes:
        """A hash of the vertices and triangles, which only an equal mesh shares."""
        digest = hashlib.sha256(np.ascontiguousarray(self.vertices).data)
        digest.update(np.ascontiguousarray(self.triangles).data)
        return digest.digest()

    @cached_property
    def extent(self) -> Floats:
        return extent_of(self.vertices)


@dataclass(frozen=True, eq=False)
class Obstacle:
    """A mesh, which others may share, placed by one matrix (1, 4, 4) or by one for each frame (n, 4, 4).

    `present` says whether it is there, in the same way. `subject` is the number of the one whose body it is.
    Obstacles of one `group` keep together, as a skeleton's bones do. One that deforms has `shapes`, its mesh at each
    frame. One that never moves may have its matrix `in_world`, which is the same in every excerpt's space.
    One that `is_glass` stops a camera, and hides nothing.
    """

    name: str
    mesh: Mesh
    matrices: Floats
    present: Bools = field(default_factory=lambda: np.ones(1, bool))
    subject: int = NOBODY
    group: Hashable = None
    shapes: Sequence[Mesh] = ()
    in_world: Floats | None = None
    is_glass: bool = False

    @classmethod
    def still(cls, name: str, mesh: Mesh) -> Self:
        return cls(name, mesh, np.eye(4)[None])

    @property
    def frames(self) -> int:
        """How many frames the obstacle has values for, which is 1 if it never changes."""
        return max(len(self.matrices), len(self.present), len(self.shapes))

    @property
    def meshes(self) -> Sequence[Mesh]:
        """The obstacle's mesh at each frame, or one for all."""
        return self.shapes or (self.mesh,)

    @property
    def sweep(self) -> Floats:
        """The low and high corner (2, 3) of a box round everywhere that it goes."""
        low, high = self.extents()
        return np.array([low.min(axis=0), high.max(axis=0)])

    def with_glass_apart(self) -> list["Obstacle"]:
        """One obstacle for what is opaque in its meshes and one for their glass, as far as it has each."""
        if all(mesh.glass is None for mesh in self.meshes):
            return [self]
        parts = []
        for is_glass in (False, True):
            meshes = [mesh.opaque_and_glass[is_glass] for mesh in self.meshes]
            has_faces = np.array([len(mesh.triangles) > 0 for mesh in meshes])
            if has_faces.any():
                first = meshes[has_faces.argmax()]
                shapes = [mesh if len(mesh.triangles) else first for mesh in meshes] if self.shapes else ()
                present = self.present & once(has_faces)
                parts.append(replace(self, mesh=first, shapes=shapes, present=present, is_glass=is_glass))
        return parts

    def hull_meets(self, starts: Floats, ends: Floats, frames: Ints) -> Bools:
        """Which segments (m, 3), each at its own frame (m,), go through the hull of its mesh."""
        assert self.mesh.hull is not None
        to_own = inverses(self.matrices[np.minimum(frames, len(self.matrices) - 1), :3])
        first, last = (transform(to_own, points) @ DIRECTIONS.T for points in (starts, ends))
        steps = np.where(last == first, TINY, last - first)
        shares = (self.mesh.hull[:, None] - first) / steps
        return shares.min(axis=0).max(axis=1).clip(min=0) <= shares.max(axis=0).min(axis=1).clip(max=1)

    def extents(self) -> tuple[Floats, Floats]:
        """The low and high corners (frames, 3) of a box round it in the world. It is inside out while that is gone."""
        low, high = boxes_round(np.array([mesh.extent for mesh in self.meshes]), self.matrices)
        return np.where(self.present[:, None], low, np.inf), np.where(self.present[:, None], high, -np.inf)


def stops(subjects: Ints, past: Ints) -> Bools:
    """Whether obstacles stop rays. A look at the subject `past` goes through that one's own body."""
    return (past == NOBODY) | (subjects != past)


def once(values: np.ndarray) -> np.ndarray:
    """Values (n, ...) cut down to the first frame's, where all frames have the same."""
    return values[:1] if (values == values[0]).all() else values


def merged(obstacles: Sequence[Obstacle]) -> Mesh:
    """Obstacles that never move, as one mesh in the world."""
    return Mesh.joined([obstacle.mesh.moved(obstacle.matrices[0]) for obstacle in obstacles])
