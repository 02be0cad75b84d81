"""Batch ray casts and clearances against a whole set, still or moving."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from math import prod
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, rotate, split, transform
from ..obstacles import NOBODY, Mesh, Obstacle, merged
from .placed import Placed
from .tree import MISS, Gaps, Hits, Tree, TreeBuilder

Time = Floats | float
Number = Ints | int
SetBuilder = Callable[[Sequence[Obstacle]], Tree]

_COPIED = 1_000_000  # triangles that copies of shared meshes may add to a set's one tree


class RayCaster:
    """Casts any array of rays, and measures clearances. Arguments broadcast, and time is seconds from the start.

    A ray with `past`, a subject's number, is a look at that subject. It goes through its body, and through glass.
    """

    def __init__(
        self, obstacles: Sequence[Obstacle], build: TreeBuilder, fps: float = 1.0, build_set: SetBuilder | None = None
    ) -> None:
        """`build_set` gives the one tree of the still set, where that is not simply built here."""
        moving = [one for one in obstacles if one.frames > 1]
        fixed = [one for one in obstacles if one.frames == 1]
        heavy = _too_heavy_to_copy(fixed)
        # A body cannot share the set's tree: a ray that stepped past a sole would miss the floor under it.
        apart = [one for one in fixed if one.mesh in heavy or one.subject != NOBODY]
        still, panes = _opaque_and_glass([one for one in fixed if one.mesh not in heavy and one.subject == NOBODY])
        self.build = build
        self.fps = fps
        self._obstacles = still + panes
        counts = [len(one.mesh.triangles) for one in self._obstacles]
        build_set = build_set or (lambda some: build(merged(some)))
        self._first_pane = sum(counts[: len(still)])
        self._still = build_set(still) if self._first_pane else None
        self._panes = build_set(panes) if sum(counts[len(still) :]) else None
        self._first_moving = sum(counts) + len(apart)
        self._opaque: list[Placed] = []
        self._glass: list[Placed] = []
        for group in (apart, moving):
            for some, layers in zip(_opaque_and_glass(group), (self._opaque, self._glass), strict=True):
                if some:
                    layers.append(Placed(some, sum(counts), build))
                    self._obstacles += some
                    counts += [1] * len(some)
        self._face_stops = np.cumsum(counts)
        moving = self._obstacles[len(fixed) :]
        self._is_actor = np.array([False, *(one.mesh.hull is not None or one.subject > NOBODY for one in moving)])
        self._space: Floats | None = None
        self._looks_through_glass = True

    def stopped_by_glass(self) -> "RayCaster":
        """The same caster, for feeling the way from inside a subject: its rays go `past` a body, but not glass."""
        caster = copy(self)
        caster._looks_through_glass = False
        return caster

    def asked_in(self, space: Floats) -> "RayCaster":
        """The same caster, for queries in a moving space. Its matrices (n, 4, 4) only turn and shift."""
        caster = copy(self)
        caster._space = space
        return caster

    def without_movers(self) -> "RayCaster":
        """The same caster without all that moves, which is far quicker where there are actors."""
        caster = copy(self)
        caster._opaque = [layer for layer in self._opaque if layer.first_face < self._first_moving]
        caster._glass = [layer for layer in self._glass if layer.first_face < self._first_moving]
        return caster

    def cast(
        self, origins: Floats, directions: Floats, reach: Floats | float, time: Time = 0.0, past: Number = NOBODY
    ) -> Hits:
        """The first surface along each unit direction (..., 3)."""
        shape = np.broadcast(origins, directions).shape[:-1]
        reaches = np.empty(shape, np.float32)
        reaches[...] = reach
        return self._cast(_rows(origins, shape), _rows(directions, shape), reaches.ravel(), time, past, shape)

    def clearance(self, points: Floats, reach: float, time: Time = 0.0) -> Gaps:
        """The nearest surface to each point (..., 3), where there is one within reach."""
        shape = points.shape[:-1]
        points = points.reshape(-1, 3)
        if self._space is not None:
            points = transform(self._matrices(time, shape), points)
        if self._still and len(points):
            gaps = self._still.clearance(points, reach)
        else:
            gaps = Gaps(np.full(len(points), float(reach)), np.full(len(points), MISS), np.zeros(points.shape))
        if self._panes and len(points):
            panes = self._panes.clearance(points, reach)
            nearer = (panes.face != MISS) & (panes.distance < gaps.distance)
            gaps.distance[nearer] = panes.distance[nearer]
            gaps.face[nearer] = self._first_pane + panes.face[nearer]
            gaps.away[nearer] = panes.away[nearer]
        if len(points):
            for others in self._opaque + self._glass:
                others.clearance(points, self._frames(time, shape), gaps)
        if self._space is not None:
            gaps = gaps._replace(away=rotate(self._matrices(time, shape).swapaxes(1, 2), gaps.away))
        return Gaps(gaps.distance.reshape(shape), gaps.face.reshape(shape), gaps.away.reshape(*shape, 3))

    def between(self, starts: Floats, ends: Floats, time: Time = 0.0, past: Number = NOBODY) -> Hits:
        """The first surface on each segment."""
        shape = np.broadcast(starts, ends).shape[:-1]
        origins = _rows(starts, shape)
        directions, lengths = split(_rows(ends, shape) - origins)
        return self._cast(origins, directions, lengths, time, past, shape)

    def blocked(self, starts: Floats, ends: Floats, time: Time = 0.0) -> Bools:
        """Whether something is in the way of a move. In a moving space, the still set sweeps by meanwhile."""
        is_blocked = self.between(starts, ends, time).face != MISS
        trees = [tree for tree in (self._still, self._panes) if tree]
        if self._space is None or not trees or not is_blocked.size:
            return is_blocked
        shape = is_blocked.shape
        starts = transform(self._matrices(time - 1 / self.fps, shape), _rows(starts, shape))
        ends = transform(self._matrices(time, shape), _rows(ends, shape))
        ways, lengths = split((ends - starts).astype(np.float32))
        is_swept = np.any([tree.cast(starts.astype(np.float32), ways, lengths).face != MISS for tree in trees], axis=0)
        return is_blocked | is_swept.reshape(shape)

    def passed_through(self, starts: Floats, ends: Floats, times: Floats) -> Ints:
        """The face (m,), or MISS, that each move of one frame goes through. One that keeps ahead of a wall does not."""
        faces = self.between(starts, ends, times).face
        for face in np.unique(faces[faces >= self._first_moving]).tolist():
            own = faces == face
            matrices = self.obstacle_of(face).matrices
            frames = self._frames(times[own], (own.sum(),)).clip(0, len(matrices) - 1)
            carried = matrices[frames] @ np.linalg.pinv(matrices[np.maximum(frames - 1, 0)])
            faces[own] = self.between(transform(carried, starts[own]), ends[own], times[own]).face
        return faces

    def obstacle_of(self, face: int) -> Obstacle:
        return self._obstacles[np.searchsorted(self._face_stops, face, side="right")]

    def name_of(self, face: int) -> str:
        return self.obstacle_of(face).name

    def is_of_the_set(self, faces: Ints) -> Bools:
        """Which faces belong to something that never moves. MISS does not."""
        return (faces != MISS) & (faces < self._first_moving)

    def is_of_an_actor(self, faces: Ints) -> Bools:
        """Which faces belong to a moving limb, or to a subject that moves."""
        return self._is_actor[np.maximum(faces - self._first_moving + 1, 0)]

    def is_of_a_subject(self, faces: Ints) -> Bools:
        """Which faces belong to one of the shot's subjects, whether or not that moves."""
        stops = self._face_stops[[one.subject > NOBODY for one in self._obstacles]]
        return np.isin(faces + 1, stops)  # each part of a subject is one face

    def only_grazes(self, starts: Floats, ends: Floats, times: Floats, faces: Ints) -> Bools:
        """Which segments (m, 3) that have met these faces (m,) go through the box round a limb, and miss the limb."""
        owners = np.searchsorted(self._face_stops, faces, side="right")
        grazes = np.zeros(len(faces), bool)
        for owner in np.unique(owners).tolist():
            obstacle = self._obstacles[owner]
            if obstacle.mesh.hull is not None:
                own = owners == owner
                grazes[own] = ~obstacle.hull_meets(starts[own], ends[own], self._frames(times[own], (own.sum(),)))
        return grazes

    def _cast(
        self, origins: Floats, directions: Floats, reach: Floats, time: Time, past: Number, shape: tuple[int, ...]
    ) -> Hits:
        """The hits, in the caller's `shape`, of rays that have been laid out in rows (m, 3)."""
        if self._space is not None:
            matrices = self._matrices(time, shape)
            origins = transform(matrices, origins).astype(np.float32)
            directions = rotate(matrices, directions).astype(np.float32)
        if self._still and len(reach):
            hits = self._still.cast(origins, directions, reach)
        else:
            hits = Hits(reach, np.full(len(reach), MISS))
        if (self._opaque or self._glass or self._panes) and len(reach):
            numbers = np.broadcast_to(past, shape).ravel()
            frames = self._frames(time, shape)
            for others in self._opaque:
                others.cast(origins, directions, frames, numbers, hits)
            if self._glass or self._panes:
                self._stop_at_glass(origins, directions, frames, numbers, hits)
        return Hits(hits.distance.reshape(shape), hits.face.reshape(shape))

    def _stop_at_glass(self, origins: Floats, directions: Floats, frames: Ints, past: Ints, hits: Hits) -> None:
        """Shortens, in place, the hits of those rays that are no looks."""
        rays = np.flatnonzero(past == NOBODY) if self._looks_through_glass else np.arange(len(past))
        if not len(rays):
            return
        own = Hits(hits.distance[rays], hits.face[rays])
        if self._panes:
            panes = self._panes.cast(origins[rays], directions[rays], own.distance.astype(np.float32))
            own = Hits(panes.distance, np.where(panes.face == MISS, own.face, self._first_pane + panes.face))
        for others in self._glass:
            others.cast(origins[rays], directions[rays], frames[rays], past[rays], own)
        hits.distance[rays] = own.distance
        hits.face[rays] = own.face

    def _matrices(self, time: Time, shape: tuple[int, ...]) -> Floats:
        """The moving space's matrix (m, 4, 4) for each query."""
        assert self._space is not None
        return self._space.take(self._frames(time, shape), axis=0, mode="clip")

    def _frames(self, time: Time, shape: tuple[int, ...]) -> Ints:
        return np.broadcast_to(np.rint(np.maximum(time, 0) * self.fps).astype(int), shape).ravel()


class Casters(NamedTuple):
    """Two casters on the same obstacles. `exact` gives true clearances, and `bulk` is quick with large batches."""

    exact: RayCaster
    bulk: RayCaster


def _opaque_and_glass(obstacles: Sequence[Obstacle]) -> tuple[list[Obstacle], list[Obstacle]]:
    return [one for one in obstacles if not one.is_glass], [one for one in obstacles if one.is_glass]


def _too_heavy_to_copy(obstacles: Sequence[Obstacle]) -> set[Mesh]:
    """The shared meshes that keep a tree of their own.

    One tree is far quicker than many, so the others are copied into the set's, lightest first, while there is room.
    """
    users = Counter(obstacle.mesh for obstacle in obstacles)
    shared = sorted((mesh for mesh in users if users[mesh] > 1), key=lambda mesh: len(mesh.triangles))
    added = np.cumsum([(users[mesh] - 1) * len(mesh.triangles) for mesh in shared])
    return {mesh for mesh, total in zip(shared, added, strict=True) if total > _COPIED}


def _rows(vectors: Floats, shape: tuple[int, ...]) -> Floats:
    """Vectors broadcast to (*shape, 3) and copied into rows (m, 3), in the precision that both ray libraries work in.

    Each column lies together in memory, since NumPy is several times slower over many runs of three.
    """
    rows = np.empty((prod(shape), 3), np.float32, order="F")
    rows.reshape(*shape, 3)[...] = vectors
    return rows
