"""Batch ray casts and clearances against a whole set, still or moving."""

from collections.abc import Sequence

import numpy as np

from .arrays import Bools, Floats, Ints, split
from .movers import Movers
from .obstacles import Mesh, Obstacle
from .tree import MISS, Gaps, Hits, TreeBuilder

Time = Floats | float


class RayCaster:
    """Answers for any array of rays or points. Arguments broadcast, and time is in seconds from the first frame."""

    def __init__(self, obstacles: Sequence[Obstacle], build: TreeBuilder, fps: float = 1.0) -> None:
        still = [obstacle for obstacle in obstacles if not obstacle.moves]
        moving = [obstacle for obstacle in obstacles if obstacle.moves]
        mesh = Mesh.joined([obstacle.mesh.moved(obstacle.matrices[0]) for obstacle in still])
        self._still = build(mesh) if len(mesh.triangles) else None
        self._movers = Movers(moving, len(mesh.triangles), build) if moving else None
        self._fps = fps
        self._obstacles = still + moving
        self._face_stops = np.cumsum([len(obstacle.mesh.triangles) for obstacle in self._obstacles])

    def cast(self, origins: Floats, directions: Floats, reach: Floats | float, time: Time = 0.0) -> Hits:
        """The first surface along each unit direction (..., 3)."""
        shape = np.broadcast(origins, directions).shape
        origins, directions = _spread(origins, shape).reshape(-1, 3), _spread(directions, shape).reshape(-1, 3)
        reach = _spread(reach, shape[:-1]).ravel()
        if self._still and len(reach):
            hits = self._still.cast(origins, directions, reach)
        else:
            hits = Hits(reach, np.full(len(reach), MISS))
        if self._movers and len(reach):
            self._movers.cast(origins, directions, self._frames(time, shape[:-1], self._movers), hits)
        return Hits(hits.distance.reshape(shape[:-1]), hits.face.reshape(shape[:-1]))

    def clearance(self, points: Floats, reach: float, time: Time = 0.0) -> Gaps:
        """The nearest surface to each point (..., 3), where there is one within reach."""
        shape, points = points.shape[:-1], points.reshape(-1, 3)
        if self._still and len(points):
            gaps = self._still.clearance(points, reach)
        else:
            gaps = Gaps(np.full(len(points), reach), np.full(len(points), MISS), np.zeros(points.shape))
        if self._movers and len(points):
            self._movers.clearance(points, self._frames(time, shape, self._movers), gaps)
        return Gaps(gaps.distance.reshape(shape), gaps.face.reshape(shape), gaps.away.reshape(*shape, 3))

    def between(self, starts: Floats, ends: Floats, time: Time = 0.0) -> Hits:
        """The first surface on each segment."""
        directions, lengths = split(ends - starts)
        return self.cast(starts, directions, lengths, time)

    def blocked(self, starts: Floats, ends: Floats, time: Time = 0.0) -> Bools:
        return self.between(starts, ends, time).face != MISS

    def name_of(self, face: int) -> str:
        """The name of the obstacle that a triangle belongs to."""
        return self._obstacles[np.searchsorted(self._face_stops, face, side="right")].name

    def _frames(self, time: Time, shape: tuple[int, ...], movers: Movers) -> Ints:
        frames = np.clip(np.rint(np.multiply(time, self._fps)), 0, movers.frames - 1).astype(int)
        return np.broadcast_to(frames, shape).ravel()


def _spread(values: Floats | float, shape: tuple[int, ...]) -> Floats:
    """A broadcast copy, in the precision that both ray libraries work in."""
    spread = np.empty(shape, np.float32)
    spread[...] = values
    return spread
