"""From a take to a track: propose, smooth, refine."""

from collections.abc import Sequence

import numpy as np

from .chase import flight
from .chase.agent import RING_RADIUS, Rig
from .chase.lerp import LAG, trail
from .chase.policy import Policy
from .composition import tracking
from .composition.objective import Objective
from .composition.solver import THOROUGH, Solver
from .geometry.arrays import Floats, length
from .geometry.rays import RayCaster
from .geometry.reach import Reach
from .progress import Work, part
from .refine.chase_wish import chase_brief
from .refine.profile_wish import profile_brief
from .refine.search import refine
from .shot import Shot
from .take import Stretch, Take, Track

_ROAMING = 6.0  # times the wanted distance: as far as a camera strays, and then as far as the policy's rays feel
_USUAL_SIZE = 0.4  # of the frame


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


def reach(take: Take, shot: Shot, tracks: Sequence[Floats] = ()) -> Reach:
    """Where obstacles matter to a shot of these subjects. It takes in the `tracks` (n, 3), however far those are."""
    centres = np.stack([subject.centres for subject in take.subjects], axis=1)
    girth = max(length(subject.box[:, 0] - subject.centres).max() for subject in take.subjects)
    if shot.profile:
        sizes = [size for one in shot.profile.constraints for size in one.values.get("size", ())]
        spread = length(centres - centres[:, :1]).max()
        away = max(girth / min(sizes, default=_USUAL_SIZE), spread) / take.lens.half_size.min()
    else:
        rig = Rig.of(take.lens.typical(), shot.distance, shot.height)
        away = np.hypot(rig.radius, rig.height).max()
    points = np.concatenate([centres, *(eyes[:, None] for eyes in tracks)], axis=1)
    return Reach.around(points, girth + _ROAMING * max(away, RING_RADIUS))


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
    course = stretch.course if isinstance(proposer, Objective) else stretch.climb  # a lag would spoil the framing
    return trail(rays, proposal, stretch.times, LAG * shot.smoothing, course)
