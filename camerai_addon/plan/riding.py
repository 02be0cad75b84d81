"""Plans a shot in the space of the train, car or lift that its subject is in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import UP, Bools, Floats, Ints, blurred, dot, knots_for, length, rotate, transform, widened
from ..geometry.bounds import Bounds
from ..geometry.obstacles import NOBODY, Obstacle
from ..geometry.pose import aim_along, angles_of, around, banked_axes, rotations_of, yaw_matrices
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.track import ANGLES, EYES, blurred_between
from ..goals.goal import SWAY, TURNING
from ..picture.rooms import ceilings
from ..scene.carrier import Carrier, Carriers
from ..scene.excerpt import PERSON, Excerpt
from ..scene.subject import Subject
from ..shot.intent import Intent
from ..shot.mounts import ON_THE_GROUND

_STILL = 1e-4  # metres a frame
_STEPPING_ON = 0.25  # seconds over which the camera takes up a carrier's motion
_RIGID = 0.05  # metres that a target may move about its own root, and yet be all one piece with it
_UPRIGHT = np.cos(np.radians(45))  # a target that tips further, as a ball does, cannot carry a camera

_INTERVAL = 0.25  # seconds between two looks round
_LOOKS = np.vstack([-UP, UP, around(0.3 + np.arange(8) * np.pi / 4, 1.0, 0.0)])  # the floor first
_REACH = np.array([2.5, *[6.0] * 9])  # metres
_WALLED = 4  # of the other looks, which meet the carrier that the floor belongs to
_SLIPPING = 0.02  # metres a frame that two parts of one carrier may differ by
_ROOMY = 2 * PERSON  # the length of a parent that a crew could ride on, as they could not on a horse
_STANDING = 1.3  # height over length, from which a parent may be a person
_HELD = 0.25  # of that height, from which on a target may be in the person's hand


class Ride(NamedTuple):
    """The names of some carriers, and the matrices (n, 4, 4) that lead from their space to the excerpt's."""

    names: tuple[str, ...]
    space: Floats

    def steps(self, places: Floats) -> Floats:
        """How far (n - 1, 3) it takes each of the places (n, 3) by the next frame."""
        return _steps_of(Carrier("", self.space), places[:-1], np.arange(len(places) - 1))


class Leg(NamedTuple):
    """A carrier, and the frames (n,) at which the target is aboard."""

    carrier: Carrier
    aboard: Bools


def ride_of(excerpt: Excerpt, intent: Intent, rays: RayCaster) -> Ride | None:
    """What the camera rides on, if anything. An attached camera with no other carrier is on the target itself."""
    if intent.carriers is None or len(excerpt.times) < 2:
        return None
    centres = excerpt.target.centres
    legs = _legs_of(excerpt, intent.carriers, rays, intent.mount in ON_THE_GROUND)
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


def aboard(
    space: Floats, excerpt: Excerpt, intent: Intent, casters: Casters, bounds: Bounds
) -> tuple[Excerpt, Intent, Casters]:
    """The shot in a space whose matrices (n, 4, 4) lead to the excerpt's. The limits of `bounds` are already in it.

    The obstacles stay where they are, since the casters take each query to them.
    """
    back = np.linalg.inv(space)
    # Casters and volumes go by time, so each frame in a gap takes the matrix of the next one that there is.
    by_time = np.searchsorted(excerpt.elapsed, np.arange(excerpt.elapsed[-1] + 1))
    casters = Casters(casters.exact.asked_in(space[by_time]), casters.bulk.asked_in(space[by_time]))
    excerpt = replace(excerpt, subjects=[_subject_in(back, subject) for subject in excerpt.subjects])
    excerpt = replace(excerpt, ceiling=ceilings(excerpt, casters.bulk))

    def volume_in(volume: Obstacle) -> Obstacle:
        return replace(volume, matrices=back[by_time] @ volume.matrices[: len(by_time)])

    keep_out = tuple(map(volume_in, bounds.keep_out))
    stay_inside = tuple(map(volume_in, bounds.stay_inside))
    intent = replace(
        intent,
        pins={frame: poses_in(back[frame, None], pose[None])[0] for frame, pose in intent.pins.items()},
        bounds=replace(bounds, keep_out=keep_out, stay_inside=stay_inside),
        existing=None if intent.existing is None else poses_in(back, intent.existing),
        rails=intent.rails and replace(intent.rails, points=transform(back[0], intent.rails.points)),
    )
    return excerpt, intent, casters


def poses_in(matrices: Floats, poses: Floats) -> Floats:
    """Poses (n, 6), each through its own matrix (n, 4, 4)."""
    axes = rotate(matrices[:, None], banked_axes(poses[:, ANGLES]))
    return np.hstack([transform(matrices, poses[:, EYES]), angles_of(axes)])


def _subject_in(matrices: Floats, subject: Subject) -> Subject:
    each = matrices[:, None]
    face = subject.known_face
    if face:
        eyes = transform(matrices, face.eyes)
        face = replace(face, eyes=eyes, axes=rotate(each, face.axes), gaze=rotate(matrices, face.gaze))
    return replace(
        subject,
        box=transform(each, subject.box),
        corners=transform(each, subject.corners),
        spots=transform(each[:, None].astype(np.float32), subject.spots),
        heading=np.unwrap(aim_along(rotate(matrices, around(subject.heading, 1.0, 0.0)))[:, 0]),
        parts={name: _subject_in(matrices, part) for name, part in subject.parts.items()},
        known_face=face,
    )


def _steps_of(carrier: Carrier, places: Floats, frames: Ints) -> Floats:
    """How far (m, 3) a carrier takes each of some places (m, 3), from its frame (m,) to the next."""
    return transform(carrier.matrices[frames + 1] @ np.linalg.pinv(carrier.matrices[frames]), places) - places


def _is_moving(carrier: Carrier, centres: Floats) -> Floats:
    """Whether (n - 1,) a carrier moves or turns, from each frame to the next."""
    frames = np.arange(len(centres) - 1)
    return np.any([length(_steps_of(carrier, centres[:-1] + aside, frames)) > _STILL for aside in (0, 1)], axis=0)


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
        steps += shares[:, None] * _steps_of(carrier, centres[:-1], frames)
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
    course = blurred_between(excerpt.cuts, target.centres, SWAY * excerpt.fps)
    headings = blurred_between(excerpt.cuts, target.heading, TURNING * excerpt.fps)
    return Ride((target.name,), _level_space(headings, course))


def _level_space(yaws: Floats, origins: Floats) -> Floats:
    space = np.tile(np.eye(4), (len(yaws), 1, 1))
    space[:, :3, :3] = yaw_matrices(yaws)
    space[:, :3, 3] = origins
    return space


def _legs_of(excerpt: Excerpt, carriers: Carriers, rays: RayCaster, is_grounded: bool) -> list[Leg]:
    """The carrier that was named, else a roomy parent, else each moving room that the target stands in.

    A mount that `is_grounded` stays on the ground while it could see the target from there, as on an open parent.
    """
    always = np.ones(len(excerpt.times), bool)
    if carriers.named:
        stood_on = _stood_in(excerpt, rays, 0)
        aboard = [leg.aboard for leg in stood_on if _go_together(leg.carrier, carriers.named, excerpt)]
        return [Leg(carriers.named, np.any(aboard, axis=0) if aboard else always)]
    parent = None if is_grounded else carriers.parent
    is_moving = parent and parent.name not in carriers.holders and np.ptp(parent.matrices, axis=0).any()
    if parent and is_moving and _has_room(parent, excerpt):
        return [Leg(parent, always)]
    return [leg for leg in _stood_in(excerpt, rays, _WALLED) if leg.carrier.name not in carriers.holders]


def _stood_in(excerpt: Excerpt, rays: RayCaster, walls: int) -> list[Leg]:
    """Each moving floor under the target, for as long as so many of the looks round it meet what goes with that."""
    if not any(map(_may_carry, excerpt.obstacles)):
        return []
    count = len(excerpt.times)
    spacing = _INTERVAL * excerpt.fps
    knots = knots_for(count, spacing)
    target = excerpt.target
    times = excerpt.times[knots, None]
    faces = rays.stopped_by_glass().cast(target.centres[knots, None], _LOOKS, _REACH, times, target.number[0]).face
    met = {face: rays.obstacle_of(face) for face in np.unique(faces[faces != MISS]).tolist()}
    movers = {face: _carrier_of(one, excerpt) for face, one in met.items() if _may_carry(one)}

    legs = []
    floors = [face for face in dict.fromkeys(faces[:, 0].tolist()) if face in movers]
    while floors:
        floor = movers[floors[0]]
        parts = [face for face in movers if _go_together(movers[face], floor, excerpt)]
        floors = [face for face in floors[1:] if face not in parts]
        is_its = np.isin(faces, parts)
        aboard = np.zeros(count, bool)
        aboard[knots] = is_its[:, 0] & (is_its[:, 1:].sum(axis=1) >= walls)
        if aboard.any():
            legs.append(Leg(floor, widened(aboard, round(spacing))))
    return legs


def _carrier_of(obstacle: Obstacle, excerpt: Excerpt) -> Carrier:
    """An obstacle has a matrix for the frames in an excerpt's gaps too."""
    carrier = Carrier(obstacle.name, obstacle.matrices)
    return carrier if excerpt.kept is None else carrier.only(excerpt.kept)


def _may_carry(obstacle: Obstacle) -> bool:
    return len(obstacle.matrices) > 1 and obstacle.subject == NOBODY


def _go_together(first: Carrier, second: Carrier, excerpt: Excerpt) -> bool:
    """Whether both would move the target alike, at every frame."""
    frames = knots_for(len(excerpt.times) - 1, _INTERVAL * excerpt.fps)
    centres = excerpt.target.centres[frames]
    return bool(length(_steps_of(first, centres, frames) - _steps_of(second, centres, frames)).max() < _SLIPPING)


def _has_room(carrier: Carrier, excerpt: Excerpt) -> bool:
    """Whether a crew could ride on all that goes with a carrier and is near the target, at the first frame.

    What stands upright, with the target well above its foot, is someone who holds that.
    """
    boxes = []
    for obstacle in filter(_may_carry, excerpt.obstacles):
        low, high = (corners[excerpt.elapsed[0]] for corners in obstacle.extents())
        is_near = length(excerpt.target.centres[0].clip(low, high) - excerpt.target.centres[0]) < _ROOMY
        if is_near and _go_together(_carrier_of(obstacle, excerpt), carrier, excerpt):
            boxes += [low, high]
    if not boxes:
        return False
    *plan, height = np.ptp(boxes, axis=0)
    above_its_foot = excerpt.target.box[0, :, 2].min() - np.min(boxes, axis=0)[2]
    is_held = height > _STANDING * max(plan) and above_its_foot > _HELD * height
    return max(*plan, height) > _ROOMY and not is_held
