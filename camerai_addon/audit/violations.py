"""Whether a camera does as it was directed: its pins, its bounds and its speed limit."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..geometry.arrays import Floats, length, runs
from ..geometry.bounds import KEPT_FROM_VOLUMES, fence_of
from ..geometry.pose import banked_axes
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..scene.excerpt import CLEARANCE, Excerpt
from ..shot.intent import Intent
from .footage import Footage
from .report import Problem

BREACHES = ("missed_pin", "out_of_bounds", "too_fast")
_SLACK = 0.002  # metres, and radians, that count as no miss: Blender's keys are single precision
_SPEEDING = 1.02  # times the limit
_FEELERS = np.vstack([np.eye(3), -np.eye(3)[:2]])  # not down, where a solid shares its face with the floor
_FARTHEST = 1000.0  # metres


def breaches(
    excerpt: Excerpt, intent: Intent, footage: Footage, rays: RayCaster, cuts: tuple[int, ...]
) -> Iterator[Problem]:
    first = excerpt.first_frame
    yield from (
        Problem(first + frame, first + frame, "missed_pin", None) for frame in _missed_pins(excerpt, intent, footage)
    )
    if fence := fence_of(intent.bounds, rays):
        for name, flags in fence.broken(footage.eyes, excerpt.times, _SLACK).items():
            yield from (Problem(first + start, first + stop - 1, "out_of_bounds", name) for start, stop in runs(flags))
        too_fast = np.append(False, length(np.diff(footage.eyes, axis=0)) > _SPEEDING * fence.bounds.stride)
        too_fast[list(cuts)] = False
        yield from (Problem(first + start, first + stop - 1, "too_fast", None) for start, stop in runs(too_fast))


def frames_in_breach(problems: Iterable[Problem]) -> int:
    return len({frame for one in problems if one.kind in BREACHES for frame in range(one.first, one.last + 1)})


def pin_advice(excerpt: Excerpt, intent: Intent, footage: Footage, rays: RayCaster) -> Iterator[str]:
    """Why a bake left out the pins that it did."""
    free = intent.free
    for frame in _missed_pins(excerpt, intent, footage):
        if free is None or free[frame]:
            trouble = _trouble(excerpt, intent, frame, footage.eyes[frame], rays)
            yield f"The pin at frame {excerpt.first_frame + frame} {trouble}, so it was left out."


def _missed_pins(excerpt: Excerpt, intent: Intent, footage: Footage) -> Iterator[int]:
    rounding = np.spacing(np.float32(abs(excerpt.to_world[:3, 3]).max())) / excerpt.unit
    for frame, pose in intent.pins.items():
        turned = abs(banked_axes(pose[None, 3:]) - footage.axes[frame]).max()
        if turned > _SLACK or length(pose[:3] - footage.eyes[frame]) > _SLACK + 2 * rounding:
            yield frame


def _trouble(excerpt: Excerpt, intent: Intent, frame: int, eye: Floats, rays: RayCaster) -> str:
    pin, time, fence = intent.pins[frame][:3], excerpt.times[frame], fence_of(intent.bounds, rays)
    between = int(rays.between(pin, eye, time).face)
    all_round = [rays.name_of(face) for face in rays.cast(pin, _FEELERS, _FARTHEST, time).face if face != MISS]
    if (
        between != MISS
        and len(all_round) == len(_FEELERS)
        and 2 * all_round.count(rays.name_of(between)) > len(_FEELERS)
    ):
        return f"is inside {rays.name_of(between)}"
    if (near := int(rays.clearance(pin, CLEARANCE, time).face)) != MISS:
        return f"is in or too close to {rays.name_of(near)}"
    for name, flags in fence.broken(pin[None], time, -KEPT_FROM_VOLUMES).items() if fence else ():
        if flags[0]:
            return f"breaks {name}"
    return "cannot be reached in time" if between == MISS else f"cannot be reached past {rays.name_of(between)}"
