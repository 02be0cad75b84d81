"""From a take to a track: propose, smooth, refine."""

import numpy as np

from .chase import flight
from .chase.agent import Rig
from .chase.lerp import LAG, trail
from .chase.policy import Policy
from .composition import tracking
from .composition.objective import Objective
from .composition.solver import THOROUGH, Solver
from .geometry.rays import RayCaster
from .progress import Work, part
from .refine.chase_wish import chase_brief
from .refine.profile_wish import profile_brief
from .refine.search import refine
from .shot import Shot
from .take import Stretch, Take, Track


def plan(take: Take, shot: Shot, rays: RayCaster, bulk: RayCaster, proposer: Policy | Objective) -> Work[Track]:
    """`rays` gives exact clearances, `bulk` is quick, and the take is unburied."""
    tracks, done = [], 0.0
    for stretch in take.stretches():
        start, done = done, done + len(stretch.times) / len(take.times)
        tracks.append((yield from part(_plan_stretch(stretch, shot, rays, bulk, proposer), start, done)))
    return Track.spliced(tracks)


def frame(shot: Shot, rays: RayCaster, bulk: RayCaster, objective: Objective) -> Track:
    """The best pose for a take of one frame."""
    eyes = Solver(objective, bulk, rays, np.random.default_rng(shot.seed)).solve(0, THOROUGH)[None]
    return Track(eyes, objective.aims(bulk, eyes, np.zeros(1, int)))


def bulk_caster(take: Take, exact: RayCaster) -> RayCaster:
    """Embree, for large batches. Where it has no wheel, the exact caster does everything."""
    try:
        from .geometry.embree import EmbreeTree
    except ImportError:
        return exact
    return RayCaster(take.obstacles, EmbreeTree, take.fps)


def _plan_stretch(
    stretch: Stretch, shot: Shot, rays: RayCaster, bulk: RayCaster, proposer: Policy | Objective
) -> Work[Track]:
    if isinstance(proposer, Objective):
        solver = Solver(proposer, bulk, rays, np.random.default_rng(shot.seed))
        proposing, brief = tracking.propose(solver, stretch, shot.refine), profile_brief(solver, shot)
    else:
        rig = Rig.of(stretch.lens.typical(), shot.distance, shot.height)
        proposing, brief = flight.propose(rays, proposer, stretch, rig), chase_brief(rig, shot)
    proposal = yield from part(proposing, 0, 0.3 if shot.refine else 1)
    if shot.refine:  # it smooths the proposal in its own way, knowing the future
        return (yield from part(refine(stretch, proposal, brief, shot, bulk, rays), 0.3, 1))
    course = stretch.course if isinstance(proposer, Objective) else None  # to lag behind it would spoil the framing
    return trail(rays, proposal, stretch.times, LAG * shot.smoothing, course)
