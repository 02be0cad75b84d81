"""Which points are inside a closed surface, or walled in."""

import numpy as np

from ..arrays import Bools, Floats, Ints, length, split
from .caster import RayCaster, Time
from .tree import MISS

_ASKEW = split(np.sqrt([2.0, 3.0, 5.0]))[0]  # along no edge that anyone would model
_FEELERS = np.vstack([np.eye(3), -np.eye(3)[:2]])  # not down, where a solid shares its face with the floor
_FARTHEST = 1000.0  # metres


def enclosed(rays: RayCaster, points: Floats, extent: Floats, time: Time = 0.0) -> Bools:
    """Which points (..., 3) are inside a closed surface within `extent` (2, 3): a line out crosses it an odd count."""
    shape = points.shape[:-1]
    points = points.reshape(-1, 3)
    across = float(length(extent[1] - extent[0]))
    times = np.broadcast_to(time, shape).ravel()
    inside = np.zeros(len(points), bool)
    going = np.flatnonzero(((extent[0] <= points) & (points <= extent[1])).all(axis=1))
    points = points[going]
    while len(going):
        hits = rays.cast(points, _ASKEW, across, times[going])
        hit = hits.face != MISS
        step = hits.distance[hit, None] + 1e-5 * (across + abs(extent).max())
        points = points[hit] + _ASKEW * step
        going = going[hit]
        inside[going] = ~inside[going]
    return inside.reshape(shape)


def walls_round(rays: RayCaster, point: Floats, time: float) -> Ints | None:
    """The faces above a point (3,) and on its four sides, or None if it is open on any."""
    faces = rays.cast(point, _FEELERS, _FARTHEST, time).face
    return None if (faces == MISS).any() else faces
