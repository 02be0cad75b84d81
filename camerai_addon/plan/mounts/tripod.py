"""Mounts that stand in one place. Their values are the same at every frame."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints, length
from ...geometry.camera_states import CameraStates
from ...geometry.pose import aim_along, axes_of, wrap
from ...goals.goal import Goal
from .mount import Mount

_AIM_PLAY = 0.25


@dataclass(frozen=True)
class Tripod(Mount):
    """It only pans and tilts. Its values are the camera's x, y and z."""

    name = "tripod"

    @property
    def play(self) -> Floats:
        return np.ones(3)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(values, self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return eyes

    def standing_at(self, places: Floats, goal: Goal, frames: Ints) -> Floats:
        """The values (m, k) for some places (m, 3), which serve a goal at some frames."""
        return places

    def marks(self, values: Floats) -> Floats:
        return np.tile(values[0, :3], (2, 1))


@dataclass(frozen=True)
class LockedOff(Tripod):
    """It does not even pan or tilt. Its values are the camera's place, and then a point that it looks at."""

    name = "locked"

    @property
    def play(self) -> Floats:
        return np.repeat([1, _AIM_PLAY], 3)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        eyes = values[..., :3]
        return CameraStates(eyes, self.lens[frames], axes_of(aim_along(values[..., 3:] - eyes)))

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return np.concatenate([eyes, eyes], axis=-1)

    def standing_at(self, places: Floats, goal: Goal, frames: Ints) -> Floats:
        """Each is aimed midway between the furthest that an operator would pan and tilt."""
        aims = goal.best_aims(places.repeat(len(frames), axis=0), np.tile(frames, len(places)))
        to_action = goal.guidance.centres[frames].mean(axis=0) - places
        ahead = aim_along(to_action)
        turns = wrap(aims.reshape(len(places), -1, 2) - ahead[:, None])
        midway = ahead + (turns.min(axis=1) + turns.max(axis=1)) / 2
        return np.hstack([places, places + axes_of(midway)[:, 2] * length(to_action)[:, None]])
