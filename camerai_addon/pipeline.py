"""From a take to a track: propose, smooth, refine."""

from .chase.agent import Rig
from .chase.flight import propose
from .chase.lerp import LAG, trail
from .chase.policy import Policy
from .geometry.rays import RayCaster
from .progress import Work, part
from .shot import Shot
from .take import Take, Track


def plan(take: Take, shot: Shot, rays: RayCaster, policy: Policy) -> Work[Track]:
    """`rays` gives exact clearances, and the take's target is unburied."""
    tracks = []
    for stretch in take.stretches():
        rig = Rig.of(stretch.lens.typical(), shot.distance, shot.height)
        proposal = yield from part(propose(rays, policy, stretch, rig), 0, 1)
        tracks.append(trail(rays, proposal, stretch.times, LAG * shot.smoothing))
    return Track.spliced(tracks)
