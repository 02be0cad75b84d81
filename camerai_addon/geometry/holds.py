"""Where a value can stand still, though what it follows sways."""

from collections.abc import Iterator

import numpy as np

from .arrays import Floats

_TREND = 0.3  # of the band's width: how far the middle of the band may creep from one end of a hold to the other


def holds(low: Floats, high: Floats, shortest: int) -> Iterator[tuple[int, int]]:
    """The start and stop of each run in which one value (k,) lies between `low` and `high` (n, k) throughout.

    A run is at least `shortest` long, unless it is all there is. A band that only passes slowly by gives none, since
    a camera would stop and start all the way along it.
    """
    start = 0
    while start < len(low):
        stop = start + _fitting(low[start:], high[start:], shortest)
        is_all = stop - start == len(low)
        if is_all or (stop - start >= shortest and not _creeps(low[start:stop], high[start:stop])):
            yield start, stop
            start = stop
        else:
            start += 1 + max(stop - start, shortest) // 8


def _fitting(low: Floats, high: Floats, guess: int) -> int:
    """How many of the first bands have a value in common."""
    count = max(guess, 1)
    while True:
        count *= 2
        fits = (np.maximum.accumulate(low[:count]) <= np.minimum.accumulate(high[:count])).all(axis=1)
        if not fits[-1] or count >= len(low):
            return int(fits.sum())


def _creeps(low: Floats, high: Floats) -> bool:
    middles = (low + high) / 2
    third = max(len(middles) // 3, 1)
    creep = np.median(middles[-third:], axis=0) - np.median(middles[:third], axis=0)
    return bool((abs(creep) > _TREND * np.median(high - low, axis=0)).any())
