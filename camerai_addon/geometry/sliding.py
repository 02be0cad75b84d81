"""Moving a camera without letting it into a surface."""

import numpy as np

from .arrays import Floats, dot, length, split
from .rays.caster import RayCaster, Time
from .rays.tree import MISS

_STOP_SHORT = 0.03  # metres before the impact at which the surface's slope is read
_PUSHES = 3  # enough for the corner of a room


def slide(rays: RayCaster, starts: Floats, ends: Floats, radius: float, time: Time = 0.0) -> Floats:
    """Where balls (n, 3) get to when they head for `ends` and slide along what they meet.

    The straight line from each start to its result is free.
    """
    moves = ends - starts
    # Most moves are in the open, which one look round each end shows.
    gaps = rays.clearance(ends, max(radius, float(length(moves).max())), time)
    if (gaps.face == MISS).all():
        return ends
    directions, lengths = split(moves)
    hits = rays.cast(starts, directions, lengths, time)
    touched = (hits.face != MISS) | ((gaps.face != MISS) & (gaps.distance < radius))
    if not touched.any():
        return ends
    results = ends.copy()
    stops = starts + directions * np.maximum(hits.distance - _STOP_SHORT, 0)[:, None]
    times = np.broadcast_to(time, len(ends))
    results[touched] = _slid(rays, starts[touched], stops[touched], ends[touched], radius, times[touched])
    return results


def _slid(rays: RayCaster, starts: Floats, stops: Floats, ends: Floats, radius: float, times: Floats) -> Floats:
    """Where balls get to that go from their starts to their stops, and then along the surface there."""
    away = rays.clearance(stops, radius, times).away
    rest = ends - stops
    along_surface = rest - away * np.minimum(dot(rest, away), 0)[:, None]
    slid = pushed_clear(rays, stops + along_surface, radius, times)
    caught = rays.blocked(starts, slid, times)
    if caught.any():
        backed = pushed_clear(rays, stops[caught], radius, times[caught])
        is_still_caught = rays.blocked(starts[caught], backed, times[caught])
        slid[caught] = np.where(is_still_caught[:, None], starts[caught], backed)
    return slid


def pushed_clear(rays: RayCaster, points: Floats, radius: float, time: Time = 0.0) -> Floats:
    """Points (n, 3), each moved straight away from any surface that is nearer than `radius`."""
    for _ in range(_PUSHES):
        gaps = rays.clearance(points, radius, time)
        shortfall = radius - gaps.distance
        if shortfall.max(initial=0) < 0.01 * radius:
            break
        points = points + gaps.away * shortfall[:, None]
    return points
