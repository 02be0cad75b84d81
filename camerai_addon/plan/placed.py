"""A composed shot whose mount has been set up already. The camera is only aimed, for as long as that still serves."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import UP, Floats, Ints, knots_for
from ..geometry.lens import CameraStates
from ..geometry.pose import aim_along, axes_of, whole_turns
from ..geometry.rays.caster import Casters
from ..geometry.rays.tree import MISS
from ..geometry.track import Track, between_cuts
from ..goals.composition.aim import aim_to_profile
from ..goals.composition.objective import Objective
from ..picture.sets import awaited
from ..scene.excerpt import CLEARANCE, Excerpt
from ..scene.frame_runs import nearest_among
from ..shot.intent import Intent
from ..shot.shot import Shot
from .planned import Planned
from .refine import TALLEST

_HARDLY_BETTER = 0.02  # by which the cost of new aims must be less, or the old ones stay
_WORSE = 0.5  # by which a placement's cost may rise before the mount is set up anew


def still_serves(objective: Objective, intent: Intent, casters: Casters) -> bool:
    assert intent.placement
    if not intent.placement.sights:  # it has only just been chosen
        return True
    return cost_of_placement(objective, intent, casters) <= intent.placement.cost + _WORSE


def cost_of_placement(objective: Objective, intent: Intent, casters: Casters) -> float:
    """How far the shot is from its profile on the whole, and 1 more for each frame in which the camera touches."""
    assert intent.placement
    excerpt = objective.excerpt
    eyes = intent.placement.eyes(excerpt, intent.ramp)
    frames = _aimed_for(objective, eyes, casters)[knots_for(len(eyes), excerpt.fps / 2)]
    flaws = objective.flaws(casters.bulk, objective.cameras(eyes[frames], frames), frames)
    touches = casters.bulk.clearance(eyes, CLEARANCE, excerpt.times).face != MISS
    return float(flaws.mean() + touches.sum())


def plan_as_placed(objective: Objective, intent: Intent, casters: Casters) -> Planned:
    assert intent.placement
    excerpt = objective.excerpt
    eyes = intent.placement.eyes(excerpt, intent.ramp)
    aims = np.empty((len(eyes), 2))
    aimed_for = _aimed_for(objective, eyes, casters)
    for stretch in excerpt.stretches(intent.lens):
        frames = stretch.frames
        held = replace(stretch, frames=aimed_for[frames], target=excerpt.target[aimed_for[frames]])
        aims[frames] = aim_to_profile(objective, casters.bulk, intent.smoothing, held, eyes[frames], 0.0 * frames)
    is_as_directed = intent.smoothing == Shot.smoothing and not (intent.screen_x.any() or intent.screen_y.any())
    if intent.placement.sights and is_as_directed:
        aims = _as_they_were(aims, intent.placement.aims(excerpt), eyes, objective)
    # The keys must not differ by a turn from one excerpt's space to another's.
    aims[:, 0] -= whole_turns(aims[0, 0] + aim_along(excerpt.to_world[:3, 0])[0])
    planned = Planned.of(Track(eyes, aims, excerpt.cuts))
    planned.mounts[:] = intent.mount
    if not intent.placement.travels:
        planned.marks[:] = _marks(intent.placement.places(excerpt), intent.mount, excerpt, casters)
    return planned


def _aimed_for(objective: Objective, eyes: Floats, casters: Casters) -> Ints:
    """The frame (n,) that each is aimed for. While the target is in the wings, that is its entrance or its exit."""
    excerpt = objective.excerpt
    is_on = ~awaited(excerpt, eyes, excerpt.cuts, casters.bulk)
    return nearest_among(np.flatnonzero(is_on), range(len(eyes)))


def _as_they_were(aims: Floats, earlier: Floats, eyes: Floats, objective: Objective) -> Floats:
    """The earlier aims (n, 2), between any two cuts where the new ones are hardly better.

    A face is measured on the pose at a bake's first frame, so it is a few millimetres off from one range to another.
    """
    frames = np.arange(len(eyes))
    new, old = (
        objective.shortfall(CameraStates(eyes, objective.lens, axes_of(one)), frames)[0] for one in (aims, earlier)
    )
    gains = np.log1p(old) - np.log1p(new)
    runs = between_cuts(objective.excerpt.cuts, len(aims))
    return np.concatenate([earlier[run] if gains[run].mean() < _HARDLY_BETTER else aims[run] for run in runs])


def _marks(places: Floats, mount: str, excerpt: Excerpt, casters: Casters) -> Floats:
    """The ends (2, 3) of a dolly's rails, or of what stands under a tripod's head or a crane's pivot."""
    if mount == "dolly":
        return places[[0, -1]]
    rays = casters.bulk.stopped_by_glass()
    legs = rays.cast(places[-1], -UP, TALLEST, excerpt.times[0], past=excerpt.target.number[0]).distance
    return np.array([places[-1], places[-1] - UP * legs])
