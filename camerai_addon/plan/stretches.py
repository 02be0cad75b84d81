"""Plans each stretch of a shot: it is proposed, and then either refined or merely smoothed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.bounds import fence_of
from ..geometry.rays.caster import Casters
from ..geometry.track import Track, between_cuts
from ..goals.goal import Proposer
from ..keys.shake import room_for_shake, speeds_of
from ..scene.excerpt import Excerpt
from ..scene.stretch import Stretch
from ..shot.intent import Intent
from ..support.progress import Work, part
from .open_frames import open_stretches
from .pins import usable_pins
from .placing.given import Given
from .planned import Planned
from .refine import refine


def plan_stretches(excerpt: Excerpt, intent: Intent, casters: Casters, proposer: Proposer) -> Work[Planned]:
    kept = np.full((len(excerpt.times), 6), np.nan)
    if intent.existing is not None and intent.free is not None:
        kept[~intent.free] = intent.existing[~intent.free]
    fence = fence_of(intent.bounds, casters.exact)
    pins = usable_pins(excerpt, intent, kept, casters.exact, fence)
    poses = kept.copy()
    planned = Planned.of(Track.of(poses))
    better_mounts = []

    stretches = [_with_room_for_shake(stretch, intent) for stretch in open_stretches(excerpt, intent)]
    ends = np.cumsum([0, *(len(stretch.frames) for stretch in stretches)])
    for stretch, start, stop in zip(stretches, ends[:-1] / ends[-1], ends[1:] / ends[-1], strict=True):
        proposed = start + 0.3 * (stop - start) if intent.refine else stop
        proposal = yield from part(proposer.propose(stretch), start, proposed)
        if not intent.refine:
            poses[stretch.frames] = proposer.smoothed(stretch, proposal).poses
            planned.mounts[stretch.frames] = "free"
            continue
        goal = proposer.goal(stretch.in_slow_motion(), proposal)
        first, last = stretch.frames[[0, -1]]
        own_pins = {frame - first: pose for frame, pose in pins.items() if first <= frame <= last}
        uncut = next(frames for frames in between_cuts(excerpt.cuts, len(poses)) if first < frames.stop)
        given = _given(excerpt, uncut, kept, pins)
        refining = refine(goal, intent, casters, fence, kept[stretch.frames], own_pins, given)
        refined = yield from part(refining, proposed, stop)
        poses[stretch.frames] = refined.track.poses
        planned.mounts[uncut] = refined.mount
        planned.marks[uncut] = refined.marks
        better_mounts.append(refined.better_mount)
    return replace(planned, track=Track.of(poses, excerpt.cuts), better_mounts=better_mounts)


def _given(excerpt: Excerpt, frames: slice, kept: Floats, pins: Mapping[int, Floats]) -> Given:
    """The pins and the kept poses (n, 6) among some frames."""
    poses = kept.copy()
    for frame, pose in pins.items():
        poses[frame] = pose
    rows = frames.start + np.flatnonzero(~np.isnan(poses[frames, 0]))
    return Given(excerpt.first_frame + excerpt.elapsed[rows], poses[rows], np.isin(rows, list(pins)))


def _with_room_for_shake(stretch: Stretch, intent: Intent) -> Stretch:
    """The camera's own speed is not known yet, so that of a camera which travels is taken to be the target's."""
    amounts = intent.shake[stretch.frames]
    if not amounts.any():
        return stretch
    speeds = speeds_of(stretch.course, (), stretch.fps)
    if intent.mount in ("locked", "tripod", "attached"):
        speeds = np.zeros_like(speeds)
    sway, tremor = room_for_shake(speeds, amounts, stretch.lens)
    return replace(stretch, sway=sway, tremor=tremor)
