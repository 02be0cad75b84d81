"""The shot sizes and the prime lenses. Notes, reports and the director go by these, and the presets agree with them."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints


class Size(NamedTuple):
    """`span` is the picture's height at a person, in metres."""

    label: str
    span: float


# Blender saves a size by its place, so new ones go at the end.
SIZES = {
    "close_up": Size("Close-Up", 0.5),
    "medium_close_up": Size("Medium Close-Up", 0.8),
    "medium": Size("Medium", 1.1),
    "full": Size("Full Shot", 2.4),
    "wide": Size("Wide", 6.0),
}
PRIMES = np.array([12, 14, 16, 18, 21, 24, 28, 32, 35, 40, 50, 65, 75, 85, 100, 135, 200], float)  # millimetres
WIDE_LENS = 24.0  # millimetres, under which faces at the edge of a picture are stretched
_SPANS = np.array([size.span for size in SIZES.values()])


def size_numbers(spans: Floats | float) -> Ints:
    """The place in `SIZES` of the size that is nearest to each of some spans."""
    return abs(np.log(np.add(spans, TINY)[..., None] / _SPANS)).argmin(axis=-1)


def is_close(spans: Floats) -> Bools:
    """Which spans make a medium shot or a closer one."""
    return _SPANS[size_numbers(spans)] <= SIZES["medium"].span
