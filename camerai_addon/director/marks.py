"""The actors' marks: the places and headings that they keep to for a while, or come back to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, length, split
from ..geometry.pose import aim_along

_SETTLING = 2  # times that a mark moves to the middle of its samples
_LEAST_STAY = 3  # samples
_OF_USE = 1.8  # times its own radius and angle, within which a camera that was set up for a mark may still serve


class Mark(NamedTuple):
    """A place (3,) and a bearing. The actors are on it at the samples in `own`, and close to it at those in `near`."""

    place: Floats
    bearing: float
    own: Ints
    near: Ints


def marks_of(places: Floats, ways: Floats, wanted: Bools, radius: float, angle: float) -> Iterator[Mark]:
    """Gathers the wanted samples that are within a radius and an angle, by their places and unit ways (s, 3)."""

    def close_to(place: Floats, way: Floats, slack: float = 1.0) -> Bools:
        return (length(places - place) <= slack * radius) & (ways @ way >= np.cos(min(slack * angle, np.pi)) - 1e-6)

    free = wanted.copy()
    for first in np.flatnonzero(wanted):
        if not free[first]:
            continue
        own = np.arange(len(free)) == first
        for _ in range(_SETTLING + 1):
            place = places[own].mean(axis=0)
            way, _ = split(ways[own].mean(axis=0))
            own = close_to(place, way) & free
            own[first] = True
        free &= ~own
        if own.sum() >= min(_LEAST_STAY, wanted.sum()):
            near = (close_to(place, way, _OF_USE) & wanted) | own
            yield Mark(place, float(aim_along(way)[0]), np.flatnonzero(own), np.flatnonzero(near))
