"""The poses that a mount has to reach, and the conflict where it cannot."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, length
from ...geometry.track import ANGLES, EYES
from ...support.errors import CameraiError
from ..mounts import Mount

ON_THE_MOUNT = 0.002  # metres, and radians
_NAMED = 4  # pins in a message


class MountConflictError(CameraiError):
    """Pins, or the rest of a camera that is baked again in part, ask for what the mount cannot do."""


class Given(NamedTuple):
    """Poses (g, 6) at some of the scene's frames (g,). Each is a pin, or a frame that a partial bake keeps."""

    frames: Ints
    poses: Floats
    is_pin: Bools

    @property
    def eyes(self) -> Floats:
        return self.poses[:, EYES]

    @property
    def is_one_place(self) -> bool:
        return bool((length(self.eyes - self.eyes[:1]) <= ON_THE_MOUNT).all())

    @property
    def is_one_aim(self) -> bool:
        turns = self.poses[:, ANGLES] - self.poses[:1, ANGLES]
        return bool((abs(np.sin(turns / 2)) <= ON_THE_MOUNT / 2).all())

    def is_on(self, mount: Mount) -> bool:
        reached = mount.cameras(mount.nearest(self.eyes, 0), 0).eyes
        return bool((length(reached - self.eyes) <= ON_THE_MOUNT).all())

    def conflict(self, fault: str, remedy: str) -> MountConflictError:
        """The error for poses that have some fault, such as being "in different places"."""
        pins = [str(frame) for frame in self.frames[self.is_pin]]
        if len(pins) > _NAMED:
            pins[_NAMED:] = [f"{len(pins) - _NAMED} more"]
        subjects = []
        if len(pins) == 1:
            subjects.append(f"the pin at frame {pins[0]}")
        elif pins:
            subjects.append(f"the pins at frames {', '.join(pins[:-1])} and {pins[-1]}")
        if not self.is_pin.all():
            subjects.append("the frames that a partial bake keeps")
            remedy = "bake the whole shot"
        verb = "is" if len(self.frames) == 1 else "are"
        return MountConflictError(f"{' and '.join(subjects)} {verb} {fault}; {remedy}")
