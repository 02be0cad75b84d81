"""What the search needs to know of a mount.

To add a mount:

1. Write a frozen dataclass with the members of `Mount`, in a file beside this one.
2. Give it a class method `set_up(intent, goal)`, which makes the choices that hold for a whole stretch, such as where a
   dolly's track lies. `goal.stretch` has the subject and the lens, and `goal.guidance.ideal` the best free track.
3. List that method in `MOUNTS`, in this package's `__init__.py`.

`Intent.mount` names the one to use. It is the profile's, and "free" for a chase.
"""

from typing import Protocol

from ...geometry.arrays import Floats, Ints
from ...geometry.camera_states import CameraStates


class Mount(Protocol):
    """Turns k values at each frame into camera states. What is chosen once for the shot is held by the mount itself.

    The search runs over those values alone, so a camera cannot leave its mount. Each is in metres of the camera's
    travel, since smoothness is measured on them. Frames index the stretch, and broadcast against the values.
    """

    @property
    def play(self) -> Floats:
        """For each value (k,), the share of a random change in it that is worth trying, from 0 to 1."""

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        """The cameras that values (..., k) give. A mount that cannot pan or tilt gives their axes too."""

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The values (..., k) that bring the camera nearest to each of the eyes (..., 3)."""
