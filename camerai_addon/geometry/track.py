"""A camera's pose at every frame, and the cuts in it.

A pose is six numbers: the eye, and then the yaw, pitch and bank of `banked_axes`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from .arrays import Bools, Floats, blurred, runs

EYES = slice(0, 3)  # the columns of a pose that have its position
ANGLES = slice(3, 6)


@dataclass(frozen=True)
class Track:
    """A camera's eyes (n, 3), aims (n, 2) and banks (n,), and the indices of the frames that start with a cut."""

    eyes: Floats
    aims: Floats
    cuts: tuple[int, ...] = ()
    banks: Floats | float = 0.0

    @classmethod
    def of(cls, poses: Floats, cuts: tuple[int, ...] = ()) -> Self:
        return cls(poses[:, EYES], poses[:, 3:5], cuts, poses[:, 5])

    @property
    def poses(self) -> Floats:
        """The poses (n, 6), with angles that never take the long way round."""
        angles = np.column_stack([self.aims, np.broadcast_to(self.banks, len(self.aims))])
        return np.hstack([self.eyes, np.unwrap(angles, axis=0)])


def between_cuts(cuts: Sequence[int], count: int) -> list[slice]:
    """The runs of frames from each cut to the next, among `count` frames."""
    return [slice(start, stop) for start, stop in pairwise([0, *cuts, count])]


def runs_between(cuts: Sequence[int], flags: Bools) -> list[tuple[int, int]]:
    """The start and stop of each run of true values that has no cut in it."""
    found = []
    for frames in between_cuts(cuts, len(flags)):
        found += [(frames.start + start, frames.start + stop) for start, stop in runs(flags[frames])]
    return found


def blurred_between(cuts: Sequence[int], values: Floats, sigma: float) -> Floats:
    """Values (n, ...) under a Gaussian of `sigma` frames, which reaches over no cut."""
    return np.concatenate([blurred(values[frames], sigma) for frames in between_cuts(cuts, len(values))])


def slopes_of(values: Floats, cuts: Sequence[int]) -> Floats:
    """How much values (n, k) change in a frame, without the jumps at cuts."""
    slopes = np.zeros_like(values)
    for frames in between_cuts(cuts, len(values)):
        if frames.stop - frames.start > 1:
            slopes[frames] = np.gradient(values[frames], axis=0)
    return slopes
