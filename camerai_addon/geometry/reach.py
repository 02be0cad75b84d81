"""The part of a set that a shot can get to."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Bools, Floats, transform
from .obstacles import Mesh

_BOXES = 32
_SAMPLED, _NEARLY_ALL = 101, 0.8  # one triangle in so many, and the share above which sorting costs more than it saves


@dataclass(frozen=True)
class Reach:
    """Boxes along the axes, from `low` to `high` (k, 3), one for each part of the shot."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, points: Floats, margin: float) -> Self:
        """Holds all that is within `margin` of the points (n, k, 3) of any frame, or of a line between them."""
        parts = np.array_split(points, min(_BOXES, len(points)))
        low, high = (np.array([bound(part, axis=(0, 1)) for part in parts]) for bound in (np.min, np.max))
        return cls(low - margin, high + margin)

    def meets(self, low: Floats, high: Floats) -> Bools:
        """Which boxes (n, 3) reach into it."""
        met = np.zeros(len(low), bool)
        near = np.flatnonzero(((low <= self.high.max(axis=0)) & (high >= self.low.min(axis=0))).all(axis=1))
        corners = np.vstack([low[near].T, -high[near].T])
        for bounds in np.hstack([self.high, -self.low]):
            met[near[(corners <= bounds[:, None]).all(axis=0)]] = True
        return met

    def holds(self, points: Floats, margin: float) -> bool:
        """Whether each of the points (n, 3) is at least `margin` inside it."""
        return bool(Reach(self.low + margin, self.high - margin).meets(points, points).all())

    def trimmed(self, mesh: Mesh, matrix: Floats) -> Mesh:
        """The triangles of a mesh that are in it, once a matrix has placed them, or all if nearly all are."""
        sample = transform(matrix, mesh.vertices[mesh.triangles[::_SAMPLED, 0]])
        if self.meets(sample, sample).mean() > _NEARLY_ALL:
            return mesh
        first, second, third = mesh.moved(matrix).vertices.astype(np.float32)[mesh.triangles.T]
        low, high = np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)
        return mesh.only(self.meets(low, high))
