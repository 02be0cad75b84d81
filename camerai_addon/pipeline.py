"""From a take to a track: propose, smooth, refine."""

from .chase.agent import Rig
from .chase.flight import propose
from .chase.lerp import LAG, trail
from .chase.policy import Policy
from .geometry.rays import RayCaster
from .progress import Work, part
from .shot import Shot
from .take import Stretch, Take, Track


def plan(take: Take, shot: Shot, rays: RayCaster, policy: Policy) -> Work[Track]:
    """`rays` gives exact clearances, and the take's target is unburied."""
    bulk, tracks, done = bulk_caster(take, rays) if shot.refine else rays, [], 0.0
    for stretch in take.stretches():
        start, done = done, done + len(stretch.times) / len(take.times)
        tracks.append((yield from part(_plan_stretch(stretch, shot, rays, bulk, policy), start, done)))
    return Track.spliced(tracks)


def bulk_caster(take: Take, exact: RayCaster) -> RayCaster:
    """Embree, for the search's large batches. Where it has no wheel, the exact caster does everything."""
    try:
        from .geometry.embree import EmbreeTree
    except ImportError:
        return exact
    return RayCaster(take.obstacles, EmbreeTree, take.fps)


def _plan_stretch(stretch: Stretch, shot: Shot, rays: RayCaster, bulk: RayCaster, policy: Policy) -> Work[Track]:
    rig = Rig.of(stretch.lens.typical(), shot.distance, shot.height)
    proposal = yield from part(propose(rays, policy, stretch, rig), 0, 0.3 if shot.refine else 1)
    if shot.refine:  # it smooths the proposal in its own way, knowing the future
        from .refine.search import refine

        return (yield from part(refine(stretch, proposal, rig, shot, bulk, rays), 0.3, 1))
    return trail(rays, proposal, stretch.times, LAG * shot.smoothing)
