"""The part of a set that a shot can get to."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Bools, Floats, length, transform
from .obstacles import Mesh

_BOXES, _STRIDE = 32, 0.25  # the most of them, and the travel that is worth another, in margins
_SAMPLED, _NEARLY_ALL = 101, 0.8  # one triangle in so many, and the share above which sorting costs more than it saves


@dataclass(frozen=True)
class Reach:
    """Boxes along the axes, from `low` to `high` (k, 3), one for each part of the shot."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, points: Floats, margin: float) -> Self:
        """Holds all that is within `margin` of the points (n, k, 3) of any frame, or of a line between them."""
        travel = length(np.diff(points, axis=0)).sum(axis=0).max()
        parts = np.array_split(points, min(_BOXES, len(points), 1 + int(travel / (_STRIDE * margin))))
        low, high = (np.array([bound(part, axis=(0, 1)) for part in parts]) for bound in (np.min, np.max))
        return cls(low - margin, high + margin)

    def meets(self, low: Floats, high: Floats) -> Bools:
        """Which boxes (n, 3) reach into it."""
        sides, limits = np.vstack([low.T, -high.T]), np.hstack([self.high, -self.low])[..., None]
        near, met = (sides <= limits.max(axis=0)).all(axis=0), np.zeros(len(low), bool)
        sides = sides.compress(near, axis=1)
        met[near] = np.any([(sides <= limit).all(axis=0) for limit in limits], axis=0)
        return met

    def holds(self, points: Floats, margin: float) -> bool:
        """Whether each of the points (n, 3) is at least `margin` inside it."""
        return bool(Reach(self.low + margin, self.high - margin).meets(points, points).all())

    def trimmed(self, mesh: Mesh, matrix: Floats) -> Mesh:
        """The triangles of a mesh that are in it, once a matrix has placed them, or all if nearly all are."""
        sample = transform(matrix, mesh.vertices[mesh.triangles[::_SAMPLED, 0]])
        if self.meets(sample, sample).mean() > _NEARLY_ALL:
            return mesh
        placed = (matrix[:3, :3] @ mesh.vertices.T + matrix[:3, 3:]).astype(np.float32)  # long rows are quickest
        corners = placed.take(mesh.triangles.T, axis=1)
        return mesh.only(self.meets(corners.min(axis=1).T, corners.max(axis=1).T))
