"""Which of many placed obstacles each ray or point could meet."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ..arrays import Floats, Ints, ranges
from ..obstacles import Obstacle


class Clusters:
    """Boxes along the world's axes at each frame: one round the obstacles of each group, and one round each other."""

    def __init__(self, obstacles: Sequence[Obstacle], frames: int) -> None:
        clusters: dict[Hashable, list[int]] = defaultdict(list)
        for index, obstacle in enumerate(obstacles):
            clusters[obstacle.group or index].append(index)
        self._members = np.concatenate(list(clusters.values()))
        self._counts = np.array([len(members) for members in clusters.values()])
        self._starts = self._counts.cumsum() - self._counts
        self._low = np.full((frames, len(clusters), 3), np.inf, np.float32)
        self._high = -self._low
        for cluster, members in enumerate(clusters.values()):
            for member in members:
                low, high = obstacles[member].extents()
                np.minimum(self._low[:, cluster], low, out=self._low[:, cluster])
                np.maximum(self._high[:, cluster], high, out=self._high[:, cluster])

    def near(self, low: Floats, high: Floats, frames: Ints) -> tuple[Ints, Ints]:
        """Pairs of a query and a cluster whose boxes may meet. Queries have boxes (n, 3), in order of frame."""
        starts = np.flatnonzero(np.diff(frames, prepend=-1))
        all_low, all_high = np.minimum.reduceat(low, starts)[:, None], np.maximum.reduceat(high, starts)[:, None]
        at = frames[starts] if len(self._low) > 1 else slice(None)
        meets = (self._low[at] <= all_high) & (self._high[at] >= all_low)
        groups, clusters = (meets[..., 0] & meets[..., 1] & meets[..., 2]).nonzero()
        queries, entry = ranges(starts[groups], np.diff(starts, append=len(frames))[groups])
        return queries, clusters[entry]

    def boxes(self, clusters: Ints, frames: Ints) -> tuple[Floats, Floats]:
        rows = clusters + self._low.shape[1] * np.minimum(frames, len(self._low) - 1)
        return self._low.reshape(-1, 3).take(rows, axis=0), self._high.reshape(-1, 3).take(rows, axis=0)

    def members(self, queries: Ints, clusters: Ints) -> tuple[Ints, Ints]:
        """The same pairs, with each cluster's obstacles in its place."""
        places, entry = ranges(self._starts[clusters], self._counts[clusters])
        return queries[entry], self._members[places]
