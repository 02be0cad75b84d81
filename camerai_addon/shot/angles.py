"""A shot from a given angle, and several from all round a subject."""

from dataclasses import replace
from typing import Any

from ..scene.subject import WHOLE
from ..support.entries import is_whole_number, spelt
from ..support.errors import CameraiError
from .constraints import TARGET, Constraint
from .profile import Profile
from .shot import Shot

MOST_CAMERAS = 200
_NAME = "View"
_ANGLE_WEIGHT = 0.9  # of the heaviest constraint, so that a clear view still comes first


def check_camera_count(count: Any) -> int:
    if not is_whole_number(count) or not 1 <= count <= MOST_CAMERAS:
        raise CameraiError(f"cameras must be a whole number from 1 to {MOST_CAMERAS}, not {count!r}")
    return count


def ring_of_shots(shot: Shot, count: int, name: str | None) -> list[Shot]:
    """The shot on several cameras, at even steps of bearing from its own. They are numbered after the name."""
    for setting, label in {"pins": "pins", "track": "a track", "repair": "a repair"}.items():
        if getattr(shot, setting):
            raise CameraiError(f"{label} would hold the cameras together, so they cannot be spread round the subject")
    bearings = [((shot.bearing or 0) + 360 * number / count) % 360 for number in range(count)]
    return [
        replace(shot, camera=f"{name or _NAME} {number + 1:02}", bearing=bearing, seed=(shot.seed + number) % 2**31)
        for number, bearing in enumerate(bearings)
    ]


def seen_from(profile: Profile, bearing: float | None, elevation: float | None) -> Profile:
    """The profile with those of the angles that are given, in degrees, in place of what it says of them."""
    angles = {"horizontal": bearing, "vertical": elevation}
    given = {quantity: (angle, angle) for quantity, angle in angles.items() if angle is not None}
    if not given:
        return profile
    replaced = {"horizontal": "line", "vertical": "height"}
    kept = []
    for constraint in profile.constraints:
        values = {quantity: ramp for quantity, ramp in constraint.values.items() if quantity not in given}
        is_replaced = constraint.kind in [replaced[quantity] for quantity in given]
        if not is_replaced and (values or constraint.kind != "vantage"):
            kept.append(replace(constraint, values=values))
    parts = (one.part for one in profile.constraints if one.kind == "vantage" and spelt(one.subject) == TARGET)
    weight = _ANGLE_WEIGHT * max((one.weight for one in profile.constraints), default=1)
    angle = Constraint("vantage", part=next(parts, WHOLE), weight=weight, values=given)
    return replace(profile, constraints=(*kept, angle))
