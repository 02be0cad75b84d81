"""Takes: other ways to film the same shot."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, length
from .look import AS_ASKED, Look
from .shot import SETTINGS, Shot

_APART = 0.3  # of the distance to the subject: how far two cameras are from each other, if they clearly differ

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


class Variation(NamedTuple):
    """A few words on how a take differs, its settings, and the look that goes on top of those."""

    name: str
    shot: Shot
    look: Look


def variations(shot: Shot, look: Look, has_keyed_settings: bool) -> Iterator[Variation]:
    """The shot itself with its own look, and then the others.

    Where plain settings can say how a take differs, they do, so that the user finds it in the usual fields.
    """
    yield Variation("as asked", shot, look)
    has_angles = shot.bearing is not None or shot.elevation is not None
    is_plain = look == AS_ASKED and not (has_keyed_settings or has_angles or shot.zones or shot.style or shot.repair)
    for number, (name, other) in enumerate(_LOOKS.items(), 1):
        reseeded = replace(shot, seed=(shot.seed + number) % 2**31)
        if is_plain:
            yield Variation(name, _with_settings_for(reseeded, other), AS_ASKED)
        else:
            yield Variation(name, reseeded, look.then(other))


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
