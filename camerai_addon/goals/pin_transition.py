"""Blends a goal's track into each pin over a few seconds, so that the camera reaches the pin smoothly."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints, ease
from ..geometry.pose import BEARING, whole_turns
from .fixed_frames import FixedFrames

_HANDOVER = 0.05  # the share of the trip by which the camera counts as wholly on its way


class _Run(NamedTuple):
    """The first and last of some fixed frames, and the seconds that the trip to them or from them takes."""

    first: int
    last: int
    seconds: float


@dataclass(frozen=True)
class PinTransition:
    """`trips` has the seconds that the way to each fixed run takes, on the `clock` (n,).

    That clock stops while nothing moves, so that a pin holds for as long as its subject rests.
    """

    fixed: FixedFrames
    clock: Floats
    trips: Floats

    def blend(self, own: Floats, given: Floats) -> Floats:
        """Values (n, k) that ease from their own to those given at the fixed frames, and back.

        The first column is an angle, which goes the short way round.
        """
        values = np.where(self.fixed.at[:, None], given, own)
        runs = [_Run(start, stop - 1, trip) for (start, stop), trip in zip(self.fixed.runs, self.trips, strict=True)]
        for before, after in pairwise([None, *runs, None]):
            gap = np.arange(before.last + 1 if before else 0, after.first if after else len(own))
            if before and after and self._overlap(before, after):
                progress = ease((gap - before.last) / (after.first - before.last))
                change = _short_way(given[after.first] - given[before.last])
                values[gap] = given[before.last] + progress[:, None] * change
                continue
            if before:
                values[gap] += self._pull(own, given, gap, before.last, before.seconds)
            if after:
                values[gap] += self._pull(own, given, gap, after.first, after.seconds)
        return values

    def on_the_way(self, pins: Ints) -> Floats:
        """From 0 to 1 (n,): whether the camera is on its way to or from one of these pins."""
        nowhere = np.zeros((len(self.clock), 1))
        chosen = nowhere.copy()
        chosen[pins] = 1
        return ease(self.blend(nowhere, chosen)[:, 0] / _HANDOVER)

    def _overlap(self, before: _Run, after: _Run) -> bool:
        """Whether two runs are so close that the camera goes straight from one to the other."""
        return bool(self.clock[after.first] - self.clock[before.last] < before.seconds + after.seconds)

    def _pull(self, own: Floats, given: Floats, gap: Ints, frame: int, seconds: float) -> Floats:
        """What one fixed frame adds to the values of the free frames beside it."""
        shares = ease(1 - abs(self.clock[gap] - self.clock[frame]) / seconds)
        wanted = own[frame] + _short_way(given[frame] - own[frame])
        return shares[:, None] * (wanted - own[gap])


def _short_way(change: Floats) -> Floats:
    """A change (k,) without the whole turns in its first column."""
    change = change.copy()
    change[BEARING] -= whole_turns(change[BEARING])
    return change
