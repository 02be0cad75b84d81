"""Where a camera does not do as it was directed, and why a bake left a pin out."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..geometry.arrays import Floats, length
from ..geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ..geometry.pose import banked_axes
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.rays.walls import walls_round
from ..geometry.track import ANGLES, EYES
from ..scene.excerpt import CLEARANCE, Excerpt
from ..shot.intent import Intent
from .footage import Footage
from .report import Problem

BREACHES = ("missed_pin", "out_of_bounds", "too_fast")  # the kinds of problem that go against a direction
SLACK = 0.002  # metres, and radians, that count as no miss: Blender's keys are single precision


def frames_in_breach(problems: Iterable[Problem]) -> int:
    return len({frame for one in problems if one.kind in BREACHES for frame in range(one.first, one.last + 1)})


def missed_pins(excerpt: Excerpt, intent: Intent, footage: Footage) -> Iterator[int]:
    """The indices of the frames at which the camera is not on its pin."""
    rounding = np.spacing(np.float32(abs(excerpt.to_world[:3, 3]).max())) / excerpt.unit
    for frame, pose in intent.pins.items():
        turned = abs(banked_axes(pose[None, ANGLES]) - footage.axes[frame]).max()
        if turned > SLACK or length(pose[EYES] - footage.eyes[frame]) > SLACK + 2 * rounding:
            yield frame


def pin_advice(excerpt: Excerpt, intent: Intent, footage: Footage, rays: RayCaster) -> Iterator[str]:
    """A note for each pin that a bake left out, with the reason."""
    for frame in missed_pins(excerpt, intent, footage):
        if intent.free is None or intent.free[frame]:
            trouble = _trouble(intent, frame, excerpt.times[frame], footage.eyes[frame], rays)
            yield f"The pin at frame {excerpt.frames[frame]} {trouble}, so it was left out."


def _trouble(intent: Intent, frame: int, time: float, eye: Floats, rays: RayCaster) -> str:
    pin = intent.pins[frame][EYES]
    between = int(rays.between(pin, eye, time).face)
    if between != MISS and _is_inside(rays.name_of(between), pin, time, rays):
        return f"is inside {rays.name_of(between)}"
    near = int(rays.clearance(pin, CLEARANCE, time).face)
    if near != MISS:
        return f"is in or too close to {rays.name_of(near)}"
    if intent.bounds:
        fence = Fence(intent.bounds, rays)
        for name, is_broken in fence.broken(pin[None], time, -KEPT_FROM_VOLUMES).items():
            if is_broken[0]:
                return f"breaks {name}"
    if between != MISS:
        return f"cannot be reached past {rays.name_of(between)}"
    return "cannot be reached in time"


def _is_inside(name: str, point: Floats, time: float, rays: RayCaster) -> bool:
    """Whether a point is walled in on every side, and on most of them by the obstacle with that name."""
    faces = walls_round(rays, point, time)
    if faces is None:
        return False
    return 2 * [rays.name_of(face) for face in faces].count(name) > len(faces)
