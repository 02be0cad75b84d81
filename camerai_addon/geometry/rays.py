"""Batch ray casts and clearances against a whole set, still or moving."""

from collections.abc import Sequence

import numpy as np

from .arrays import Bools, Floats, Ints, split
from .obstacles import NOBODY, Obstacle, merged
from .placed import Placed
from .still_bodies import StillBodies
from .tree import MISS, Gaps, Hits, TreeBuilder

Time = Floats | float
Number = Ints | int


class RayCaster:
    """Answers for any array of rays or points. Arguments broadcast, and time is in seconds from the first frame.

    A ray goes through the body of the subject whose number is `past`.
    """

    def __init__(self, obstacles: Sequence[Obstacle], build: TreeBuilder, fps: float = 1.0) -> None:
        still = [one for one in obstacles if one.frames == 1 and one.subject == NOBODY]
        bodies = [one for one in obstacles if one.frames == 1 and one.subject != NOBODY]
        placed = [one for one in obstacles if one.frames > 1]
        mesh = merged(still)
        self._still = build(mesh) if len(mesh.triangles) else None
        self._others: list[StillBodies | Placed] = []
        if bodies:
            self._others.append(StillBodies(bodies, len(mesh.triangles), build))
        if placed:
            self._others.append(Placed(placed, len(mesh.triangles) + len(bodies), build))
        self._fps, self._obstacles = fps, still + bodies + placed
        self._face_stops = np.cumsum([len(one.mesh.triangles) for one in still] + [1] * len(bodies + placed))

    def cast(
        self, origins: Floats, directions: Floats, reach: Floats | float, time: Time = 0.0, past: Number = NOBODY
    ) -> Hits:
        """The first surface along each unit direction (..., 3)."""
        shape = np.broadcast(origins, directions).shape
        origins, directions = _spread(origins, shape).reshape(-1, 3), _spread(directions, shape).reshape(-1, 3)
        reach = _spread(reach, shape[:-1]).ravel()
        if self._still and len(reach):
            hits = self._still.cast(origins, directions, reach)
        else:
            hits = Hits(reach, np.full(len(reach), MISS))
        for others in self._others if len(reach) else ():
            numbers = np.broadcast_to(past, shape[:-1]).ravel()
            others.cast(origins, directions, self._frames(time, shape[:-1]), numbers, hits)
        return Hits(hits.distance.reshape(shape[:-1]), hits.face.reshape(shape[:-1]))

    def clearance(self, points: Floats, reach: float, time: Time = 0.0) -> Gaps:
        """The nearest surface to each point (..., 3), where there is one within reach."""
        shape, points = points.shape[:-1], points.reshape(-1, 3)
        if self._still and len(points):
            gaps = self._still.clearance(points, reach)
        else:
            gaps = Gaps(np.full(len(points), float(reach)), np.full(len(points), MISS), np.zeros(points.shape))
        for others in self._others if len(points) else ():
            others.clearance(points, self._frames(time, shape), gaps)
        return Gaps(gaps.distance.reshape(shape), gaps.face.reshape(shape), gaps.away.reshape(*shape, 3))

    def between(self, starts: Floats, ends: Floats, time: Time = 0.0, past: Number = NOBODY) -> Hits:
        """The first surface on each segment."""
        directions, lengths = split(ends - starts)
        return self.cast(starts, directions, lengths, time, past)

    def blocked(self, starts: Floats, ends: Floats, time: Time = 0.0) -> Bools:
        """Whether something is in the way of a move."""
        return self.between(starts, ends, time).face != MISS

    def hidden(self, eyes: Floats, points: Floats, time: Time, past: Number) -> Bools:
        """Whether something is in the way of a look at a subject."""
        return self.between(eyes, points, time, past).face != MISS

    def name_of(self, face: int) -> str:
        """The name of the obstacle that a face belongs to."""
        return self._obstacles[np.searchsorted(self._face_stops, face, side="right")].name

    def _frames(self, time: Time, shape: tuple[int, ...]) -> Ints:
        return np.broadcast_to(np.rint(np.maximum(time, 0) * self._fps).astype(int), shape).ravel()


def _spread(values: Floats | float, shape: tuple[int, ...]) -> Floats:
    """A broadcast copy, in the precision that both ray libraries work in."""
    spread = np.empty(shape, np.float32)
    spread[...] = values
    return spread
