"""The space in which the target's carrier stands still."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, blurred, dot, length, rotate, transform
from ...geometry.bounds import Bounds
from ...geometry.pose import rotations_of, yaw_matrices
from ...geometry.rays.caster import RayCaster
from ...geometry.track import between_cuts
from ...goals.goal import SWAY, TURNING
from ...scene.carrier import Carrier
from ...scene.excerpt import Excerpt
from ...shot.intent import Intent
from ...shot.mounts import ON_THE_GROUND
from .boarding import Leg, legs_of, steps_of

_STILL = 1e-4  # metres a frame
_STEPPING_ON = 0.25  # seconds over which the camera takes up a carrier's motion
_RIGID = 0.05  # metres that a target may move about its own root, and yet be all one piece with it
_UPRIGHT = np.cos(np.radians(45))  # a target that tips further, as a ball does, cannot carry a camera


class Ride(NamedTuple):
    """The names of some carriers, and the matrices (n, 4, 4) that lead from their space to the excerpt's."""

    names: tuple[str, ...]
    space: Floats

    def steps(self, places: Floats) -> Floats:
        """How far (n - 1, 3) it takes each of the places (n, 3) by the next frame."""
        return steps_of(Carrier("", self.space), places[:-1], np.arange(len(places) - 1))


def ride_of(excerpt: Excerpt, intent: Intent, rays: RayCaster) -> Ride | None:
    """What the camera rides on, if anything. An attached camera with no other carrier is on the target itself."""
    if intent.carriers is None or len(excerpt.times) < 2:
        return None
    centres = excerpt.target.centres
    legs = legs_of(excerpt, intent.carriers, rays, intent.mount in ON_THE_GROUND)
    legs = [leg for leg in legs if (_is_moving(leg.carrier, centres) & leg.aboard[1:]).any()]
    if not legs:
        return _on_the_target(excerpt, intent.carriers.own) if intent.mount == "attached" else None
    names = tuple(dict.fromkeys(leg.carrier.name for leg in legs))
    first = legs[0]
    is_aboard_throughout = len(legs) == 1 and (first.aboard[1:] | ~_is_moving(first.carrier, centres)).all()
    if is_aboard_throughout or intent.mount == "attached":
        return Ride(names[:1], _fixed_to(first.carrier))
    return Ride(names, _on_and_off(legs, centres, excerpt.fps))


def bounds_aboard(bounds: Bounds, ride: Ride, excerpt: Excerpt) -> Bounds | None:
    """Limits on height and speed in a ride's space that keep those in the world, or None where the ride breaks them."""
    centres = excerpt.target.centres
    rises = centres[:, 2] - transform(np.linalg.inv(ride.space), centres)[:, 2]
    steps = length(ride.steps(centres))
    steps[[join - 1 for join in excerpt.joins]] = 0
    stride = bounds.stride - steps.max()
    has_heights = np.isfinite([bounds.lowest, bounds.highest]).any()
    if stride <= 0 or (has_heights and np.ptp(rises) > min(1.0, bounds.highest - bounds.lowest)):
        return None
    return Bounds(
        bounds.keep_out, bounds.stay_inside, bounds.lowest - rises.min(), bounds.highest - rises.max(), stride
    )


def _is_moving(carrier: Carrier, centres: Floats) -> Floats:
    """Whether (n - 1,) a carrier moves or turns, from each frame to the next."""
    frames = np.arange(len(centres) - 1)
    return np.any([length(steps_of(carrier, centres[:-1] + aside, frames)) > _STILL for aside in (0, 1)], axis=0)


def _fixed_to(carrier: Carrier) -> Floats:
    """A space that turns and tilts with a carrier. It is level when that is in its usual attitude."""
    rigid = carrier.matrices.astype(float)
    rigid[:, :3, :3] = rotations_of(rigid)
    ups = rigid[:, 2, :3]  # in the carrier's own axes
    usual = int(dot(ups, np.median(ups, axis=0)).argmax())
    return rigid @ np.linalg.inv(rigid[usual])


def _on_and_off(legs: Sequence[Leg], centres: Floats, fps: float) -> Floats:
    """A level space that goes with each carrier while the target is aboard, and stays where that leaves it."""
    frames = np.arange(len(centres) - 1)
    steps = np.zeros((len(frames), 3))
    turns = np.zeros(len(frames))
    unclaimed = np.ones(len(frames))
    for carrier, aboard in legs:
        shares = np.minimum(blurred(aboard[1:].astype(float), _STEPPING_ON * fps).clip(0, 1), unclaimed)
        unclaimed -= shares
        rotations = rotations_of(carrier.matrices)
        turning = rotations[1:] @ rotations[:-1].swapaxes(1, 2)
        steps += shares[:, None] * steps_of(carrier, centres[:-1], frames)
        turns += shares * np.arctan2(turning[:, 1, 0], turning[:, 0, 0])
    yaws = np.append(0, turns).cumsum()
    own_steps = rotate(yaw_matrices(-yaws[1:]), np.diff(centres, axis=0) - steps)
    own_places = np.vstack([centres[:1], own_steps]).cumsum(axis=0)
    return _level_space(yaws, centres - rotate(yaw_matrices(yaws), own_places))


def _on_the_target(excerpt: Excerpt, root: Carrier | None) -> Ride:
    """A vehicle carries the camera rigidly. Anything else carries it along its course, without its footsteps."""
    target = excerpt.target
    if root:
        space = _fixed_to(root)
        own_places = transform(np.linalg.inv(space), target.centres)
        if length(own_places - own_places[0]).max() < _RIGID and space[:, 2, 2].min() > _UPRIGHT:
            return Ride((target.name,), space)
    stretches = between_cuts(excerpt.cuts, len(excerpt.times))
    course = np.concatenate([blurred(target.centres[frames], SWAY * excerpt.fps) for frames in stretches])
    headings = np.concatenate([blurred(target.heading[frames], TURNING * excerpt.fps) for frames in stretches])
    return Ride((target.name,), _level_space(headings, course))


def _level_space(yaws: Floats, origins: Floats) -> Floats:
    space = np.tile(np.eye(4), (len(yaws), 1, 1))
    space[:, :3, :3] = yaw_matrices(yaws)
    space[:, :3, 3] = origins
    return space
