"""Lines of sight to a subject's box."""

import numpy as np

from .arrays import Bools, Floats, split
from .rays import RayCaster, Time

SKIN = 0.05  # metres that a corner is kept out of a floor or wall


def unburied(rays: RayCaster, corners: Floats, time: Time = 0.0) -> Floats:
    """Corners (n, 8, 3), each drawn towards its box's centre until it is clear of floors and walls.

    Feet rest on the ground and shoulders brush walls, and no camera could see a corner that is inside those.
    """
    centres = corners.mean(axis=-2, keepdims=True)
    spokes, lengths = split(corners - centres)
    room = rays.cast(centres, spokes, lengths + SKIN, np.expand_dims(time, -1)).distance
    return centres + spokes * np.maximum(room - SKIN, 0)[..., None]


def in_sight(rays: RayCaster, eyes: Floats, points: Floats, time: Time = 0.0) -> Bools:
    """Which points (..., k, 3) each eye (..., 3) has a clear line to. Returns (..., k)."""
    return ~rays.blocked(eyes[..., None, :], points, np.asarray(time)[..., None])
