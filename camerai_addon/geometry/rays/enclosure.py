"""Which points are inside a closed surface."""

import numpy as np

from ..arrays import Bools, Floats, length, split
from .caster import RayCaster, Time
from .tree import MISS

_ASKEW = split(np.sqrt([2.0, 3.0, 5.0]))[0]  # along no edge that anyone would model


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
