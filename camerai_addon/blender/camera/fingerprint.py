"""Tells whether a target's animation has changed since a bake, without stepping through the timeline."""

import zlib
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ..data.character import Ties
from ..data.curves import all_curves, read_keys, strips_of

_PROBES = np.linspace(0.03, 0.97, 7)  # along a curve, where its interpolation and modifiers show
_TIMING = attrgetter("frame_start", "frame_end", "action_frame_start", "action_frame_end", "repeat", "mute")
_PLACEMENT = ("location", "rotation_euler", "rotation_quaternion", "scale")


def fingerprint(scene: Scene, target: Object) -> str:
    total = 0
    for obj in sorted(movers_of(scene, target), key=attrgetter("name_full")):
        own = 0
        for numbers in _numbers(obj):
            own = zlib.crc32(np.asarray(numbers, np.float32).tobytes(), own)
        total += own
    return f"{total:x}"


def movers_of(scene: Scene, target: Object) -> set[Object]:
    """The objects that move a target: its root and rig, and what those hang from or are constrained to."""
    character = Ties(scene).character(target)
    movers = set()
    waiting = [character.root, character.rig]
    while waiting:
        if (obj := waiting.pop()) and obj not in movers:
            movers.add(obj)
            holders: list[Any] = [obj, *(obj.pose.bones if obj.pose else ())]
            waiting += [obj.parent, *(getattr(tie, "target", None) for one in holders for tie in one.constraints)]
    return movers


def _numbers(obj: Any) -> Iterator[Any]:
    curves = [*all_curves(obj), *(all_curves(obj.data) if obj.type == "CURVE" else ())]
    for curve in curves:
        first, last = curve.range()
        yield from read_keys(curve, ("co", "handle_left", "handle_right")).values()
        yield [curve.mute, *(curve.evaluate(first + share * (last - first)) for share in _PROBES if not curve.driver)]
        yield list(curve.driver.expression.encode()) if curve.driver else ()
    yield [_TIMING(strip) for strip in strips_of(obj)] if obj.animation_data else ()
    animated = {(curve.data_path, curve.array_index) for curve in curves}
    yield [one for path in _PLACEMENT for index, one in enumerate(getattr(obj, path)) if (path, index) not in animated]
    if obj.type == "CURVE":
        for spline in obj.data.splines:
            yield [point.co[:] for point in spline.points]
            yield [(*point.co, *point.handle_left, *point.handle_right) for point in spline.bezier_points]
