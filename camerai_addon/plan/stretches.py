"""Plans each stretch of a shot: it is proposed, and then either refined or merely smoothed."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, length
from ..geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.rays.walls import walls_round
from ..geometry.track import EYES, Track, between_cuts
from ..goals.fixed_frames import FixedFrames
from ..goals.goal import Proposer
from ..keys.shake import speeds_of, tremor_of
from ..picture.visibility import hidden_landmarks
from ..scene.excerpt import CLEARANCE, Excerpt, Stretch
from ..shot.intent import Intent
from ..shot.mounts import STANDING
from ..support.progress import Work, part
from .costs import is_whip
from .open_frames import open_stretches
from .placing.given import Given
from .planned import Planned
from .refine import refine

_IN_ONE_PLACE = (*STANDING, "attached")

_AVERAGE = 0.8  # the share of the speed limit that a trip can average


def plan_stretches(excerpt: Excerpt, intent: Intent, casters: Casters, proposer: Proposer) -> Work[Planned]:
    kept = np.full((len(excerpt.times), 6), np.nan)
    if intent.existing is not None and intent.free is not None:
        kept[~intent.free] = intent.existing[~intent.free]
    fence = Fence(intent.bounds, casters.exact)
    pins = _usable_pins(excerpt, intent, kept, casters.exact, fence)
    poses = kept.copy()
    for frame, pose in pins.items():
        poses[frame] = pose
    planned = Planned.of(Track.of(poses))
    better_mounts = []
    rerouted = []

    stretches = [_with_room_for_shake(stretch, intent) for stretch in open_stretches(excerpt, intent)]
    ends = np.cumsum([0, *(len(stretch.frames) for stretch in stretches)])
    shares = ends / max(ends[-1], 1)
    for frames in _on_one_mount(excerpt, intent):
        own = [index for index, stretch in enumerate(stretches) if frames.start <= stretch.frames[0] < frames.stop]
        rows = frames.start + np.flatnonzero(~np.isnan(poses[frames, 0]))
        given = Given(excerpt.first_frame + excerpt.elapsed[rows], poses[rows], np.isin(rows, list(pins)))
        if len(own) > 1 and not len(given.frames):
            together = _joined(excerpt, intent, [stretches[index] for index in own])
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
            own_pins = [frame - first for frame in pins if first <= frame <= last]
            fixed = FixedFrames(poses[stretch.frames], goal.stretch.fps, own_pins)
            refined = yield from part(refine(goal, intent, casters, fence, fixed, given), proposed, stop)
            if intent.mount not in _IN_ONE_PLACE and _is_shut_in(stretch, refined.track.eyes, own_pins, casters.bulk):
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
    excerpt: Excerpt, together: Stretch, intent: Intent, casters: Casters, fence: Fence, proposer: Proposer
) -> Work[Given]:
    """The place that serves several stretches best, as a pose that each of them is then given."""
    proposal = yield from proposer.propose(together)
    free = FixedFrames(np.full((len(together.frames), 6), np.nan), together.fps)
    nothing = Given(np.empty(0, int), np.empty((0, 6)), np.empty(0, bool))
    refined = yield from refine(proposer.goal(together, proposal), intent, casters, fence, free, nothing)
    return Given(np.array([excerpt.frames[together.frames[0]]]), refined.track.poses[:1], np.array([False]))


def _with_room_for_shake(stretch: Stretch, intent: Intent) -> Stretch:
    """The camera's own speed is not known yet, so that of a camera which travels is taken to be the target's."""
    amounts = intent.shake[stretch.frames]
    if not amounts.any():
        return stretch
    speeds = speeds_of(stretch.course, (), stretch.fps)
    if intent.mount in _IN_ONE_PLACE:
        speeds = np.zeros_like(speeds)
    return replace(stretch, tremor=tremor_of(speeds, amounts, stretch.lens))


def _usable_pins(excerpt: Excerpt, intent: Intent, kept: Floats, rays: RayCaster, fence: Fence) -> dict[int, Floats]:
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


def _is_shut_in(stretch: Stretch, eyes: Floats, pins: Collection[int], rays: RayCaster) -> bool:
    """Whether a pin is walled in, and the eyes (n, 3) that pass through it never see the target.

    The search finds no fault in that. The way to a pin may hide the target, and a short shot is all on the way.
    """
    if all(walls_round(rays, eyes[pin], stretch.times[pin]) is None for pin in pins):
        return False
    return bool(hidden_landmarks(rays, eyes, stretch.target, stretch.times).all())


def _is_in_the_open(eye: Floats, time: float, rays: RayCaster, fence: Fence) -> bool:
    if any(fence.broken(eye[None], time, -KEPT_FROM_VOLUMES).values()):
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


def _on_one_mount(excerpt: Excerpt, intent: Intent) -> list[slice]:
    """The runs of frame indices for each of which the mount is set up once. A teleport always moves it."""
    stays = excerpt.joins if intent.mount in STANDING else ()
    return between_cuts([cut for cut in excerpt.cuts if cut not in stays], len(excerpt.times))


def _joined(excerpt: Excerpt, intent: Intent, stretches: Sequence[Stretch]) -> Stretch:
    """Consecutive stretches as one, in the slow motion of the fastest. Only a place is chosen on it, and no path."""
    frames = slice(stretches[0].frames[0], stretches[-1].frames[-1] + 1)
    fastest = max((stretch.in_slow_motion() for stretch in stretches), key=lambda stretch: stretch.slowing)
    return replace(
        excerpt.whole(intent.lens).part(frames),
        fps=fastest.fps,
        slowing=fastest.slowing,
        tremor=max(stretch.tremor for stretch in stretches),
        joins=tuple(np.cumsum([len(stretch.frames) for stretch in stretches[:-1]]).tolist()),
    )
