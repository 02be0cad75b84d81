"""The order of planning: board any carrier, plan each stretch on its mount, come back to the world, and shake.

A mount that was set up before stays where it is, if it still serves.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, transform
from ..geometry.bounds import Bounds
from ..geometry.rays.caster import Casters
from ..geometry.track import Track
from ..goals.composition.proposer import Composition
from ..goals.goal import Proposer
from ..keys.shake import shake_of, speeds_of, steadied
from ..scene.excerpt import Excerpt
from ..shot.intent import Intent
from ..support.progress import Work
from .placed import plan_as_placed, still_serves
from .planned import Planned
from .riding import Ride, aboard, bounds_aboard, poses_in, ride_of
from .stretches import plan_stretches

ProposerFor = Callable[[Excerpt, Intent, Casters], Proposer]


def plan(excerpt: Excerpt, intent: Intent, casters: Casters, proposer_for: ProposerFor) -> Work[Planned]:
    """The camera's pose at each frame of the excerpt. Frames that the intent does not free keep the poses they have."""
    composition = proposer_for(excerpt, intent, casters) if intent.placement else None
    if isinstance(composition, Composition) and still_serves(composition.objective, intent, casters):
        planned = plan_as_placed(composition.objective, intent, casters)
        return _shaken(planned, speeds_of(planned.track.eyes, excerpt.cuts, excerpt.fps), excerpt, intent, casters)

    ride, bounds, notes = _ride_in_bounds(excerpt, intent, casters)
    if intent.placement:
        notes.append("The place that the director chose no longer serves, so the camera has found another.")
    shot = aboard(ride.space, excerpt, intent, casters, bounds) if ride else (excerpt, intent, casters)
    planned = yield from plan_stretches(*shot, proposer_for(*shot))
    speeds = speeds_of(planned.track.eyes, planned.track.cuts, excerpt.fps)
    if ride:
        planned = _in_the_world(planned, ride, excerpt, intent)
    return _shaken(replace(planned, notes=notes), speeds, excerpt, intent, casters)


def _ride_in_bounds(excerpt: Excerpt, intent: Intent, casters: Casters) -> tuple[Ride | None, Bounds, list[str]]:
    """Any ride, the bounds aboard it, and a note where the two do not go together."""
    ride = ride_of(excerpt, intent, casters.bulk)
    if not ride:
        named = intent.carriers and intent.carriers.named
        notes = [f"The carrier {named.name} does not move while the subject is aboard."] if named else []
        return None, intent.bounds, notes
    bounds = bounds_aboard(intent.bounds, ride, excerpt)
    if bounds is not None:
        return ride, bounds, []
    conflict = "The carrier goes beyond the limits on height or speed"
    if intent.mount == "attached":
        volumes = Bounds(intent.bounds.keep_out, intent.bounds.stay_inside)
        return ride, volumes, [f"{conflict}, so a camera that is attached to it cannot keep to them."]
    return None, intent.bounds, [f"{conflict}, so the camera does not ride along."]


def _in_the_world(planned: Planned, ride: Ride, excerpt: Excerpt, intent: Intent) -> Planned:
    mounts = planned.mounts
    if intent.mount in ("auto", "attached"):
        mounts = np.where(np.isin(mounts, ("locked", "tripod")), "attached", mounts)
    track = Track.of(poses_in(ride.space, planned.track.poses), excerpt.cuts)
    marks = transform(ride.space[:, None], planned.marks)
    return replace(planned, track=track, mounts=mounts, marks=marks, carriers=ride.names)


def _shaken(planned: Planned, speeds: Floats, excerpt: Excerpt, intent: Intent, casters: Casters) -> Planned:
    """The plan with the shake that the intent asks for, by an operator who goes at some speeds (n,)."""
    if not intent.shake.any() and (intent.existing_shake is None or not intent.existing_shake.any()):
        return planned
    track = planned.track
    seconds = np.array(excerpt.frames) / excerpt.fps
    shake = shake_of(track, speeds, intent.shake, intent.lens, seconds, intent.seed)
    shake = steadied(shake, track, excerpt, intent, casters.exact)
    return replace(planned, track=Track.of(track.poses + shake, track.cuts), shake=shake)
