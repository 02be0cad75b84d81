"""Takes: other ways to film the same shot. Each is a shot of its own, with ordinary settings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, length
from .constraints import QUANTITIES, Constraint
from .profile import Profile
from .shot import SETTINGS, Shot

_ROUND = ("behind", "right", "front", "left")  # anticlockwise
_ELEVATIONS = (-5.0, 55.0)  # degrees, unless the shot's own is beyond these
_TEMPERED = 0.5  # the share of a look that a composed shot takes on, so that it stays the kind of shot that it is
_APART = 0.3  # of the distance to the subject: how far two cameras are from each other, if they clearly differ


class Look(NamedTuple):
    """Degrees round the subject and upwards, and a factor on the distance."""

    name: str
    turn: float = 0
    rise: float = 0
    reach: float = 1


_LOOKS = (
    Look("as asked"),
    Look("further left", turn=-90),
    Look("further right", turn=90),
    Look("higher and wider", rise=35, reach=1.5),
    Look("from the other side", turn=180),
    Look("lower and wider", rise=-25, reach=1.8),
    Look("higher, further left", turn=-90, rise=35, reach=1.3),
    Look("lower, further right", turn=90, rise=-25, reach=1.5),
    Look("higher, from the other side", turn=180, rise=35, reach=1.3),
    Look("higher, further right", turn=90, rise=35, reach=1.3),
    Look("lower, further left", turn=-90, rise=-25, reach=1.5),
    Look("much wider", reach=3),
)


def variations(shot: Shot) -> Iterator[tuple[str, Shot]]:
    """The shot itself, and then ever less usual ones, each with a few words on how it differs."""
    yield _LOOKS[0].name, shot
    for number, look in enumerate(_LOOKS[1:], 1):
        varied = _composed(shot, look) if shot.profile else _chased(shot, look)
        yield look.name, replace(varied, seed=(shot.seed + number) % 2**31)


def clearly_differ(first: Floats, second: Floats, centres: Floats) -> bool:
    """For two tracks (n, 3), and their subject's."""
    away = np.minimum(length(first - centres), length(second - centres))
    return bool(np.median(length(first - second) / away) > _APART)


def _chased(shot: Shot, look: Look) -> Shot:
    quarter = _ROUND.index(shot.side) if shot.side in _ROUND else 0
    side = _ROUND[(quarter + round(look.turn / 90)) % 4] if look.turn else shot.side
    rise = np.radians(_raised(np.degrees(np.arctan2(shot.height, shot.distance)), look.rise))
    away = look.reach * np.hypot(shot.distance, shot.height)
    ring = {"distance": away * np.cos(rise), "height": away * np.sin(rise)}
    distance, height = (round(float(np.clip(ring[name], *SETTINGS[name].limits or ())), 2) for name in ring)
    return replace(shot, side=side, distance=distance, height=height)


def _composed(shot: Shot, look: Look) -> Shot:
    def varied(profile: Profile) -> Profile:
        return replace(profile, constraints=tuple(_constrained(one, look) for one in profile.constraints))

    zones = [replace(zone, profile=zone.profile and varied(zone.profile)) for zone in shot.zones]
    return replace(shot, profile=varied(shot.profile), zones=zones)


def _constrained(constraint: Constraint, look: Look) -> Constraint:
    def changed(key: str, value: float) -> float:
        changes = {
            "horizontal": value + _TEMPERED * look.turn,
            "vertical": _raised(value, _TEMPERED * look.rise),
            "size": value / look.reach**_TEMPERED,
        }
        return round(float(np.clip(changes.get(key, value), *QUANTITIES[key].limits)), 3)

    values = {key: (changed(key, start), changed(key, end)) for key, (start, end) in constraint.values.items()}
    return replace(constraint, values=values)


def _raised(elevation: float, rise: float) -> float:
    return min(max(elevation + rise, min(elevation, _ELEVATIONS[0])), max(elevation, _ELEVATIONS[1]))
