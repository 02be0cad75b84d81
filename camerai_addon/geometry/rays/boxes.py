"""Rays and points against boxes along the axes, and which of many obstacles' boxes each could meet.

Vectors are (3, n). NumPy works through three long rows several times faster than through many short ones.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ..arrays import TINY, Floats, Ints, ranges
from ..obstacles import Obstacle

_BRANCHES = 4
_WIDEST_TOP = 16  # boxes that every query is tried against
_BITS = 16  # of each coordinate in a Z-order code


def passage(origins: Floats, directions: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """How many directions along each line enters its box, and leaves it. One that misses leaves before it enters."""
    steps = np.where(directions == 0, np.float32(1e-20), directions)
    to_low = (low - origins) / steps
    to_high = (high - origins) / steps
    return np.minimum(to_low, to_high).max(axis=0), np.maximum(to_low, to_high).min(axis=0)


def outside(points: Floats, low: Floats, high: Floats) -> Floats:
    """The offsets to the points from the nearest spots in their boxes. A point that is inside has none."""
    return points - np.minimum(np.maximum(points, low), high)


def from_surface(points: Floats, low: Floats, high: Floats) -> Floats:
    """The offsets to the points from the nearest spots on their boxes' faces, from inside or out."""
    offsets = outside(points, low, high)
    inside = np.flatnonzero(~offsets.any(axis=0))
    depths = np.vstack([points - low, points - high])[:, inside]
    faces = abs(depths).argmin(axis=0)
    offsets[faces % 3, inside] = depths[faces, np.arange(len(inside))]
    return offsets


def norms(vectors: Floats) -> Floats:
    return np.sqrt((vectors * vectors).sum(axis=0))


def turned(matrices: Floats, vectors: Floats) -> Floats:
    """Each vector through the linear part of its own matrix. The matrices are (3, 4, n)."""
    return matrices[:, 0] * vectors[0] + matrices[:, 1] * vectors[1] + matrices[:, 2] * vectors[2]


def placed(matrices: Floats, points: Floats) -> Floats:
    """Each point through its own matrix. The matrices are (3, 4, n)."""
    return turned(matrices, points) + matrices[:, 3]


class Clusters:
    """Boxes along the axes at each frame: one round the obstacles of each group, and one round each other obstacle.

    Corners and the boxes of queries are (3, n). `subjects` has the one that each cluster belongs to.
    """

    def __init__(self, obstacles: Sequence[Obstacle], frames: int) -> None:
        clusters: dict[Hashable, list[int]] = defaultdict(list)
        for index, obstacle in enumerate(obstacles):
            clusters[obstacle.group or index, obstacle.subject].append(index)
        self.subjects = np.array([obstacles[members[0]].subject for members in clusters.values()])
        self._members = np.concatenate(list(clusters.values()))
        self._counts = np.array([len(members) for members in clusters.values()])
        self._starts = self._counts.cumsum() - self._counts
        self._low = np.full((3, frames, len(clusters)), np.inf, np.float32)
        self._high = -self._low
        for cluster, members in enumerate(clusters.values()):
            for member in members:
                low, high = obstacles[member].extents()
                self._low[..., cluster] = np.minimum(self._low[..., cluster], low.T)
                self._high[..., cluster] = np.maximum(self._high[..., cluster], high.T)

    def near(self, low: Floats, high: Floats, frames: Ints) -> tuple[Ints, Ints]:
        """Pairs of a query and a cluster whose boxes may meet. The queries are in order of frame."""
        starts = np.append(0, np.flatnonzero(frames[1:] != frames[:-1]) + 1)
        counts = np.append(starts[1:], len(frames)) - starts
        low_of_frame = np.minimum.reduceat(low, starts, axis=1)[..., None]
        high_of_frame = np.maximum.reduceat(high, starts, axis=1)[..., None]
        at = frames[starts]
        meets = (self._low.take(at, axis=1) <= high_of_frame) & (self._high.take(at, axis=1) >= low_of_frame)
        moments, clusters = meets.all(axis=0).nonzero()
        queries, pair_of = ranges(starts[moments], counts[moments])
        return queries, clusters[pair_of]

    def boxes(self, clusters: Ints, frames: Ints) -> tuple[Floats, Floats]:
        columns = frames * len(self.subjects) + clusters
        return self._low.reshape(3, -1).take(columns, axis=1), self._high.reshape(3, -1).take(columns, axis=1)

    def members(self, queries: Ints, clusters: Ints) -> tuple[Ints, Ints]:
        """Pairs of a query and an obstacle, from pairs of a query and a cluster."""
        places, pair_of = ranges(self._starts[clusters], self._counts[clusters])
        return queries[pair_of], self._members[places]


class BoxTree:
    """Boxes round neighbouring obstacles, boxes round those, and so on.

    It serves for many still obstacles, such as a forest. It answers as `Clusters` does, with each obstacle as a
    cluster of its own.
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
