"""The cost of a camera's motion: acceleration, jerk, and any drift while the subject rests."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..geometry.arrays import Floats, blurred, length
from ..take import Stretch

_JERK = 0.12  # seconds squared
_DRIFT = 60.0  # a second squared
_LEAST_SMOOTHING = 0.2

AT_REST = 0.5
_RESTING_SPEED = 0.2  # metres a second
_SETTLING = 0.35  # seconds

_SUSTAINED = 1.0  # seconds
_FASTEST, _BRISKEST = 7.0, 3.5  # m/s and m/s²: the most that a runner sustains
_LEAST_FPS = 3.0


@dataclass(frozen=True)
class Calm:
    """`rest` (n,) goes from 0 while the subject travels to 1 once it has stopped.

    `carried` is the share of the subject's own motion that costs nothing, because no camera could avoid it. The
    others are weights on the squares of the velocity (n,), acceleration and jerk that are left.
    """

    rest: Floats
    carried: float
    drift: Floats
    acceleration: float
    jerk: float

    @classmethod
    def of(cls, stretch: Stretch, smoothing: float, slowing: float) -> Self:
        centres = blurred(stretch.target.centres, _SETTLING * stretch.fps)
        speeds = length(np.gradient(centres, axis=0)) * stretch.fps
        # The second blur keeps the instant of an about-turn from passing for a rest.
        rest = np.exp(-blurred((speeds / _RESTING_SPEED) ** 2, _SETTLING / 2 * stretch.fps).clip(0))
        weight = max(smoothing, _LEAST_SMOOTHING) ** 2
        return cls(rest, 1 - slowing**-3, _DRIFT * rest, weight, weight * _JERK)


def in_slow_motion(stretch: Stretch) -> tuple[Stretch, float]:
    """The stretch at a frame rate that slows a racing subject to a runner's pace, and how many times slower that is."""
    velocities = np.diff(blurred(stretch.target.centres, _SUSTAINED * stretch.fps), axis=0) * stretch.fps
    surges = length(np.diff(velocities, axis=0)) * stretch.fps
    slowing = max(np.sqrt(surges.max(initial=_BRISKEST) / _BRISKEST), length(velocities).max() / _FASTEST)
    return replace(stretch, fps=max(stretch.fps / slowing, min(stretch.fps, _LEAST_FPS))), slowing
