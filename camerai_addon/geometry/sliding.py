"""Moving a camera without letting it into a surface."""

import numpy as np

from .arrays import Floats, dot, split
from .rays.caster import RayCaster
from .rays.tree import MISS

_STOP_SHORT = 0.03  # metres before the impact at which the surface's slope is read
_PUSHES = 3  # enough for the corner of a room


def slide(rays: RayCaster, starts: Floats, ends: Floats, radius: float, time: float = 0.0) -> Floats:
    """Where balls (n, 3) get to when they head for `ends` and slide along what they meet.

    The straight line from each start to its result is free.
    """
    directions, lengths = split(ends - starts)
    hits = rays.cast(starts, directions, lengths, time)
    touched = (hits.face != MISS) | (rays.clearance(ends, radius, time).face != MISS)
    if not np.count_nonzero(touched):
        return ends
    results = ends.copy()
    starts, ends, directions = starts[touched], ends[touched], directions[touched]
    stops = starts + directions * np.maximum(hits.distance[touched] - _STOP_SHORT, 0)[:, None]
    away = rays.clearance(stops, radius, time).away
    rest = ends - stops
    slid = pushed_clear(rays, stops + rest - away * np.minimum(dot(rest, away), 0)[:, None], radius, time)
    caught = rays.blocked(starts, slid, time)
    if caught.any():
        backed = pushed_clear(rays, stops[caught], radius, time)
        slid[caught] = np.where(rays.blocked(starts[caught], backed, time)[:, None], starts[caught], backed)
    results[touched] = slid
    return results


def pushed_clear(rays: RayCaster, points: Floats, radius: float, time: Floats | float = 0.0) -> Floats:
    """Points (n, 3), each moved straight away from any surface that is nearer than `radius`."""
    for _ in range(_PUSHES):
        gaps = rays.clearance(points, radius, time)
        shortfall = radius - gaps.distance
        if shortfall.max(initial=0) < 0.01 * radius:
            break
        points = points + gaps.away * shortfall[:, None]
    return points
