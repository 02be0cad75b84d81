"""Which pins a track can pass through. The others are left out, since no pin is worth a ruined shot."""

from collections.abc import Callable, Mapping

import numpy as np

from ..geometry.arrays import Bools, Floats, length, runs
from ..geometry.bounds import KEPT_FROM_VOLUMES
from ..geometry.rays.tree import MISS
from ..geometry.track import Track
from ..scene.excerpt import CLEARANCE, Excerpt
from ..scene.stretch import Stretch
from ..shot.intent import Intent
from ..support.progress import Work, part
from .costs.safety import TOUCHING
from .costs.view import LOST
from .search.search import Surroundings

_WHIP = 20.0  # metres a second about the subject: any faster is a cut, and not a move
_AVERAGE = 0.8  # the share of the speed limit that a trip can average
_LONG = 2.0  # seconds
_TO_BLAME = 7.0  # seconds from a fault within which a pin may be its cause


def usable_pins(excerpt: Excerpt, intent: Intent, kept: Floats, around: Surroundings) -> dict[int, Floats]:
    """Those that are in the open, and can be reached in time from each other and from the `kept` poses (n, 6)."""
    fixed, usable = kept[:, :3].copy(), {}
    for frame, pose in intent.pins.items():
        if np.isnan(kept[frame, 0]) and _is_in_the_open(pose[None, :3], excerpt.times[frame], around):
            known = np.flatnonzero(~np.isnan(fixed[:, 0]))
            neighbours = [*known[known < frame][-1:], *known[known > frame][:1]]
            if all(_is_in_time(excerpt, intent, pose[:3] - fixed[other], other, frame) for other in neighbours):
                usable[frame], fixed[frame] = pose, pose[:3]
    return usable


def through_pins(
    refine: Callable[[Floats], Work[tuple[Track, Floats]]], stretch: Stretch, kept: Floats, pins: Mapping[int, Floats]
) -> Work[Track]:
    """Refines with the pins fixed. Those beside a grave fault are left out, if that does away with most of it."""
    first, reach = stretch.frames[0], _TO_BLAME * stretch.fps
    frames, best, done = {frame - first for frame in pins if first <= frame <= stretch.frames[-1]}, None, 0.0
    while True:
        fixed = kept.copy()
        for frame in frames:
            fixed[frame] = pins[first + frame]
        start, done = done, done + 0.8 * (1 - done) if frames else 1
        track, ray_costs = yield from part(refine(fixed), start, done)
        foul = _foul(stretch, track, ray_costs)
        if not best or foul.sum() < best[1] / 2:
            best = track, foul.sum()
        nearest = [min((max(a - frame, frame - b, 0), frame) for frame in frames) for a, b in runs(foul) if frames]
        if not (blamed := {frame for gap, frame in nearest if gap < reach}):
            return best[0]
        frames -= blamed


def _foul(stretch: Stretch, track: Track, ray_costs: Floats) -> Bools:
    """The frames that collide or whip, and those of a long span without the subject."""
    moves, own = np.diff(track.eyes, axis=0), np.diff(stretch.target.centres, axis=0)
    foul = (ray_costs >= TOUCHING) | np.append(False, _is_whip(moves, own, 1 / stretch.fps))
    for start, stop in runs(ray_costs >= LOST):
        foul[start:stop] |= stop - start > _LONG * stretch.fps
    return foul


def _is_whip(moves: Floats, own: Floats, seconds: float) -> Bools:
    """For the camera's moves, and the subject's own."""
    return np.minimum(length(moves), length(moves - own)) > _WHIP * seconds


def _is_in_the_open(eye: Floats, time: float, around: Surroundings) -> bool:
    broken = around.fence.broken(eye, time, -KEPT_FROM_VOLUMES).values() if around.fence else ()
    return bool(around.exact.clearance(eye, CLEARANCE, time).face[0] == MISS) and not any(broken)


def _is_in_time(excerpt: Excerpt, intent: Intent, move: Floats, start: int, end: int) -> bool:
    if any(min(start, end) < cut <= max(start, end) for cut in excerpt.cuts):
        return True
    frames, own = abs(end - start), excerpt.target.centres[end] - excerpt.target.centres[start]
    is_allowed = bool(length(move) <= _AVERAGE * intent.bounds.stride * frames)
    return is_allowed and not _is_whip(move, own, frames / excerpt.fps)
