"""Obstacles that cannot go into one tree with the rest: each is culled by its box, and asked in its own space."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import TINY, Floats, Ints, batches, inverses, length, rotate, split, steady_runs, transform
from ..obstacles import Mesh, Obstacle, extent_of, stops
from .box_tree import BoxTree
from .boxes import from_surface, passage
from .culling import Clusters
from .tree import MISS, Gaps, Hits, Tree, TreeBuilder

_AT_ONCE = 8192  # rays or points
_SHARED = 8  # users of a mesh from which on they share trees, though they are not stretched quite alike
_ALIKE, _NEARLY_ALIKE = 0.001, 0.25  # base-2 logarithms of stretch
_BOX = -1  # in place of a shape's index: a box needs no tree


class Placed:
    """Improves, in place, answers that the still geometry gave. Each obstacle is one face, from `first_face` on."""

    def __init__(self, obstacles: Sequence[Obstacle], first_face: int, build: TreeBuilder) -> None:
        self._first_face, self._build = first_face, build
        self._frames = max(obstacle.frames for obstacle in obstacles)
        self._clusters = Clusters(obstacles, self._frames) if self._frames > 1 else BoxTree(obstacles)
        self._subjects = np.array([obstacle.subject for obstacle in obstacles])
        self._present = np.array([np.broadcast_to(obstacle.present, self._frames) for obstacle in obstacles])

        # Distances in an obstacle's own space are only true if it is not stretched there.
        users = Counter(obstacle.mesh for obstacle in obstacles)
        stretches = np.array([_stretch(obstacle, users[obstacle.mesh] >= _SHARED) for obstacle in obstacles])
        extents = np.array([_extent(obstacle) for obstacle in obstacles], np.float32)
        self._low, self._high = extents.swapaxes(0, 1) * stretches
        counts = np.array([len(obstacle.matrices) for obstacle in obstacles])
        self._first_rows, self._last_frames = counts.cumsum() - counts, counts - 1
        self._to_world = np.concatenate([obstacle.matrices[:, :3] for obstacle in obstacles], dtype=np.float32)
        self._to_world[..., :3] /= stretches.repeat(counts, axis=0)[:, None]
        self._to_own = inverses(self._to_world)

        shapes: dict[tuple[Mesh, tuple[float, ...]], int] = {}
        self._shape_of = np.array(
            [
                _BOX if mesh.is_box else shapes.setdefault((mesh, stretch), len(shapes))
                for obstacle, stretch in zip(obstacles, map(tuple, stretches.tolist()), strict=True)
                for mesh in obstacle.meshes
            ]
        )
        counts = np.array([len(obstacle.meshes) for obstacle in obstacles])
        self._first_shapes, self._last_shaped = counts.cumsum() - counts, counts - 1
        self._shapes = list(shapes)
        self._trees: dict[int, Tree] = {}

    def cast(self, origins: Floats, directions: Floats, frames: Ints, past: Ints, hits: Hits) -> None:
        ends = origins + directions * hits.distance[:, None]
        for rays, low, high, clusters in self._near(np.minimum(origins, ends), np.maximum(origins, ends), frames):
            enters, leaves = passage(origins[rays], directions[rays], low, high)
            through = (enters <= leaves) & (leaves >= 0) & (enters < hits.distance[rays])
            rays, met, rows = self._members(rays[through], clusters[through], frames, past)
            to_own = self._to_own[rows]
            starts, headings = transform(to_own, origins[rays]), rotate(to_own, directions[rays])
            reach = hits.distance[rays]
            enters, leaves = passage(starts, headings, self._low[met], self._high[met])
            through = (enters <= leaves) & (leaves >= 0) & (enters < reach)
            distances = np.where(through, np.where(enters > 0, enters, leaves), np.inf)
            for tree, some in self._by_tree(met, frames[rays], np.flatnonzero(through)):
                heading, scale = split(headings[some])
                found = tree.cast(starts[some], heading, reach[some] * scale)
                distances[some] = np.where(found.face != MISS, found.distance / (scale + TINY), np.inf)
            best = _farthest_first(distances, reach)
            hits.distance[rays[best]], hits.face[rays[best]] = distances[best], self._first_face + met[best]

    def clearance(self, points: Floats, frames: Ints, gaps: Gaps) -> None:
        around = gaps.distance[:, None]
        for asked, low, high, clusters in self._near(points - around, points + around, frames):
            close = length(points[asked] - points[asked].clip(low, high)) < gaps.distance[asked]
            asked, met, rows = self._members(asked[close], clusters[close], frames, None)
            to_own, to_world, reach = self._to_own[rows], self._to_world[rows], gaps.distance[asked]
            own, low, high = transform(to_own, points[asked]), self._low[met], self._high[met]
            offsets = from_surface(own, low, high)
            close = length(rotate(to_world, own - own.clip(low, high))) < reach
            for tree, some in self._by_tree(met, frames[asked], np.flatnonzero(close)):
                found = tree.clearance(own[some], (reach[some] * length(to_own[some, :, :3]).max(axis=1)).max())
                offsets[some], close[some] = found.away * found.distance[:, None], found.face != MISS
            away, distances = split(rotate(to_world, offsets))
            best = _farthest_first(np.where(close, distances, np.inf), reach)
            asked = asked[best]
            gaps.distance[asked], gaps.away[asked] = distances[best], away[best]
            gaps.face[asked] = self._first_face + met[best]

    def _near(self, low: Floats, high: Floats, frames: Ints) -> Iterator[tuple[Ints, Floats, Floats, Ints]]:
        """In batches: the indices of queries, and the low corner, high corner and index of a cluster near each."""
        order = frames.argsort(kind="stable")
        for some in batches(len(order), _AT_ONCE):
            batch = order[some]
            at = frames[batch] if self._frames == 1 else np.minimum(frames[batch], self._frames - 1)
            queries, clusters = self._clusters.near(low[batch], high[batch], at)
            if len(queries):
                yield batch[queries], *self._clusters.boxes(clusters, at[queries]), clusters

    def _members(self, queries: Ints, clusters: Ints, frames: Ints, past: Ints | None) -> tuple[Ints, Ints, Ints]:
        """Pairs of a query and an obstacle that counts for it, with the rows of the obstacles' matrices."""
        queries, met = self._clusters.members(queries, clusters)
        counts = self._present[met, np.minimum(frames[queries], self._frames - 1)]
        if past is not None:
            counts &= stops(self._subjects[met], past[queries])
        queries, met = queries[counts], met[counts]
        rows = self._first_rows[met] + np.minimum(frames[queries], self._last_frames[met])
        solid = self._to_own[rows, :, :3].any(axis=(1, 2))  # what is scaled to nothing is not there
        return queries[solid], met[solid], rows[solid]

    def _by_tree(self, met: Ints, frames: Ints, pairs: Ints) -> Iterator[tuple[Tree, Ints]]:
        """Each tree that some of the pairs need, with those pairs. A tree is built when it is first needed."""
        met = met[pairs]
        shapes = self._shape_of[self._first_shapes[met] + np.minimum(frames[pairs], self._last_shaped[met])]
        order = np.flatnonzero(shapes != _BOX)
        order = order[shapes[order].argsort(kind="stable")]
        for start, stop in steady_runs(shapes[order]) if len(order) else ():
            if (shape := int(shapes[order[start]])) not in self._trees:
                mesh, stretch = self._shapes[shape]
                self._trees[shape] = self._build(mesh.moved(np.diag([*stretch, 1])))
            yield self._trees[shape], pairs[order[start:stop]]


def _extent(obstacle: Obstacle) -> Floats:
    """Round all its shapes, in its own space."""
    if not obstacle.shapes:
        return obstacle.mesh.extent
    return extent_of(np.concatenate([mesh.extent for mesh in set(obstacle.shapes)]))


def _stretch(obstacle: Obstacle, is_shared: bool) -> Floats:
    """How much longer than the others each of an obstacle's axes is in the world."""
    some = obstacle.matrices[:: 1 + len(obstacle.matrices) // 16, :3, :3]
    logs = np.log2(np.linalg.norm(some, axis=1).max(axis=0) + TINY)
    step = _NEARLY_ALIKE if is_shared and not obstacle.mesh.is_box else _ALIKE
    return np.exp2(np.rint((logs - logs.max()).clip(-12) / step) * step).astype(np.float32)


def _farthest_first(distances: Floats, reach: Floats) -> Ints:
    """The pairs within reach, in such an order that writing them leaves each query with its nearest."""
    found = np.flatnonzero(distances < reach)
    return found[(-distances[found]).argsort(kind="stable")]
