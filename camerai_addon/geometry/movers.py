"""Obstacles that move: each is culled by its box, and asked in its own space."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import TINY, Floats, Ints, dot, length, rotate, split, transform
from .obstacles import Obstacle
from .tree import MISS, Gaps, Hits, Tree, TreeBuilder


@dataclass(frozen=True)
class _Mover:
    tree: Tree
    first_face: int
    to_world: Floats
    to_own: Floats


class Movers:
    """Improves, in place, answers that the still geometry gave. Faces are numbered on from `first_face`."""

    def __init__(self, obstacles: Sequence[Obstacle], first_face: int, build: TreeBuilder) -> None:
        self._movers, corners = [], []
        for obstacle in obstacles:
            # Distances in a mover's own space are only true if it is not stretched there.
            stretch = np.diag([*np.linalg.norm(obstacle.matrices[:, :3, :3], axis=1).max(axis=0) + TINY, 1])
            to_world = obstacle.matrices @ np.linalg.inv(stretch)
            tree = build(obstacle.mesh.moved(stretch))
            self._movers.append(_Mover(tree, first_face, to_world, np.linalg.pinv(to_world)))
            corners.append(transform(obstacle.matrices[:, None], obstacle.mesh.bounds()))
            first_face += len(obstacle.mesh.triangles)
        self._low, self._high = np.min(corners, axis=2), np.max(corners, axis=2)  # (movers, frames, 3)
        self.frames = self._low.shape[1]

    def cast(self, origins: Floats, directions: Floats, frames: Ints, hits: Hits) -> None:
        ends = origins + directions * hits.distance[:, None]
        for mover, near in self._near(np.minimum(origins, ends), np.maximum(origins, ends), frames):
            to_own = mover.to_own[frames[near]]
            heading, scale = split(rotate(to_own, directions[near]))
            found = mover.tree.cast(transform(to_own, origins[near]), heading, hits.distance[near] * scale)
            hit = found.face != MISS
            hits.distance[near[hit]] = found.distance[hit] / scale[hit]
            hits.face[near[hit]] = found.face[hit] + mover.first_face

    def clearance(self, points: Floats, frames: Ints, gaps: Gaps) -> None:
        reach = gaps.distance[:, None]
        for mover, near in self._near(points - reach, points + reach, frames):
            to_own = mover.to_own[frames[near]]
            own_reach = gaps.distance[near].max() * np.sqrt(dot(to_own[:, :3, :3], to_own[:, :3, :3]).max())
            found = mover.tree.clearance(transform(to_own, points[near]), own_reach)
            offsets = rotate(mover.to_world[frames[near]], found.away * found.distance[:, None])
            nearer = (found.face != MISS) & (length(offsets) < gaps.distance[near])
            gaps.away[near[nearer]], gaps.distance[near[nearer]] = split(offsets[nearer])
            gaps.face[near[nearer]] = found.face[nearer] + mover.first_face

    def _near(self, low: Floats, high: Floats, frames: Ints) -> Iterator[tuple[_Mover, Ints]]:
        """Each mover whose box meets some of the boxes (n, 3) at their frames, with the indices of those."""
        first, stop = frames.min(), frames.max() + 1
        all_low, all_high = np.full((stop - first, 3), np.inf), np.full((stop - first, 3), -np.inf)
        order = np.argsort(frames, kind="stable")
        used, starts = np.unique(frames[order], return_index=True)
        all_low[used - first] = np.minimum.reduceat(low[order], starts)
        all_high[used - first] = np.maximum.reduceat(high[order], starts)
        meets = ((self._low[:, first:stop] <= all_high) & (self._high[:, first:stop] >= all_low)).all(axis=2)
        for index in np.flatnonzero(meets.any(axis=1)):
            asked = np.flatnonzero(meets[index, frames - first])
            at = frames[asked]
            near = asked[((self._low[index, at] <= high[asked]) & (self._high[index, at] >= low[asked])).all(axis=1)]
            if len(near):
                yield self._movers[index], near
