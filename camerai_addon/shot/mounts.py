"""The names of what can carry a camera, and how a move goes on each."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats, ease

# Blender saves a mount by its place, so new ones go at the end.
MOUNTS = ("free", "auto", "locked", "tripod", "dolly", "crane", "attached")
DEFAULT_MOUNT = "default"  # in place of one of those: the profile's, or free for a chase
UNBOUND = ("free", "auto")  # on these the camera may go anywhere
STANDING = ("locked", "tripod")
ON_THE_GROUND = ("locked", "tripod", "dolly", "crane")
# On these a zoom changes the subject's size. The others travel, so as to keep that.
ZOOMING = ("auto", "locked", "tripod", "attached")

_HOLD = 0.5  # seconds for which a move waits at each end
_LONGEST_HOLD = 0.1  # of the shot
_EASING = 0.25  # the share of a move in which it gathers speed, and again in which it slows down
_STEPS = np.linspace(0, 1, 2001)


def ramp_over(frames: Sequence[int], first: int, last: int, fps: float, mount: str) -> Floats:
    """From 0 at the first frame to 1 at the last, for each of some frames. It is even on the free mount.

    On any other it goes as a grip would: it holds, eases in, keeps a steady speed, eases out and holds.
    """
    duration = max(last - first, 1)
    progress = np.clip((np.array(frames) - first) / duration, 0, 1)
    if mount == "free":
        return progress.astype(np.float32)
    hold = min(_HOLD * fps / duration, _LONGEST_HOLD)
    speeds = ease(np.minimum(_STEPS, 1 - _STEPS) / _EASING)
    travelled = speeds.cumsum()
    return np.interp((progress - hold) / (1 - 2 * hold), _STEPS, travelled / travelled[-1]).astype(np.float32)
