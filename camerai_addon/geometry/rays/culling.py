"""Which of many moving obstacles each ray or point could meet."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ..arrays import Floats, Ints, ranges
from ..obstacles import Obstacle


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
