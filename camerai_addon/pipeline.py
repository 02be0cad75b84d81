"""From a take to a track: propose, smooth, refine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from .audit.judge import Audit
from .audit.obedience import BREACHES
from .chase import flight
from .chase.agent import RING_LENS, RING_RADIUS, Rig
from .chase.lerp import LAG, trail
from .chase.policy import Policy
from .composition import tracking
from .composition.objective import Objective
from .composition.solver import THOROUGH, Solver
from .geometry.arrays import Bools, Floats, length, resample, runs, widened
from .geometry.bounds import Fence
from .geometry.rays import RayCaster
from .geometry.reach import Reach
from .geometry.tree import MISS
from .progress import Work, part
from .refine.chase_wish import chase_brief
from .refine.own_wish import in_picture, repair_brief
from .refine.pins import through_pins, usable_pins
from .refine.profile_wish import profile_brief
from .refine.search import Surroundings, refine
from .shot import Shot
from .take import Stretch, Take, Track, fence_of

_ROAMING = 4.5  # times the wanted distance: as far as a camera strays, and then as far as the policy's rays feel
_USUAL_SIZE = 0.4  # of the frame
_TIGHTEST = 1.4  # times larger that a zoom may make the subject, before the camera backs off
RUN_UP = 2.0  # seconds that may change on either side of a fault, for a calm way round it
_MARGIN, _LEAST_MARGIN = 0.25, 3  # seconds, and frames
_FORBIDDEN = 1000.0  # the shortfall of a place that is a metre out of bounds


def plan(take: Take, shot: Shot, rays: RayCaster, bulk: RayCaster, proposer: Policy | Objective | None) -> Work[Track]:
    """`rays` gives exact clearances, `bulk` is quick, and the take is unburied. A repair has no proposer."""
    direction, around = take.direction, Surroundings(bulk, rays, fence_of(take, rays))
    shot = replace(shot, refine=True) if direction.needs_refine else shot
    poses = np.full((len(take.times), 6), np.nan) if direction.existing is None else direction.existing.copy()
    if direction.free is not None:
        poses[direction.free] = np.nan
    stretches, pins, done = list(_open_stretches(take)), usable_pins(take, poses, around), 0.0
    for stretch in stretches:
        start, done = done, done + len(stretch.times) / sum(len(one.times) for one in stretches)
        planning = _plan_stretch(take, stretch, shot, around, proposer, poses[stretch.frames], pins)
        poses[stretch.frames] = (yield from part(planning, start, done)).poses
    return Track.of(poses, take.cuts)


def frame(shot: Shot, rays: RayCaster, bulk: RayCaster, objective: Objective) -> Track:
    """The best pose for a take of one frame."""
    solver, fence = Solver(objective, bulk, rays, np.random.default_rng(shot.seed)), fence_of(objective.take, rays)
    if fence:
        seeds = fence.pushed_in(objective.ideal[:1], 0)
        eyes = fence.pushed_in(solver.solve(0, THOROUGH, seeds, lambda eyes: _trespass(fence, eyes))[None], 0)
    else:
        eyes = solver.solve(0, THOROUGH)[None]
    return Track(eyes, objective.aims(bulk, eyes, np.zeros(1, int)))


def to_repair(take: Take, poses: Floats, audit: Audit) -> Bools:
    """The frames that a repair may change: those that are blocked, collide or disobey, and some on either side."""
    findings, minded = audit.findings, in_picture(take.whole, poses)
    blocked = np.hstack([findings.before_corners, findings.before_body[:, :2]]) != MISS
    faulty = (blocked & minded).any(axis=1) | (findings.mostly_hidden & minded[:, -1]) | findings.in_contact
    for problem in audit.report.problems:
        if problem.kind in BREACHES:
            faulty[problem.first - take.first_frame : problem.last - take.first_frame + 1] = True
    return widened(faulty, round(RUN_UP * take.fps))


def margin(fps: float) -> int:
    """How many of the frames that stay, on either side of those that are planned, set the velocity there."""
    return max(round(_MARGIN * fps), _LEAST_MARGIN)


def reach(take: Take, shot: Shot, tracks: Sequence[Floats] = ()) -> Reach:
    """Where obstacles matter to a shot of these subjects. It takes in the `tracks` (n, 3), however far those are."""
    centres = np.stack([subject.centres for subject in take.subjects], axis=1)
    girth = max(length(subject.box[:, 0] - subject.centres).max() for subject in take.subjects)
    if shot.profile:
        sizes = [size for one in shot.profile.constraints for size in one.values.get("size", ())]
        spread = length(centres - centres[:, :1]).max()
        away = max(girth / min(sizes, default=_USUAL_SIZE), spread) / take.lens.half_size.min()
    else:
        rig = _rig(take, shot)
        away = np.hypot(rig.radius, rig.height).max()
    if pins := take.direction.pins:
        tracks = [*tracks, resample(np.array([*pins.values()])[:, :3], np.array([*pins]), np.arange(len(centres)))]
    points = np.concatenate([centres, *(eyes[:, None] for eyes in tracks)], axis=1)
    return Reach.around(points, girth + _ROAMING * max(away, RING_RADIUS))


def bulk_caster(take: Take, exact: RayCaster) -> RayCaster:
    """Embree, for large batches. Where it has no wheel, the exact caster does everything."""
    try:
        from .geometry.embree import EmbreeTree
    except ImportError:
        return exact
    return RayCaster(take.obstacles, EmbreeTree, take.fps)


def _trespass(fence: Fence, eyes: Floats) -> Floats:
    return _FORBIDDEN * length(fence.pushed_in(eyes, 0) - eyes)


def _rig(take: Take, shot: Shot) -> Rig:
    """For the widest of a zoom. Its ring only grows where the subject would no longer fit."""
    ring = [take.direction.keyed.get(name, getattr(shot, name)) for name in ("distance", "height")]
    lens = take.lens.widest()
    backing = take.lens.millimetres / max(lens.millimetres, RING_LENS) / _TIGHTEST
    if backing.max() > 1:
        ring = [values * backing.clip(1) for values in ring]
    keyed = [values[:, None] for values in np.broadcast_arrays(*ring)] if any(map(np.ndim, ring)) else ring
    return Rig.of(lens, *keyed)


def _open_stretches(take: Take) -> Iterator[Stretch]:
    """Those with frames to plan, each with a margin of the frames that stay."""
    free = take.direction.free
    for stretch in take.stretches():
        spans = [(0, None)] if free is None else runs(widened(free[stretch.frames], margin(take.fps)))
        yield from (stretch.part(slice(*span)) for span in spans)


def _plan_stretch(
    take: Take,
    stretch: Stretch,
    shot: Shot,
    around: Surroundings,
    proposer: Policy | Objective | None,
    kept: Floats,
    pins: Mapping[int, Floats],
) -> Work[Track]:
    if isinstance(proposer, Objective):
        solver = Solver(proposer, around.bulk, around.exact, np.random.default_rng(shot.seed))
        proposing, brief = tracking.propose(solver, stretch, shot.refine), profile_brief(solver, shot)
        proposal = yield from part(proposing, 0, 0.3 if shot.refine else 1)
    elif proposer:
        rig = _rig(take, shot)
        brief = chase_brief(rig, take.direction.keyed.get("side", [shot.side]), shot.smoothing)
        proposal = yield from part(flight.propose(around.exact, proposer, stretch, rig), 0, 0.3 if shot.refine else 1)
    else:
        original = take.direction.original
        assert original is not None
        proposal, brief = Track.of(original[stretch.frames]), repair_brief(original)
    if shot.refine:  # it smooths the proposal in its own way, knowing the future
        refining = partial(refine, stretch, proposal, brief, shot, around)
        return (yield from part(through_pins(refining, stretch, kept, pins), 0.3, 1))
    course = stretch.course if isinstance(proposer, Objective) else stretch.climb  # a lag would spoil the framing
    return trail(around.exact, proposal, stretch.times, LAG * shot.smoothing, course)
