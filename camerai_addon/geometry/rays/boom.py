"""A camera on a boom that shortens where a wall is in its way."""

import numpy as np

from ..arrays import Bools, Floats, split
from .caster import Number, RayCaster


def drawn_in(
    rays: RayCaster, centres: Floats, offsets: Floats, margin: float, times: Floats, past: Number
) -> tuple[Floats, Bools]:
    """The places (m, 3) at some offsets from some centres, and which (m,) would have been behind a wall.

    Each is drawn in until it is `margin` before any wall, but no further than half way from that wall to its centre.
    """
    ways, distances = split(offsets)
    clear = rays.cast(centres, ways, distances + margin, times, past).distance
    room = np.maximum(clear - margin, clear / 2)
    return centres + ways * room[:, None], clear < distances
