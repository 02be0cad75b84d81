"""The free mount: a camera that may go anywhere, as on a drone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.camera_states import CameraStates
from ...geometry.lens import Lens
from ...goals.goal import Goal
from ...shot.intent import Intent

_VERTICAL_PLAY = 0.6  # sets are wider than they are high


@dataclass(frozen=True)
class FreeMount:
    """Its values are the camera's x, y and z."""

    lens: Lens
    play: Floats

    @classmethod
    def set_up(cls, intent: Intent, goal: Goal) -> Self:
        headroom = intent.bounds.highest - intent.bounds.lowest
        return cls(goal.stretch.lens, np.array([1, 1, min(headroom, _VERTICAL_PLAY)]))

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(values, self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return eyes
