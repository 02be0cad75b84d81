"""Which pins a track could pass through at all, and which have shut it in. Those are left out."""

from collections.abc import Collection

import numpy as np

from ..geometry.arrays import Floats, length
from ..geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.enclosure import walls_round
from ..geometry.rays.tree import MISS
from ..geometry.track import EYES
from ..picture.visibility import hidden_landmarks
from ..scene.excerpt import CLEARANCE, Excerpt, Stretch
from ..shot.intent import Intent
from .costs.smoothness import is_whip

_AVERAGE = 0.8  # the share of the speed limit that a trip can average


def usable_pins(
    excerpt: Excerpt, intent: Intent, kept: Floats, rays: RayCaster, fence: Fence | None
) -> dict[int, Floats]:
    """The pins that are in the open, and can be reached in time from each other and from the `kept` poses (n, 6)."""
    fixed = kept[:, EYES].copy()
    usable = {}
    for frame, pose in intent.pins.items():
        eye = pose[EYES]
        if not np.isnan(kept[frame, 0]) or not _is_in_the_open(eye, excerpt.times[frame], rays, fence):
            continue
        known = np.flatnonzero(~np.isnan(fixed[:, 0]))
        neighbours = [*known[known < frame][-1:], *known[known > frame][:1]]
        if all(_is_in_time(excerpt, intent, eye - fixed[other], other, frame) for other in neighbours):
            usable[frame] = pose
            fixed[frame] = eye
    return usable


def is_shut_in(stretch: Stretch, eyes: Floats, pins: Collection[int], rays: RayCaster) -> bool:
    """Whether a pin is walled in, and the eyes (n, 3) that pass through it never see the target.

    The search finds no fault in that. The way to a pin may hide the target, and a short shot is all on the way.
    """
    if all(walls_round(rays, eyes[pin], stretch.times[pin]) is None for pin in pins):
        return False
    return bool(hidden_landmarks(rays, eyes, stretch.target, stretch.times).all())


def _is_in_the_open(eye: Floats, time: float, rays: RayCaster, fence: Fence | None) -> bool:
    if fence and any(fence.broken(eye[None], time, -KEPT_FROM_VOLUMES).values()):
        return False
    return bool(rays.clearance(eye, CLEARANCE, time).face == MISS)


def _is_in_time(excerpt: Excerpt, intent: Intent, move: Floats, start: int, end: int) -> bool:
    """Whether a move (3,) can be made between two frames. Across a cut, any can."""
    if any(min(start, end) < cut <= max(start, end) for cut in excerpt.cuts):
        return True
    frames = abs(end - start)
    own = excerpt.target.centres[end] - excerpt.target.centres[start]
    is_allowed = bool(length(move) <= _AVERAGE * intent.bounds.stride * frames)
    return is_allowed and not is_whip(length(move), length(move - own), frames / excerpt.fps)
