"""How a take differs from the shot that was asked for. It applies to a chase's settings, and to any profile."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats
from .constraints import QUANTITIES, Constraint
from .profile import Profile

TEMPERED = 0.5  # the share of a look that a profile or a repair takes on, so that it stays the kind of shot that it is
_SIDES_IN_TURN = ("behind", "right", "front", "left")  # anticlockwise
_TURNED = 0.25  # the share that a vantage from either side takes on, since the side alone changes much
_METRES_A_DEGREE = 0.04  # that a camera's height takes on, as at a usual distance
_LOWEST = -5.0  # degrees of elevation, unless the shot's own is lower
_HIGHEST = 55.0  # the same, unless it is higher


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
