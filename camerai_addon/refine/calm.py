"""The cost of a camera's motion: acceleration, jerk, and any drift while the subject rests."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..geometry.arrays import Floats, blurred, length
from ..take import Stretch

_JERK = 0.12  # seconds squared
_DRIFT = 30.0  # a second squared
_LEAST_SMOOTHING = 0.2

AT_REST = 0.5
_RESTING_SPEED = 0.2  # metres a second
_SETTLING = 0.5  # seconds


@dataclass(frozen=True)
class Calm:
    """`rest` (n,) goes from 0 while the subject travels to 1 once it has stopped.

    The others are weights on the squares of the camera's velocity (n,), acceleration and jerk.
    """

    rest: Floats
    drift: Floats
    acceleration: float
    jerk: float

    @classmethod
    def of(cls, stretch: Stretch, smoothing: float) -> Self:
        centres = blurred(stretch.target.centres, _SETTLING * stretch.fps)
        speeds = length(np.gradient(centres, axis=0)) * stretch.fps
        # The second blur keeps the instant of an about-turn from passing for a rest.
        rest = np.exp(-blurred((speeds / _RESTING_SPEED) ** 2, _SETTLING / 2 * stretch.fps).clip(0))
        weight = max(smoothing, _LEAST_SMOOTHING) ** 2
        return cls(rest, _DRIFT * rest, weight, weight * _JERK)
