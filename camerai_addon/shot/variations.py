"""Takes: other ways to film the same shot, and how each differs from what was asked for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, length
from .constraints import QUANTITIES, Constraint
from .profile import Profile
from .shot import SETTINGS, Shot

TEMPERED = 0.5  # the share of a look that a profile or a repair takes on, so that it stays the kind of shot that it is
_SIDES_IN_TURN = ("behind", "right", "front", "left")  # anticlockwise
_TURNED = 0.25  # the share that a vantage from either side takes on, since the side alone changes much
_METRES_A_DEGREE = 0.04  # that a camera's height takes on, as at a usual distance
_LOWEST = -5.0  # degrees of elevation, unless the shot's own is lower
_HIGHEST = 55.0  # the same, unless it is higher

_APART = 0.3  # of the distance to the subject: how far two cameras are from each other, if they clearly differ


class Look(NamedTuple):
    """Degrees round the subject and upwards, and a factor on the distance."""

    turn: float = 0.0
    rise: float = 0.0
    reach: float = 1.0

    def then(self, other: "Look") -> "Look":
        return Look(self.turn + other.turn, self.rise + other.rise, round(self.reach * other.reach, 3))

    def side(self, side: str) -> str:
        """The side that is nearest to the turn from another. Any side counts as behind."""
        quarters = round(self.turn / 90)
        if not quarters:
            return side
        start = _SIDES_IN_TURN.index(side) if side in _SIDES_IN_TURN else 0
        return _SIDES_IN_TURN[(start + quarters) % 4]

    def ring(self, distance: Floats | float, height: Floats | float) -> tuple[Floats, Floats]:
        """A chase's distance and height."""
        elevation = np.radians(_raised(np.degrees(np.arctan2(height, distance)), self.rise))
        away = self.reach * np.hypot(distance, height)
        return away * np.cos(elevation), away * np.sin(elevation)

    def profile(self, profile: Profile) -> Profile:
        return replace(profile, constraints=tuple(map(self._constraint, profile.constraints)))

    def _constraint(self, constraint: Constraint) -> Constraint:
        ramps = {"above": (0.0, 0.0)} if constraint.kind == "height" and self.rise else {}
        ramps |= constraint.values
        values = {key: (self._value(key, start), self._value(key, end)) for key, (start, end) in ramps.items()}
        keeps_either_side = constraint.either_side and not self.turn  # or left and right would be the same take
        if constraint.either_side and self.turn and "horizontal" in values:
            start, end = (np.copysign(constraint.values["horizontal"], self.turn) + _TURNED * self.turn).tolist()
            values["horizontal"] = (start, end)
        return replace(constraint, values=values, either_side=keeps_either_side)

    def _value(self, quantity: str, value: float) -> float:
        if quantity == "horizontal":
            value += TEMPERED * self.turn
        elif quantity == "vertical":
            value = float(_raised(value, TEMPERED * self.rise))
        elif quantity == "size":
            value /= self.reach**TEMPERED
        elif quantity == "span":
            value *= self.reach**TEMPERED
        elif quantity == "above":
            value += _METRES_A_DEGREE * TEMPERED * self.rise
        return round(float(np.clip(value, *QUANTITIES[quantity].limits)), 3)


AS_ASKED = Look()


def _raised(elevation: Floats | float, rise: float) -> Floats:
    return np.clip(elevation + rise, np.minimum(elevation, _LOWEST), np.maximum(elevation, _HIGHEST))


# Ever less usual ones.
_LOOKS = {
    "further left": Look(turn=-90),
    "further right": Look(turn=90),
    "higher and wider": Look(rise=35, reach=1.5),
    "from the other side": Look(turn=180),
    "lower and wider": Look(rise=-25, reach=1.8),
    "higher, further left": Look(turn=-90, rise=35, reach=1.3),
    "lower, further right": Look(turn=90, rise=-25, reach=1.5),
    "higher, from the other side": Look(turn=180, rise=35, reach=1.3),
    "higher, further right": Look(turn=90, rise=35, reach=1.3),
    "lower, further left": Look(turn=-90, rise=-25, reach=1.5),
    "much wider": Look(reach=3),
}


def variations(shot: Shot, look: Look, has_keyed_settings: bool) -> Iterator[tuple[str, Shot, Look]]:
    """For the shot itself and then each other take: a few words on it, its settings, and the look on top of those.

    Where plain settings can say how a take differs, they do, so that the user finds it in the usual fields.
    """
    yield "as asked", shot, look
    has_angles = shot.bearing is not None or shot.elevation is not None
    is_plain = look == AS_ASKED and not (has_keyed_settings or has_angles or shot.zones or shot.style or shot.repair)
    for number, (name, other) in enumerate(_LOOKS.items(), 1):
        reseeded = replace(shot, seed=(shot.seed + number) % 2**31)
        if is_plain:
            yield name, _with_settings_for(reseeded, other), AS_ASKED
        else:
            yield name, reseeded, look.then(other)


def clearly_differ(first: Floats, second: Floats, centres: Floats) -> bool:
    """Whether two tracks (n, 3) film a subject from places that are clearly apart, most of the time."""
    away = np.minimum(length(first - centres), length(second - centres))
    return bool(np.median(length(first - second) / away) > _APART)


def _with_settings_for(shot: Shot, look: Look) -> Shot:
    if shot.profile:
        return replace(shot, profile=look.profile(shot.profile))
    distance, height = look.ring(shot.distance, shot.height)
    return replace(
        shot, side=look.side(shot.side), distance=_typed("distance", distance), height=_typed("height", height)
    )


def _typed(name: str, value: Floats) -> float:
    """A setting's value as the user could have typed it."""
    limits = SETTINGS[name].limits or (-np.inf, np.inf)
    return round(float(np.clip(value, *limits)), 2)
