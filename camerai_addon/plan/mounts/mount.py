"""What the search needs to know of a mount.

To add a mount:

1. Name it in `MOUNTS` of shot/mounts.py. It is then a setting, a flag, a job key and a profile's default.
2. Write a subclass of `Mount`, in a file beside this one.
3. Say in plan/placing/choice.py how its place is found, and how the viewport draws it in blender/ui/overlay.py.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...geometry.arrays import Floats, Ints, length
from ...geometry.camera_states import CameraStates
from ...geometry.lens import Lens

_GEARING = 5.0  # the most that a mount moves for each metre of a track that it follows


@dataclass(frozen=True)
class Mount(ABC):
    """Turns k values at each frame into camera states. What is chosen once for the shot is held by the mount itself.

    The search runs over those values alone, so a camera cannot leave its mount. Each is in metres of the camera's
    travel, since smoothness is measured on them. Frames index the stretch, and broadcast against the values.
    """

    name: ClassVar[str]
    lens: Lens

    @property
    @abstractmethod
    def play(self) -> Floats:
        """For each value (k,), the share of a random change in it that is worth trying, from 0 to 1."""

    @abstractmethod
    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        """The cameras that values (..., k) give. A mount that cannot pan or tilt gives their axes too."""

    @abstractmethod
    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The values (..., k) that bring the camera nearest to each of the eyes (..., 3)."""

    def following(self, tracks: Floats, frames: Ints) -> Floats:
        """The values (..., n, k) that stay nearest to tracks (..., n, 3), from one frame to the next."""
        return self.nearest(tracks, frames)

    def carried(self, motion: Floats, track: Floats) -> Floats:
        """The part (n, k) of a motion (n, 3) that the mount can make, while it keeps near a track (n, 3)."""
        steps = np.diff(motion, axis=0, prepend=motion[:1])
        frames = np.arange(len(track))
        own_steps = self.nearest(track + steps / 2, frames) - self.nearest(track - steps / 2, frames)
        is_a_jump = length(own_steps) > _GEARING * length(steps)  # from one part of the mount to another
        return np.where(is_a_jump[:, None], 0, own_steps).cumsum(axis=0)

    def overreach(self, values: Floats, frames: Ints | int) -> Floats | float:
        """How many metres the values ask of the mount beyond what it can do."""
        return 0.0

    def marks(self, values: Floats) -> Floats:
        """Two points (2, 3) from which the mount of a path with these values (n, k) is drawn, or NaN."""
        return np.full((2, 3), np.nan)
