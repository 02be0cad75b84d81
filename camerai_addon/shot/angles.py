"""A shot from a given angle, and several from all round a subject."""

from collections.abc import Sequence
from dataclasses import replace
from math import atan2, degrees
from typing import Any

import numpy as np

from ..geometry.arrays import Floats
from ..scene.excerpt import Excerpt
from ..scene.subject import HEAD, TARGET, WHOLE
from ..support.entries import is_whole_number, spelt
from ..support.errors import CameraiError
from .constraints import FIXED, Constraint
from .profile import Profile
from .shot import Shot

MOST_CAMERAS = 200
_NAME = "View"
_GIVING_WAY = 0.75  # of the heaviest weight, so that a clear view comes before the bearing


def check_camera_count(count: Any) -> int:
    if not is_whole_number(count) or not 1 <= count <= MOST_CAMERAS:
        raise CameraiError(f"cameras must be a whole number from 1 to {MOST_CAMERAS}, not {count!r}")
    return count


def ring_of_shots(shot: Shot, count: int) -> list[Shot]:
    """The shot on several cameras, at even steps of bearing from its own."""
    for setting, label in {"pins": "pins", "track": "a track", "repair": "a repair"}.items():
        if getattr(shot, setting):
            raise CameraiError(f"{label} would hold the cameras together, so they cannot be spread round the subject")
    bearings = [((shot.bearing or 0) + 360 * number / count) % 360 for number in range(count)]
    return [
        replace(shot, camera=f"{_NAME} {number + 1:02}", bearing=bearing, seed=(shot.seed + number) % 2**31)
        for number, bearing in enumerate(bearings)
    ]


def widest_gap(offsets: Floats) -> float:
    """The widest angle round a subject with no camera in it, in degrees, as the median over the frames.

    `offsets` (cameras, n, 3) lead from the subject to each camera.
    """
    bearings = np.sort(np.degrees(np.arctan2(offsets[..., 1], offsets[..., 0])), axis=0)
    return float(np.median(np.diff(bearings, axis=0, append=bearings[:1] + 360).max(axis=0)))


def bearing_in(excerpt: Excerpt, bearing: float) -> float:
    """A shot's bearing, as degrees from an excerpt's X axis."""
    x, y, _ = excerpt.to_world[:3, 0]
    return bearing - 90 - degrees(atan2(y, x))


def with_angles(profile: Profile, bearing: float | None, elevation: float | None) -> Profile:
    """The profile with those of the angles that are given, in degrees, in place of what it says of them."""
    parts = [one.part for one in profile.constraints if one.kind == "vantage" and spelt(one.subject) == TARGET]
    weight = max((one.weight for one in profile.constraints), default=1)
    angle = Constraint("vantage", part=parts[0] if parts else WHOLE, weight=weight, reference=FIXED)
    constraints = profile.constraints
    if bearing is not None:
        constraints = tuple(map(_from_any_side, without(constraints, "horizontal", "line")))
        constraints += (replace(angle, values={"horizontal": (bearing, bearing)}, weight=_GIVING_WAY * weight),)
    if elevation is not None:
        constraints = without(constraints, "vertical", "height")
        constraints += (replace(angle, values={"vertical": (elevation, elevation)}),)
    return replace(profile, constraints=constraints)


def without(constraints: Sequence[Constraint], angle: str, kind: str) -> tuple[Constraint, ...]:
    """The constraints without one angle of their vantages, and without those of a kind."""
    kept = []
    for constraint in constraints:
        values = {quantity: ramp for quantity, ramp in constraint.values.items() if quantity != angle}
        if constraint.kind != kind and (values or constraint.kind != "vantage"):
            kept.append(replace(constraint, values=values))
    return tuple(kept)


def _from_any_side(constraint: Constraint) -> Constraint:
    """A camera that keeps to a bearing may be behind the subject, so it is asked for the head in place of the face."""
    return replace(constraint, part=HEAD) if constraint.shows_face else constraint
