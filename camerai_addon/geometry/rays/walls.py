"""A camera among walls: sliding along them, staying in front of them, and being enclosed by them."""

import numpy as np

from ..arrays import Bools, Floats, Ints, dot, length, split
from .caster import Number, RayCaster, Time
from .tree import MISS

_STOP_SHORT = 0.03  # metres before the impact at which the surface's slope is read
_PUSHES = 3  # enough for the corner of a room

_ASKEW = split(np.sqrt([2.0, 3.0, 5.0]))[0]  # along no edge that anyone would model
_FEELERS = np.vstack([np.eye(3), -np.eye(3)[:2]])  # not down, where a solid shares its face with the floor
_FARTHEST = 1000.0  # metres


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


def drawn_in(rays: RayCaster, centres: Floats, offsets: Floats, margin: float, times: Floats, past: Number) -> Floats:
    """The places (m, 3) at some offsets from some centres.

    Each is drawn in until it is `margin` before any wall, but no further than half way from that wall to its centre.
    """
    ways, distances = split(offsets)
    clear = rays.cast(centres, ways, distances + margin, times, past).distance
    room = np.maximum(clear - margin, clear / 2)
    return centres + ways * room[:, None]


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
