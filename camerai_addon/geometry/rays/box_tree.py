"""Which of many still obstacles each ray or point could meet: the trees of a forest, say."""

from collections.abc import Sequence

import numpy as np

from ..arrays import TINY, Floats, Ints
from ..obstacles import Obstacle

_BRANCHES = 4
_WIDEST_TOP = 16  # boxes that every query is tried against
_BITS = 16  # of each coordinate in a Z-order code


class BoxTree:
    """Boxes round neighbouring obstacles, boxes round those, and so on. It answers as `Clusters` does."""

    def __init__(self, obstacles: Sequence[Obstacle]) -> None:
        low, high = np.array([obstacle.extents() for obstacle in obstacles], np.float32)[:, :, 0].swapaxes(0, 1)
        self._low, self._high, self._order = low, high, _z_order((low + high) / 2)
        # With the high corner negated, two boxes meet where all six of one's numbers are below the other's.
        level = np.hstack([low, -high])[self._order].T
        self._levels: list[Floats] = []
        while level.shape[1] > _WIDEST_TOP:
            level = np.pad(level, [(0, 0), (0, -level.shape[1] % _BRANCHES)], constant_values=np.inf)
            self._levels.insert(0, level.reshape(6, -1, _BRANCHES))
            level = self._levels[0].min(axis=2)
        self._levels.insert(0, level[:, None])

    def near(self, low: Floats, high: Floats, frames: Ints) -> tuple[Ints, Ints]:
        """Pairs of a query and an obstacle whose boxes meet."""
        bounds = np.hstack([high, -low]).T.astype(np.float32)[..., None]
        queries, nodes = np.arange(len(low)), np.zeros(len(low), int)
        for level in self._levels:
            pairs, branches = (level.take(nodes, axis=1) <= bounds.take(queries, axis=1)).all(axis=0).nonzero()
            queries, nodes = queries[pairs], nodes[pairs] * _BRANCHES + branches
        return queries, self._order[nodes]

    def boxes(self, obstacles: Ints, frames: Ints) -> tuple[Floats, Floats]:
        return self._low.take(obstacles, axis=0), self._high.take(obstacles, axis=0)

    def members(self, queries: Ints, obstacles: Ints) -> tuple[Ints, Ints]:
        return queries, obstacles


def _z_order(points: Floats) -> Ints:
    """An order in which points that follow each other are near each other."""
    offsets = points - points.min(axis=0)
    cells = (offsets / (offsets.max() + TINY) * (2**_BITS - 1)).astype(np.int64)
    codes = sum((cells >> bit & 1) @ np.array([1, 2, 4]) << 3 * bit for bit in range(_BITS))
    return np.argsort(codes, kind="stable")
