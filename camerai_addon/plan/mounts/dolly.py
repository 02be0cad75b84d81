"""A dolly, on a straight track or on the user's own curve. Its one value is how far along that it is."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints, dot
from ...geometry.camera_states import CameraStates
from ...geometry.polyline import Polyline
from .mount import Mount


@dataclass(frozen=True)
class Dolly(Mount):
    """Its track goes through `origin` (3,) in the direction `way` (3,). It is clear from `start` to `end` metres."""

    name = "dolly"
    origin: Floats
    way: Floats
    start: float
    end: float

    @property
    def play(self) -> Floats:
        return np.ones(1)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(self.origin + values * self.way, self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return dot(eyes - self.origin, self.way).clip(self.start, self.end)[..., None]

    def carried(self, motion: Floats, track: Floats) -> Floats:
        return dot(motion, self.way)[:, None]

    def marks(self, values: Floats) -> Floats:
        return self.origin + np.outer([values.min(), values.max()], self.way)


@dataclass(frozen=True)
class CurvedDolly(Mount):
    name = "dolly"
    track: Polyline

    @property
    def play(self) -> Floats:
        return np.ones(1)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(self.track.at(values[..., 0]), self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return self.track.nearest(eyes)[..., None]

    def following(self, tracks: Floats, frames: Ints) -> Floats:
        values = self.nearest(tracks, frames)
        return np.unwrap(values, period=self.track.length, axis=-2) if self.track.is_closed else values

    def overreach(self, values: Floats, frames: Ints | int) -> Floats | float:
        if self.track.is_closed:
            return 0.0
        return np.maximum(abs(values[..., 0] - self.track.length / 2) - self.track.length / 2, 0)
