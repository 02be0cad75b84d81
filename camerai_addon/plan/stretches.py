"""Plans each stretch of a shot: it is proposed, and then either refined or merely smoothed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.bounds import Fence, fence_of
from ..geometry.rays.caster import Casters
from ..geometry.track import Track
from ..goals.goal import Proposer
from ..keys.shake import room_for_shake, speeds_of
from ..scene.excerpt import Excerpt, Stretch
from ..shot.intent import Intent
from ..shot.mounts import STANDING
from ..support.progress import Work, part
from .open_frames import open_stretches
from .pins import is_shut_in, usable_pins
from .placing.given import Given
from .placing.one_place import joined, on_one_mount
from .planned import Planned
from .refine import refine

_IN_ONE_PLACE = (*STANDING, "attached")


def plan_stretches(excerpt: Excerpt, intent: Intent, casters: Casters, proposer: Proposer) -> Work[Planned]:
    kept = np.full((len(excerpt.times), 6), np.nan)
    if intent.existing is not None and intent.free is not None:
        kept[~intent.free] = intent.existing[~intent.free]
    fence = fence_of(intent.bounds, casters.exact)
    pins = usable_pins(excerpt, intent, kept, casters.exact, fence)
    poses = kept.copy()
    planned = Planned.of(Track.of(poses))
    better_mounts = []
    rerouted = []

    stretches = [_with_room_for_shake(stretch, intent) for stretch in open_stretches(excerpt, intent)]
    ends = np.cumsum([0, *(len(stretch.frames) for stretch in stretches)])
    shares = ends / max(ends[-1], 1)
    for frames in on_one_mount(excerpt, intent):
        own = [index for index, stretch in enumerate(stretches) if frames.start <= stretch.frames[0] < frames.stop]
        given = _given(excerpt, frames, kept, pins)
        if len(own) > 1 and not len(given.frames):
            together = joined(excerpt, intent, [stretches[index] for index in own])
            choosing = _one_pose(excerpt, together, intent, casters, fence, proposer)
            given = yield from part(choosing, shares[own[0]], shares[own[0]])
        for index in own:
            stretch = stretches[index]
            start, stop = shares[index : index + 2]
            proposed = start + 0.3 * (stop - start) if intent.refine else stop
            proposal = yield from part(proposer.propose(stretch), start, proposed)
            if not intent.refine:
                poses[stretch.frames] = proposer.smoothed(stretch, proposal).poses
                planned.mounts[stretch.frames] = "free"
                if intent.is_a_chase:
                    rerouted += [False] * len(stretch.frames)
                continue
            goal = proposer.goal(stretch.in_slow_motion(), proposal)
            first, last = stretch.frames[[0, -1]]
            own_pins = {frame - first: pose for frame, pose in pins.items() if first <= frame <= last}
            refining = refine(goal, intent, casters, fence, kept[stretch.frames], own_pins, given)
            refined = yield from part(refining, proposed, stop)
            if intent.mount not in _IN_ONE_PLACE and is_shut_in(stretch, refined.track.eyes, own_pins, casters.bulk):
                others = {frame: pose for frame, pose in pins.items() if not first <= frame <= last}
                afresh = plan_stretches(excerpt, replace(intent, pins=others), casters, proposer)
                return (yield from part(afresh, stop, 1))
            poses[stretch.frames] = refined.track.poses
            planned.mounts[frames] = refined.mount
            planned.marks[frames] = refined.marks
            better_mounts.append(refined.better_mount)
            if refined.mount == "free" and intent.is_a_chase:
                rerouted += refined.rerouted.tolist()
    share = round(100 * float(np.mean(rerouted)), 2) if rerouted else None
    return replace(planned, track=Track.of(poses, excerpt.cuts), better_mounts=better_mounts, rerouted=share)


def _one_pose(
    excerpt: Excerpt, together: Stretch, intent: Intent, casters: Casters, fence: Fence | None, proposer: Proposer
) -> Work[Given]:
    """The place that serves several stretches best, as a pose that each of them is then given."""
    proposal = yield from proposer.propose(together)
    free = np.full((len(together.frames), 6), np.nan)
    nothing = Given(np.empty(0, int), np.empty((0, 6)), np.empty(0, bool))
    refined = yield from refine(proposer.goal(together, proposal), intent, casters, fence, free, {}, nothing)
    return Given(np.array([excerpt.frames[together.frames[0]]]), refined.track.poses[:1], np.array([False]))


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
    if intent.mount in _IN_ONE_PLACE:
        speeds = np.zeros_like(speeds)
    sway, tremor = room_for_shake(speeds, amounts, stretch.lens)
    return replace(stretch, sway=sway, tremor=tremor)
