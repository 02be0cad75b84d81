"""Whether a camera is enabled in renders, which may have keys. Blender passes over the markers of one that is not."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from ..data.curves import fcurves_of, key_times


def is_enabled(scene: Any, camera: Any, frame: int) -> bool:
    if curve := switch_keys(camera):
        return bool(curve.evaluate(key_times(scene, frame)) < 1)
    return not camera.hide_render


def switch_frames(scene: Any, cameras: Iterable[Any], frames: range) -> list[int]:
    """Those of some frames, after the first, at which any of the cameras is switched on or off."""
    switches = set()
    for camera in filter(switch_keys, cameras):
        states = [is_enabled(scene, camera, frame) for frame in frames]
        switches |= {frame for frame, (old, new) in zip(frames[1:], pairwise(states), strict=True) if old != new}
    return sorted(switches)


def switch_keys(camera: Any) -> Any:
    """The F-curve that switches a camera, if it has one."""
    curves = fcurves_of(camera)
    curve = curves.find("hide_render") if curves else None
    return curve if curve and not curve.mute and not curve.is_empty else None
