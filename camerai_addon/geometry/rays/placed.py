"""Obstacles that cannot go into one tree with the rest: each is culled by its box, and asked in its own space."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import TINY, Bools, Floats, Ints, batches, split
from ..obstacles import Obstacle, stops
from .box_tree import BoxTree
from .boxes import from_surface, norms, outside, passage, placed, turned
from .culling import Clusters
from .own_spaces import ABSENT, OwnSpaces
from .tree import MISS, Gaps, Hits, TreeBuilder

_AT_ONCE = 4096  # rays or points


class Placed:
    """Improves, in place, answers that the still geometry gave. Each obstacle is one face, from `first_face` on."""

    def __init__(self, obstacles: Sequence[Obstacle], first_face: int, build: TreeBuilder) -> None:
        self._first_face = first_face
        self._frames = max(obstacle.frames for obstacle in obstacles)
        self._clusters = Clusters(obstacles, self._frames) if self._frames > 1 else BoxTree(obstacles)
        self._spaces = OwnSpaces(obstacles, self._frames, build)

    def cast(self, origins: Floats, directions: Floats, frames: Ints, past: Ints, hits: Hits) -> None:
        for rays, at in self._in_batches(frames):
            reach = hits.distance[rays].astype(np.float32)
            found, distances, met = self._cast(
                _columns(origins, rays), _columns(directions, rays), reach, at, past[rays]
            )
            hits.distance[rays[found]] = distances
            hits.face[rays[found]] = self._first_face + met

    def clearance(self, points: Floats, frames: Ints, gaps: Gaps) -> None:
        for asked, at in self._in_batches(frames):
            found, offsets, met = self._clearance(_columns(points, asked), gaps.distance[asked].astype(np.float32), at)
            gaps.away[asked[found]], gaps.distance[asked[found]] = split(offsets.T)
            gaps.face[asked[found]] = self._first_face + met

    def _in_batches(self, frames: Ints) -> Iterator[tuple[Ints, Ints]]:
        """The indices of some queries, in order of frame, and their frames."""
        frames = np.minimum(frames, self._frames - 1)
        order = frames.argsort(kind="stable")
        for some in batches(len(order), _AT_ONCE):
            yield order[some], frames[order[some]]

    def _cast(
        self, origins: Floats, directions: Floats, reach: Floats, frames: Ints, past: Ints
    ) -> tuple[Ints, Floats, Ints]:
        """For each hit: its ray, its distance and its obstacle. A ray's nearest hit comes after its others."""
        ends = origins + directions * reach
        rays, clusters = self._clusters.near(np.minimum(origins, ends), np.maximum(origins, ends), frames)
        counts = stops(self._clusters.subjects[clusters], past[rays])
        rays = rays[counts]
        clusters = clusters[counts]
        low, high = self._clusters.boxes(clusters, frames[rays])
        _, is_through = _through(origins.take(rays, axis=1), directions.take(rays, axis=1), reach[rays], low, high)
        rays, met, matrices = self._members(rays[is_through], clusters[is_through], frames)
        if not len(rays):
            return rays, np.empty(0), met

        to_own = self._spaces.to_own.take(matrices, axis=2)
        starts = placed(to_own, origins.take(rays, axis=1))
        headings = turned(to_own, directions.take(rays, axis=1))
        reach = reach[rays]
        distances, is_through = _through(starts, headings, reach, *self._boxes(met))
        for tree, pairs in self._spaces.trees(met, frames[rays], np.flatnonzero(is_through)):
            units, scales = split(headings[:, pairs].T)
            found = tree.cast(starts[:, pairs].T, units, reach[pairs] * scales)
            distances[pairs] = np.where(found.face != MISS, found.distance / (scales + TINY), np.inf)
        hit = _farthest_first(distances, is_through & (distances < reach))
        return rays[hit], distances[hit], met[hit]

    def _clearance(self, points: Floats, reach: Floats, frames: Ints) -> tuple[Ints, Floats, Ints]:
        """For each surface in reach: its point, the offset (3, k) to that, and its obstacle. The nearest is last."""
        asked, clusters = self._clusters.near(points - reach, points + reach, frames)
        low, high = self._clusters.boxes(clusters, frames[asked])
        is_close = norms(outside(points.take(asked, axis=1), low, high)) < reach[asked]
        asked, met, matrices = self._members(asked[is_close], clusters[is_close], frames)
        if not len(asked):
            return asked, np.empty((3, 0)), met

        to_own = self._spaces.to_own.take(matrices, axis=2)
        to_world = self._spaces.to_world.take(matrices, axis=2)
        own = placed(to_own, points.take(asked, axis=1))
        reach = reach[asked]
        low, high = self._boxes(met)
        offsets = from_surface(own, low, high)
        is_close = norms(turned(to_world, outside(own, low, high))) < reach
        for tree, pairs in self._spaces.trees(met, frames[asked], np.flatnonzero(is_close)):
            own_reach = reach[pairs] * norms(to_own[:, :3, pairs].swapaxes(0, 1)).max(axis=0)
            found = tree.clearance(own[:, pairs].T, float(own_reach.max()))
            offsets[:, pairs] = found.away.T * found.distance
            is_close[pairs] = found.face != MISS
        offsets = turned(to_world, offsets)
        distances = norms(offsets)
        near = _farthest_first(distances, is_close & (distances < reach))
        return asked[near], offsets[:, near], met[near]

    def _members(self, queries: Ints, clusters: Ints, frames: Ints) -> tuple[Ints, Ints, Ints]:
        """Pairs of a query and an obstacle that is there at its frame, with the index of that obstacle's matrix."""
        queries, met = self._clusters.members(queries, clusters)
        matrices = self._spaces.matrices_at(met, frames[queries])
        is_there = matrices != ABSENT
        return queries[is_there], met[is_there], matrices[is_there]

    def _boxes(self, obstacles: Ints) -> tuple[Floats, Floats]:
        return self._spaces.low.take(obstacles, axis=1), self._spaces.high.take(obstacles, axis=1)


def _columns(vectors: Floats, chosen: Ints) -> Floats:
    """Some of the vectors (n, 3), as (3, k) in single precision."""
    return np.ascontiguousarray(vectors.take(chosen, axis=0).T, np.float32)


def _through(origins: Floats, directions: Floats, reach: Floats, low: Floats, high: Floats) -> tuple[Floats, Bools]:
    """How far along each ray its box's surface is first met, and whether the ray is ever in the box within reach."""
    enters, leaves = passage(origins, directions, low, high)
    return np.where(enters > 0, enters, leaves), (enters <= leaves) & (leaves >= 0) & (enters < reach)


def _farthest_first(distances: Floats, counts: Bools) -> Ints:
    """The pairs that count, in such an order that writing them leaves each query with its nearest."""
    found = np.flatnonzero(counts)
    return found[(-distances[found]).argsort(kind="stable")]
