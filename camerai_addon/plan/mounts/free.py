"""The free mount: a camera that may go anywhere, as on a drone."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.camera_states import CameraStates
from .mount import Mount

_VERTICAL_PLAY = 0.6  # sets are wider than they are high


@dataclass(frozen=True)
class FreeMount(Mount):
    """Its values are the camera's x, y and z. `headroom` is the metres between the shot's height limits."""

    name = "free"
    headroom: float = np.inf

    @property
    def play(self) -> Floats:
        return np.array([1, 1, min(self.headroom, _VERTICAL_PLAY)])

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(values, self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return eyes

    def carried(self, motion: Floats, track: Floats) -> Floats:
        return motion
