"""The rhythm of an edit: shot lengths that vary as they do in real films."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Self

import numpy as np

from ...geometry.arrays import Floats, Ints

_SPREAD = 0.6  # the deviation of a length's logarithm. Over whole films it is about 0.8, and within a scene less.
_SHORTEST = 1.1  # seconds, or half the pace if that is less


@dataclass(frozen=True)
class Rhythm:
    """A `clock` (n + 1,) that gains 1 for each shot of an edit with the right lengths, whatever the story does."""

    pace: float
    clock: Floats

    @classmethod
    def drawn(cls, count: int, fps: float, pace: float, rng: np.random.Generator) -> Self:
        """For `count` frames. The lengths are evenly spaced in a log-normal distribution, and in random order."""
        shots = max(round(count / fps / pace + 1 / 4), 1)  # in doubt, a short scene has one more
        logarithms = [NormalDist(0, _SPREAD).inv_cdf((place + 0.5) / shots) for place in range(shots)]
        lengths = np.exp(rng.permutation(logarithms))
        cuts = np.append(0, lengths.cumsum()) / lengths.sum() * count
        return cls(pace, np.interp(np.arange(count + 1), cuts, np.arange(shots + 1)))

    def held(self, frames: slice) -> "Rhythm":
        """The rhythm with no more than one shot in some frames."""
        gains = np.diff(self.clock)
        gains[frames] /= max(gains[frames].sum(), 1)
        clock = np.append(0, gains.cumsum())
        return Rhythm(self.pace, clock / clock[-1] * max(round(clock[-1]), 1))

    @property
    def shots(self) -> int:
        return round(self.clock[-1])

    @property
    def shortest(self) -> float:
        """The seconds that any shot lasts."""
        return min(_SHORTEST, self.pace / 2)

    @cached_property
    def shot_at(self) -> Ints:
        """The number (n,) of the shot that each frame is in."""
        return self.clock[:-1].astype(int)
