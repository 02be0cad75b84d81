"""Which of many still obstacles each ray or point could meet: the trees of a forest, say."""

from collections.abc import Sequence

import numpy as np

from ..arrays import TINY, Floats, Ints
from ..obstacles import Obstacle

_BRANCHES = 4
_WIDEST_TOP = 16  # boxes that every query is tried against
_BITS = 16  # of each coordinate in a Z-order code


class BoxTree:
    """Boxes round neighbouring obstacles, boxes round those, and so on.

    It answers as `Clusters` does, with each obstacle as a cluster of its own.
    """

    def __init__(self, obstacles: Sequence[Obstacle]) -> None:
        self.subjects = np.array([obstacle.subject for obstacle in obstacles])
        extents = np.array([obstacle.extents() for obstacle in obstacles], np.float32)[:, :, 0]
        self._low, self._high = np.ascontiguousarray(extents.transpose(1, 2, 0))
        self._order = _z_order(extents.mean(axis=1))
        # With the high corner negated, two boxes meet where all six of one's numbers are below the other's.
        level = np.vstack([self._low, -self._high])[:, self._order]
        self._levels: list[Floats] = []
        while level.shape[1] > _WIDEST_TOP:
            level = np.pad(level, [(0, 0), (0, -level.shape[1] % _BRANCHES)], constant_values=np.inf)
            self._levels.insert(0, level.reshape(6, -1, _BRANCHES))
            level = self._levels[0].min(axis=2)
        self._levels.insert(0, level[:, None])

    def near(self, low: Floats, high: Floats, frames: Ints) -> tuple[Ints, Ints]:
        """Pairs of a query and an obstacle whose boxes meet."""
        bounds = np.vstack([high, -low])[..., None]
        queries = np.arange(len(frames))
        nodes = np.zeros(len(frames), int)
        for level in self._levels:
            pairs, branches = (level.take(nodes, axis=1) <= bounds.take(queries, axis=1)).all(axis=0).nonzero()
            queries = queries[pairs]
            nodes = nodes[pairs] * _BRANCHES + branches
        return queries, self._order[nodes]

    def boxes(self, obstacles: Ints, frames: Ints) -> tuple[Floats, Floats]:
        return self._low.take(obstacles, axis=1), self._high.take(obstacles, axis=1)

    def members(self, queries: Ints, obstacles: Ints) -> tuple[Ints, Ints]:
        return queries, obstacles


def _z_order(points: Floats) -> Ints:
    """An order in which points (n, 3) that follow each other are near each other."""
    offsets = points - points.min(axis=0)
    cells = (offsets / (offsets.max() + TINY) * (2**_BITS - 1)).astype(np.int64)
    codes = np.zeros(len(points), np.int64)
    for bit in range(_BITS):
        digits = (cells >> bit) & 1
        codes += (digits @ [1, 2, 4]) << (3 * bit)
    return np.argsort(codes, kind="stable")
