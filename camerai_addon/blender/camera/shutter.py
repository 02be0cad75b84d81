"""Whether a camera must go on moving beyond the ends of its bake, while the shutter is still open."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object

from ..data.character import movers_of
from ..data.curves import fcurves_of, key_times


def runs_on(scene: Any, target: Object, frames: Sequence[int]) -> tuple[bool, bool]:
    """For the first frame and the last. Where the target's own keys stop dead, the camera stops with it."""
    if not scene.render.use_motion_blur:
        return False, False
    movers = movers_of(scene, target)
    holders = [*movers, *(obj.data for obj in movers if obj.type == "CURVE")]
    curves = [curve for holder in holders for curve in fcurves_of(holder)]

    def goes_on(frame: int, outwards: int) -> bool:
        times = key_times(scene, frame + outwards * np.array([-0.5, 0, 0.5])).tolist()
        values = np.array([[curve.evaluate(time) for time in times] for curve in curves]).reshape(-1, 3)
        moves_inside, moves_outside = np.diff(values, axis=1).any(axis=0)
        return bool(moves_outside or not moves_inside)

    return goes_on(frames[0], -1), goes_on(frames[-1], 1)
