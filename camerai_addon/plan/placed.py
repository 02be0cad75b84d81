"""A composed shot whose mount has been set up already. The camera is only aimed, for as long as that still serves."""

import numpy as np

from ..geometry.arrays import UP, Floats, knots_for
from ..geometry.rays.caster import Casters
from ..geometry.rays.tree import MISS
from ..geometry.track import Track
from ..goals.composition.aim import aim_to_profile
from ..goals.composition.objective import Objective
from ..scene.excerpt import CLEARANCE, Excerpt
from ..shot.intent import Intent
from .planned import Planned
from .refine import TALLEST

_WORSE = 0.5  # by which a placement's cost may rise before the mount is set up anew


def still_serves(objective: Objective, intent: Intent, casters: Casters) -> bool:
    assert intent.placement
    if np.isinf(intent.placement.cost):  # it has only just been chosen
        return True
    return cost_of_placement(objective, intent, casters) <= intent.placement.cost + _WORSE


def cost_of_placement(objective: Objective, intent: Intent, casters: Casters) -> float:
    """How far the shot is from its profile on the whole, and 1 more for each frame in which the camera touches."""
    assert intent.placement
    excerpt = objective.excerpt
    eyes = intent.placement.eyes(excerpt, intent.ramp)
    frames = knots_for(len(eyes), excerpt.fps / 2)
    flaws = objective.flaws(casters.bulk, objective.cameras(eyes[frames], frames), frames)
    touches = casters.bulk.clearance(eyes, CLEARANCE, excerpt.times).face != MISS
    return float(flaws.mean() + touches.sum())


def plan_as_placed(objective: Objective, intent: Intent, casters: Casters) -> Planned:
    assert intent.placement
    excerpt = objective.excerpt
    eyes = intent.placement.eyes(excerpt, intent.ramp)
    aims = []
    for stretch in excerpt.stretches(intent.lens):
        never_rests = np.zeros(len(stretch.frames))
        aims.append(
            aim_to_profile(objective, casters.bulk, intent.smoothing, stretch, eyes[stretch.frames], never_rests)
        )
    planned = Planned.of(Track(eyes, np.concatenate(aims), excerpt.cuts))
    planned.mounts[:] = intent.mount
    if not intent.placement.travels:
        planned.marks[:] = _marks(intent.placement.places(excerpt), intent.mount, excerpt, casters)
    return planned


def _marks(places: Floats, mount: str, excerpt: Excerpt, casters: Casters) -> Floats:
    """The ends (2, 3) of a dolly's track, or of what stands under a tripod's head or a crane's pivot."""
    if mount == "dolly":
        return places[[0, -1]]
    legs = casters.bulk.cast(places[-1], -UP, TALLEST, excerpt.times[0], past=excerpt.target.number[0]).distance
    return np.array([places[-1], places[-1] - UP * legs])
