"""The cost of a camera's motion: acceleration, jerk, speeding, and any drift while the subjects rest."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, length
from ...goals.goal import RESTING_SPEED, Wish
from ...scene.stretch import Stretch

_JERK = 0.12  # seconds squared
_DRIFT = 60.0  # a second squared
_LEAST_SMOOTHING = 0.2
_SPEEDING, _BRISK = 40_000.0, 0.88  # the weight of going over a share of the profile's speed
_WORST_SPEEDING = 20_000.0  # still better than touching a wall

_SETTLING = 0.35  # seconds

_SUSTAINED = 1.0  # seconds
_FASTEST, _BRISKEST = 7.0, 3.5  # m/s and m/s²: the most that a runner sustains
_LEAST_FPS = 3.0


@dataclass(frozen=True)
class Calm:
    """`rest` (n,) goes from 0 while the subject travels to 1 once it has stopped.

    `carrier` (n, 3) is motion that costs nothing, because it was asked for or no camera could avoid it. The next three
    are weights on the squares of the velocity (n,), acceleration and jerk that are left. `strides` (n,) is the most
    that the camera may move in a frame, about the target's `course` (n, 3).
    """

    rest: Floats
    carrier: Floats
    drift: Floats
    acceleration: float
    jerk: float
    strides: Floats
    course: Floats

    @classmethod
    def of(cls, stretch: Stretch, wish: Wish, smoothing: float, slowing: float) -> Self:
        centres = blurred(stretch.target.centres, _SETTLING * stretch.fps)
        speeds = np.maximum(length(np.gradient(centres, axis=0)) * stretch.fps, wish.stir)
        # The second blur keeps the instant of an about-turn from passing for a rest.
        rest = np.exp(-blurred((speeds / RESTING_SPEED) ** 2, _SETTLING / 2 * stretch.fps).clip(0))
        weight = max(smoothing, _LEAST_SMOOTHING) ** 2
        return cls(rest, wish.carrier(slowing), _DRIFT * rest, weight, weight * _JERK, wish.strides, stretch.course)

    @cached_property
    def _is_limited(self) -> bool:
        return bool(np.isfinite(self.strides).any())

    def speeding(self, moves: Floats, frames: Ints | int, step: int) -> Floats | float:
        """The cost of moves (..., 3) that took `step` frames. No move at all is a path's first sample."""
        if not self._is_limited:
            return 0.0
        own = self.course[frames] - self.course[np.maximum(frames - step, 0)]
        excess = np.maximum(length(moves - own) / (step * self.strides[frames]) - _BRISK, 0) * moves.any(axis=-1)
        return _WORST_SPEEDING * excess**2 / (excess**2 + _WORST_SPEEDING / _SPEEDING)


def in_slow_motion(stretch: Stretch) -> tuple[Stretch, float]:
    """The stretch at a frame rate that slows a racing subject to a runner's pace, and how many times slower that is."""
    velocities = np.diff(blurred(stretch.target.centres, _SUSTAINED * stretch.fps), axis=0) * stretch.fps
    surges = length(np.diff(velocities, axis=0)) * stretch.fps
    slowing = max(np.sqrt(surges.max(initial=_BRISKEST) / _BRISKEST), length(velocities).max() / _FASTEST)
    return replace(stretch, fps=max(stretch.fps / slowing, min(stretch.fps, _LEAST_FPS))), slowing
