"""From an excerpt to a track: propose, smooth, refine."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from ..audit.judge import Audit
from ..audit.violations import BREACHES
from ..geometry.arrays import Bools, Floats, length, runs, widened
from ..geometry.bounds import Fence, fence_of
from ..geometry.rays.caster import RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.track import Track
from ..goals.chase import flight
from ..goals.chase.goal import chase_brief
from ..goals.chase.lerp import LAG, trail
from ..goals.chase.policy import Policy
from ..goals.chase.ring import policy_scale
from ..goals.composition import tracking
from ..goals.composition.goal import profile_brief
from ..goals.composition.objective import Objective
from ..goals.composition.solver import THOROUGH, Solver
from ..goals.repair import in_picture, repair_brief
from ..scene.excerpt import Excerpt
from ..scene.stretch import Stretch
from ..shot.intent import Intent
from ..support.progress import Work, part
from .pins import through_pins, usable_pins
from .search.search import Surroundings, refine

RUN_UP = 2.0  # seconds that may change on either side of a fault, for a calm way round it
_MARGIN, _LEAST_MARGIN = 0.25, 3  # seconds, and frames
_FORBIDDEN = 1000.0  # the shortfall of a place that is a metre out of bounds


def plan(
    excerpt: Excerpt, intent: Intent, rays: RayCaster, bulk: RayCaster, proposer: Policy | Objective | None
) -> Work[Track]:
    """`rays` gives exact clearances, `bulk` is quick, and the excerpt is unburied. A repair has no proposer."""
    around = Surroundings(bulk, rays, fence_of(intent.bounds, rays))
    intent = replace(intent, refine=True) if intent.needs_refine else intent
    poses = np.full((len(excerpt.times), 6), np.nan) if intent.existing is None else intent.existing.copy()
    if intent.free is not None:
        poses[intent.free] = np.nan
    stretches, pins, done = list(_open_stretches(excerpt, intent)), usable_pins(excerpt, intent, poses, around), 0.0
    for stretch in stretches:
        start, done = done, done + len(stretch.times) / sum(len(one.times) for one in stretches)
        planning = _plan_stretch(excerpt, stretch, intent, around, proposer, poses[stretch.frames], pins)
        poses[stretch.frames] = (yield from part(planning, start, done)).poses
    return Track.of(poses, excerpt.cuts)


def frame(intent: Intent, rays: RayCaster, bulk: RayCaster, objective: Objective) -> Track:
    """The best pose for an excerpt of one frame."""
    solver, fence = Solver(objective, bulk, rays, np.random.default_rng(intent.seed)), fence_of(intent.bounds, rays)
    if fence:
        seeds = fence.pushed_in(objective.ideal[:1], 0)
        eyes = fence.pushed_in(solver.solve(0, THOROUGH, seeds, lambda eyes: _trespass(fence, eyes))[None], 0)
    else:
        eyes = solver.solve(0, THOROUGH)[None]
    return Track(eyes, objective.aims(bulk, eyes, np.zeros(1, int)))


def to_repair(excerpt: Excerpt, intent: Intent, poses: Floats, audit: Audit) -> Bools:
    """The frames that a repair may change: those that are blocked, collide or disobey, and some on either side."""
    findings, minded = audit.findings, in_picture(excerpt.whole(intent.lens), poses)
    blocked = np.hstack([findings.before_corners, findings.before_body[:, :2]]) != MISS
    faulty = (blocked & minded).any(axis=1) | (findings.mostly_hidden & minded[:, -1]) | findings.in_contact
    for problem in audit.report.problems:
        if problem.kind in BREACHES:
            faulty[problem.first - excerpt.first_frame : problem.last - excerpt.first_frame + 1] = True
    return widened(faulty, round(RUN_UP * excerpt.fps))


def margin(fps: float) -> int:
    """How many of the frames that stay, on either side of those that are planned, set the velocity there."""
    return max(round(_MARGIN * fps), _LEAST_MARGIN)


def _trespass(fence: Fence, eyes: Floats) -> Floats:
    return _FORBIDDEN * length(fence.pushed_in(eyes, 0) - eyes)


def _open_stretches(excerpt: Excerpt, intent: Intent) -> Iterator[Stretch]:
    """Those with frames to plan, each with a margin of the frames that stay."""
    free = intent.free
    for stretch in excerpt.stretches(intent.lens):
        spans = [(0, None)] if free is None else runs(widened(free[stretch.frames], margin(excerpt.fps)))
        yield from (stretch.part(slice(*span)) for span in spans)


def _plan_stretch(
    excerpt: Excerpt,
    stretch: Stretch,
    intent: Intent,
    around: Surroundings,
    proposer: Policy | Objective | None,
    kept: Floats,
    pins: Mapping[int, Floats],
) -> Work[Track]:
    if isinstance(proposer, Objective):
        solver = Solver(proposer, around.bulk, around.exact, np.random.default_rng(intent.seed))
        proposing, brief = tracking.propose(solver, stretch, intent.refine), profile_brief(solver, intent)
        proposal = yield from part(proposing, 0, 0.3 if intent.refine else 1)
    elif proposer:
        scaling = policy_scale(intent)
        brief = chase_brief(scaling, intent.side, intent.smoothing)
        proposal = yield from part(
            flight.propose(around.exact, proposer, stretch, scaling), 0, 0.3 if intent.refine else 1
        )
    else:
        original = intent.original
        assert original is not None
        proposal, brief = Track.of(original[stretch.frames]), repair_brief(original)
    if intent.refine:  # it smooths the proposal in its own way, knowing the future
        refining = partial(refine, stretch, proposal, brief, intent, around)
        return (yield from part(through_pins(refining, stretch, kept, pins), 0.3, 1))
    course = stretch.course if isinstance(proposer, Objective) else stretch.climb  # a lag would spoil the framing
    return trail(around.exact, proposal, stretch.times, LAG * intent.smoothing, course)
