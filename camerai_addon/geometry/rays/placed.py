"""Obstacles that cannot go into one tree with the rest: each is culled by its box, and asked in its own space."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import TINY, Bools, Floats, Ints, batches, inverses, split, steady_runs
from ..obstacles import Mesh, Obstacle, extent_of, stops
from .boxes import BoxTree, Clusters, from_surface, norms, outside, passage, placed, turned
from .tree import MISS, Gaps, Hits, Tree, TreeBuilder

_AT_ONCE = 4096  # rays or points

ABSENT = -1  # in place of the index of a matrix
_BOX = -1  # in place of the index of a shape: a box needs no tree
_SHARED = 8  # users of a mesh from which on they share trees, though they are not stretched quite alike
_ALIKE = 0.001  # as a base-2 logarithm of stretch
_NEARLY_ALIKE = 0.25
_INVERTED_AT_ONCE = 8192  # matrices


class Placed:
    """Improves, in place, answers that the still geometry gave. Each obstacle is one face, from `first_face` on."""

    def __init__(self, obstacles: Sequence[Obstacle], first_face: int, build: TreeBuilder) -> None:
        self.first_face = first_face
        self._frames = max(obstacle.frames for obstacle in obstacles)
        self._clusters = Clusters(obstacles, self._frames) if self._frames > 1 else BoxTree(obstacles)
        self._spaces = OwnSpaces(obstacles, self._frames, build)

    def cast(self, origins: Floats, directions: Floats, frames: Ints, past: Ints, hits: Hits) -> None:
        origins = np.ascontiguousarray(origins)  # or `take` would copy them all for each batch
        directions = np.ascontiguousarray(directions)
        for rays, at in self._in_batches(frames):
            reach = hits.distance[rays].astype(np.float32)
            found, distances, met = self._cast(
                _columns(origins, rays), _columns(directions, rays), reach, at, past[rays]
            )
            hits.distance[rays[found]] = distances
            hits.face[rays[found]] = self.first_face + met

    def clearance(self, points: Floats, frames: Ints, gaps: Gaps) -> None:
        points = np.ascontiguousarray(points)
        for asked, at in self._in_batches(frames):
            found, offsets, met = self._clearance(_columns(points, asked), gaps.distance[asked].astype(np.float32), at)
            gaps.away[asked[found]], gaps.distance[asked[found]] = split(offsets.T)
            gaps.face[asked[found]] = self.first_face + met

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


class OwnSpaces:
    """Each placed obstacle's own space: its matrices at each frame, its box there, and its trees.

    `to_own` and `to_world` (3, 4, k) have all the matrices, and `low` and `high` (3, o) each obstacle's box.
    Distances in an own space are only true if nothing is stretched there, so each mesh is stretched beforehand.
    """

    def __init__(self, obstacles: Sequence[Obstacle], frames: int, build: TreeBuilder) -> None:
        self._build = build
        self._frames = frames
        users = Counter(obstacle.mesh for obstacle in obstacles)
        stretches = np.array([_stretch(obstacle, users[obstacle.mesh] >= _SHARED) for obstacle in obstacles])
        extents = np.array([_extent(obstacle) for obstacle in obstacles], np.float32) * stretches[:, None]
        self.low, self.high = np.ascontiguousarray(extents.transpose(1, 2, 0))

        counts = np.array([len(obstacle.matrices) for obstacle in obstacles])
        to_world = np.concatenate([obstacle.matrices[:, :3] for obstacle in obstacles], dtype=np.float32)
        to_world[..., :3] /= stretches.repeat(counts, axis=0)[:, None]
        self.to_world = np.ascontiguousarray(to_world.transpose(1, 2, 0))
        self.to_own = np.empty_like(self.to_world)
        for some in batches(len(to_world), _INVERTED_AT_ONCE):
            self.to_own[..., some] = inverses(to_world[some]).transpose(1, 2, 0)

        # What is scaled to nothing is not there.
        self._matrix_at = _by_frame(counts, frames)
        is_present = np.array([np.broadcast_to(obstacle.present, frames) for obstacle in obstacles])
        is_solid = self.to_own[:, :3].any(axis=(0, 1))
        self._matrix_at[~(is_present & is_solid[self._matrix_at])] = ABSENT

        shapes: dict[tuple[Mesh, tuple[float, ...]], int] = {}
        shape_of = []
        for obstacle, stretch in zip(obstacles, map(tuple, stretches.tolist()), strict=True):
            for mesh in obstacle.meshes:
                shape_of.append(_BOX if mesh.is_box else shapes.setdefault((mesh, stretch), len(shapes)))
        self._shapes = list(shapes)
        self._shape_of = np.array(shape_of)
        self._shape_counts = np.array([len(obstacle.meshes) for obstacle in obstacles])
        self._first_shapes = self._shape_counts.cumsum() - self._shape_counts
        self._trees: dict[int, Tree] = {}

    def matrices_at(self, obstacles: Ints, frames: Ints) -> Ints:
        """The index of each obstacle's matrix at a frame, or ABSENT."""
        return self._matrix_at.take(obstacles * self._frames + frames)

    def trees(self, obstacles: Ints, frames: Ints, pairs: Ints) -> Iterator[tuple[Tree, Ints]]:
        """Each tree that some of the pairs need, with those pairs. A tree is built when it is first needed."""
        if not self._shapes:
            return
        met = obstacles[pairs]
        shapes = self._shape_of[self._first_shapes[met] + np.minimum(frames[pairs], self._shape_counts[met] - 1)]
        order = np.flatnonzero(shapes != _BOX)
        if not len(order):
            return
        order = order[shapes[order].argsort(kind="stable")]
        for start, stop in steady_runs(shapes[order]):
            shape = int(shapes[order[start]])
            if shape not in self._trees:
                mesh, stretch = self._shapes[shape]
                self._trees[shape] = self._build(mesh.moved(np.diag([*stretch, 1])))
            yield self._trees[shape], pairs[order[start:stop]]


def _by_frame(counts: Ints, frames: int) -> Ints:
    """Indices (o, frames) into the obstacles' joined lists, each of which has one entry or one for each frame."""
    firsts = counts.cumsum() - counts
    return (firsts[:, None] + np.minimum(np.arange(frames), counts[:, None] - 1)).astype(np.int32)


def _extent(obstacle: Obstacle) -> Floats:
    """The low and high corner round all its shapes, in its own space."""
    if not obstacle.shapes:
        return obstacle.mesh.extent
    return extent_of(np.concatenate([mesh.extent for mesh in set(obstacle.shapes)]))


def _stretch(obstacle: Obstacle, is_shared: bool) -> Floats:
    """How much longer than the others each of an obstacle's axes is in the world, in even steps."""
    sampled = obstacle.matrices[:: 1 + len(obstacle.matrices) // 16, :3, :3]
    logs = np.log2(np.linalg.norm(sampled, axis=1).max(axis=0) + TINY)
    step = _NEARLY_ALIKE if is_shared and not obstacle.mesh.is_box else _ALIKE
    return np.exp2(np.rint((logs - logs.max()).clip(-12) / step) * step).astype(np.float32)
