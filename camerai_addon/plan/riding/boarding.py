"""Which carriers the target is aboard, and when."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import UP, Bools, Floats, Ints, knots_for, length, transform, widened
from ...geometry.obstacles import NOBODY, Obstacle
from ...geometry.pose import around
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.tree import MISS
from ...scene.carrier import Carrier, Carriers
from ...scene.excerpt import PERSON, Excerpt

_INTERVAL = 0.25  # seconds between two looks round
_LOOKS = np.vstack([-UP, UP, around(0.3 + np.arange(8) * np.pi / 4, 1.0, 0.0)])  # the floor first
_REACH = np.array([2.5, *[6.0] * 9])  # metres
_WALLED = 4  # of the other looks, which meet the carrier that the floor belongs to
_SLIPPING = 0.02  # metres a frame that two parts of one carrier may differ by
_ROOMY = 2 * PERSON  # the length of a parent that a crew could ride on, as they could not on a horse


class Leg(NamedTuple):
    """A carrier, and the frames (n,) at which the target is aboard."""

    carrier: Carrier
    aboard: Bools


def legs_of(excerpt: Excerpt, carriers: Carriers, rays: RayCaster, is_grounded: bool) -> list[Leg]:
    """The carrier that was named, else a roomy parent, else each moving room that the target stands in.

    A mount that `is_grounded` stays on the ground while it could see the target from there, as on an open parent.
    """
    always = np.ones(len(excerpt.times), bool)
    if carriers.named:
        stood_on = _stood_in(excerpt, rays, 0)
        aboard = [leg.aboard for leg in stood_on if _go_together(leg.carrier, carriers.named, excerpt)]
        return [Leg(carriers.named, np.any(aboard, axis=0) if aboard else always)]
    parent = None if is_grounded else carriers.parent
    if parent and np.ptp(parent.matrices, axis=0).any() and _length_of(parent, excerpt) > _ROOMY:
        return [Leg(parent, always)]
    return _stood_in(excerpt, rays, _WALLED)


def _stood_in(excerpt: Excerpt, rays: RayCaster, walls: int) -> list[Leg]:
    """Each moving floor under the target, for as long as so many of the looks round it meet what goes with that."""
    if not any(map(_may_carry, excerpt.obstacles)):
        return []
    count = len(excerpt.times)
    spacing = _INTERVAL * excerpt.fps
    knots = knots_for(count, spacing)
    target = excerpt.target
    faces = rays.cast(target.centres[knots, None], _LOOKS, _REACH, excerpt.times[knots, None], target.number[0]).face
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
    return len(obstacle.matrices) > 1 and obstacle.subject <= NOBODY


def _go_together(first: Carrier, second: Carrier, excerpt: Excerpt) -> bool:
    """Whether both would move the target alike, at every frame."""
    frames = knots_for(len(excerpt.times) - 1, _INTERVAL * excerpt.fps)
    centres = excerpt.target.centres[frames]
    return bool(length(steps_of(first, centres, frames) - steps_of(second, centres, frames)).max() < _SLIPPING)


def steps_of(carrier: Carrier, places: Floats, frames: Ints) -> Floats:
    """How far (m, 3) a carrier takes each of some places (m, 3), from its frame (m,) to the next."""
    return transform(carrier.matrices[frames + 1] @ np.linalg.pinv(carrier.matrices[frames]), places) - places


def _length_of(carrier: Carrier, excerpt: Excerpt) -> float:
    """The longest side of the box round all that goes with a carrier and is near the target, at the first frame."""
    boxes = []
    for obstacle in filter(_may_carry, excerpt.obstacles):
        low, high = (corners[excerpt.elapsed[0]] for corners in obstacle.extents())
        is_near = length(excerpt.target.centres[0].clip(low, high) - excerpt.target.centres[0]) < _ROOMY
        if is_near and _go_together(_carrier_of(obstacle, excerpt), carrier, excerpt):
            boxes += [low, high]
    return float(np.ptp(boxes, axis=0).max()) if boxes else 0.0
