"""A crane: an arm of one length, which swings and rises about a pivot."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.camera_states import CameraStates
from ...geometry.pose import aim_along, around, wrap
from ...geometry.rays.caster import RayCaster
from .mount import Mount

_STEEPEST = np.radians(65)  # that an arm rises or dips


@dataclass(frozen=True)
class Crane(Mount):
    """Its values are the arm's swing from the bearing `ahead`, and its rise, each times the arm's length.

    `rises` are the least and most that keep it within the shot's height limits, in radians.
    The arm should not pass through anything either, so it has the `rays` and the `times` of the stretch.
    The body of the subject whose number is `target` does not count.
    """

    name = "crane"
    pivot: Floats
    arm: float
    ahead: float
    rises: Floats
    rays: RayCaster
    times: Floats
    target: int = 0

    @property
    def play(self) -> Floats:
        return np.array([1, 0.6])

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(self.pivot + self.arm * self._directions(values), self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        turns = wrap(aim_along(eyes - self.pivot) - [self.ahead, 0])
        turns[..., 1] = turns[..., 1].clip(*self.rises)
        return self.arm * turns

    def following(self, tracks: Floats, frames: Ints) -> Floats:
        return np.unwrap(self.nearest(tracks, frames), period=2 * np.pi * self.arm, axis=-2)

    def overreach(self, values: Floats, frames: Ints | int) -> Floats:
        clear = self.rays.cast(self.pivot, self._directions(values), self.arm, self.times[frames], self.target).distance
        too_steep = np.maximum(abs(values[..., 1]) - _STEEPEST * self.arm, 0)
        return too_steep + np.clip(self.arm - clear, 0, 1)

    def marks(self, values: Floats) -> Floats:
        return np.tile(self.pivot, (2, 1))

    def _directions(self, values: Floats) -> Floats:
        rises = np.clip(values[..., 1] / self.arm, *self.rises)
        return around(self.ahead + values[..., 0] / self.arm, np.cos(rises), np.sin(rises))
