"""The part of a set that a shot can get to."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Bools, Floats, length, transform
from .obstacles import Mesh

_BOXES = 32  # at most
_STRIDE = 0.25  # the travel that is worth another box, in margins
_SAMPLED = 101  # one triangle in so many tells how much of a mesh is within reach
_NEARLY_ALL = 0.8  # the share above which trimming a mesh costs more than it saves


@dataclass(frozen=True)
class Reach:
    """Boxes along the axes, from `low` to `high` (k, 3), one for each part of the shot."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, points: Floats, margin: float) -> Self:
        """The reach of all that is within `margin` of the points (n, k, 3) of any frame, or of a line between them."""
        travel = length(np.diff(points, axis=0)).sum(axis=0).max()
        parts = np.array_split(points, min(_BOXES, len(points), 1 + int(travel / (_STRIDE * margin))))
        low = np.array([part.min(axis=(0, 1)) for part in parts])
        high = np.array([part.max(axis=(0, 1)) for part in parts])
        return cls(low - margin, high + margin)

    def meets(self, low: Floats, high: Floats) -> Bools:
        """Which boxes, from `low` to `high` (n, 3), overlap the reach."""
        sides = np.vstack([low.T, -high.T])
        limits = np.hstack([self.high, -self.low])[..., None]
        near = (sides <= limits.max(axis=0)).all(axis=0)
        met = np.zeros(len(low), bool)
        sides = sides.compress(near, axis=1)
        met[near] = np.any([(sides <= limit).all(axis=0) for limit in limits], axis=0)
        return met

    def holds(self, points: Floats, margin: float) -> bool:
        """Whether all the points (n, 3) are at least `margin` inside the reach."""
        return bool(Reach(self.low + margin, self.high - margin).meets(points, points).all())

    def trimmed(self, mesh: Mesh, matrix: Floats) -> Mesh:
        """A mesh's triangles that are within reach once a matrix has placed them, or all if nearly all are."""
        sample = transform(matrix, mesh.vertices[mesh.triangles[::_SAMPLED, 0]])
        if self.meets(sample, sample).mean() > _NEARLY_ALL:
            return mesh
        placed = (matrix[:3, :3] @ mesh.vertices.T + matrix[:3, 3:]).astype(np.float32)  # long rows are quickest
        corners = placed.take(mesh.triangles.T, axis=1)
        return mesh.only(self.meets(corners.min(axis=1).T, corners.max(axis=1).T))
