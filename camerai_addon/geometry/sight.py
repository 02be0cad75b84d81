"""Lines of sight to a subject's box."""

import numpy as np

from .arrays import Bools, Floats, length, split
from .obstacles import NOBODY
from .rays import Number, RayCaster, Time
from .tree import MISS

_ASKEW = split(np.sqrt([2.0, 3.0, 5.0]))[0]  # along no edge that anyone would model
SKIN = 0.05  # metres that a corner is kept out of a floor or wall


def unburied(rays: RayCaster, corners: Floats, time: Time = 0.0, past: Number = NOBODY) -> Floats:
    """Corners (n, 8, 3), each drawn towards its box's centre until it is clear of floors and walls.

    Feet rest on the ground and shoulders brush walls, and no camera could see a corner that is inside those.
    """
    centres = corners.mean(axis=-2, keepdims=True)
    spokes, lengths = split(corners - centres)
    room = rays.cast(centres, spokes, lengths + SKIN, np.expand_dims(time, -1), np.expand_dims(past, -1)).distance
    return centres + spokes * np.maximum(room - SKIN, 0)[..., None]


def in_sight(rays: RayCaster, eyes: Floats, points: Floats, time: Time = 0.0) -> Bools:
    """Which points (..., k, 3) of the target each eye (..., 3) has a clear line to. Returns (..., k)."""
    return ~rays.hidden(eyes[..., None, :], points, np.asarray(time)[..., None], 0)


def enclosed(rays: RayCaster, points: Floats, extent: Floats, time: Time = 0.0) -> Bools:
    """Which points (..., 3) are inside a closed surface within `extent` (2, 3): a line out crosses it an odd count."""
    shape, points, across = points.shape[:-1], points.reshape(-1, 3), float(length(extent[1] - extent[0]))
    times, inside = np.broadcast_to(time, shape).ravel(), np.zeros(len(points), bool)
    going = np.flatnonzero(((extent[0] <= points) & (points <= extent[1])).all(axis=1))
    points = points[going]
    while len(going):
        hits = rays.cast(points, _ASKEW, across, times[going])
        hit = hits.face != MISS
        step = hits.distance[hit, None] + 1e-5 * (across + abs(extent).max())
        points, going = points[hit] + _ASKEW * step, going[hit]
        inside[going] = ~inside[going]
    return inside.reshape(shape)
