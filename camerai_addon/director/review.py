"""Reviews an edit as a whole, for what no single shot or cut can tell: its pace, its variety and its quotas."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from .pace import Rhythm
from .weights import WEIGHTS

_ON_PACE = 0.13  # as a natural logarithm
_ANOTHER_PACE = 0.15  # beyond that, from which the edit is no longer what was asked for
_LEAST_SPREAD = 0.42  # of the logarithms of the lengths


class Review(NamedTuple):
    """`too_few` is the logarithm of the shots that are wanted over those that there are.

    That is `off_pace` by what goes beyond a small share, or one shot.
    The spread of their lengths is `too_even` by so much, and each quota is `lacking` (q,) so many seconds. `cost`
    is for all that, and for the cameras.
    """

    too_few: float
    off_pace: float
    too_even: float
    lacking: Floats
    cost: float

    @property
    def has_shortcomings(self) -> bool:
        return bool(self.off_pace or self.too_even or self.lacking.any())


def review_of(lengths: Ints, cameras: int, lacking: Floats, worth: Floats, rhythm: Rhythm) -> Review:
    """For an edit with shots of some lengths, on so many new cameras. `worth` is as in `Quotas`."""
    too_few = float(np.log(rhythm.shots / len(lengths)))
    too_even = max(_LEAST_SPREAD - float(np.log(lengths).std()), 0) if len(lengths) > 2 else 0.0
    off_pace = max(abs(too_few) - max(_ON_PACE, float(np.log1p(1 / rhythm.shots))), 0)
    cost = WEIGHTS.each_camera * cameras + worth @ lacking
    cost += WEIGHTS.monotony * too_even * rhythm.shots
    seconds = rhythm.shots * rhythm.pace
    cost += seconds * (WEIGHTS.wrong_pace * off_pace + WEIGHTS.another_pace * max(off_pace - _ANOTHER_PACE, 0))
    return Review(too_few, off_pace, too_even, lacking, float(cost))
