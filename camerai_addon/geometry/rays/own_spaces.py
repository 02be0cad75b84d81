"""Each placed obstacle's own space: its matrices at each frame, its box there, and its trees."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import TINY, Floats, Ints, batches, inverses, steady_runs
from ..obstacles import Mesh, Obstacle, extent_of
from .tree import Tree, TreeBuilder

ABSENT = -1  # in place of the index of a matrix
_BOX = -1  # in place of the index of a shape: a box needs no tree
_SHARED = 8  # users of a mesh from which on they share trees, though they are not stretched quite alike
_ALIKE = 0.001  # as a base-2 logarithm of stretch
_NEARLY_ALIKE = 0.25
_INVERTED_AT_ONCE = 8192  # matrices


class OwnSpaces:
    """`to_own` and `to_world` (3, 4, k) have all the matrices, and `low` and `high` (3, o) each obstacle's box.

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
