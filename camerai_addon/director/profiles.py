"""The profile that describes a setup, so that its camera is an ordinary shot, which can be pinned and baked again."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..geometry.arrays import Floats, length
from ..geometry.lens import Lens
from ..geometry.pose import aim_along, wrap
from ..shot.constraints import TARGET
from ..shot.profile import Profile, constraints_from
from ..shot.treatment import MOST_PRINCIPALS, SIZES
from .blocking import ALONE
from .framing import EYE_LINE, LOOKING_ROOM, Framing
from .reels import Reel

PARTNER = "partner"
_STEADY = np.radians(45)  # how far the angle to a subject may range, and still be what the shot is about
_OFF_THE_LINE = np.radians(3)


class Described(NamedTuple):
    """A profile, the actor who is its target, and the actor who plays each of its other roles."""

    profile: Profile
    target: int
    roles: dict[str, int]


def title_of(framing: Framing) -> str:
    """What a crew would call it, such as "Ana Close-Up"."""
    names = [subject.name for subject in framing.subjects]
    if framing.is_single:
        return f"{names[0]} {SIZES[framing.size].label}"
    if len(names) == len(framing.blocking.excerpt.subjects) and framing.is_whole:
        return "Master"
    if len(names) > 2:
        return f"Group of {len(names)}"
    return f"{names[0]} and {names[1]} {'Full Two-Shot' if framing.is_whole else 'Two-Shot'}"


def described(reel: Reel) -> Described:
    """Its figures are measured on the frames that are shown."""
    setup = reel.setup
    framing = setup.framing
    target, *others = framing.actors[:MOST_PRINCIPALS]
    roles = {PARTNER if not place else f"actor_{place + 2}": actor for place, actor in enumerate(others)}
    if framing.is_single and (partner := _usual_partner(reel)) != ALONE:
        roles[PARTNER] = partner
    shown = [TARGET] if framing.is_single else [TARGET, *roles]
    tables = [table for role in shown for table in _visibility(framing, role)]
    tables += [*_size_and_place(reel), *_angle(reel, roles.get(PARTNER))]
    mount = "free" if setup.travels else "tripod"
    profile = Profile(title_of(framing), constraints_from(tables), lens=setup.millimetres, mount=mount)
    return Described(profile, target, roles)


def _usual_partner(reel: Reel) -> int:
    blocking = reel.setup.framing.blocking
    partners = blocking.partners[reel.setup.framing.actors[0], blocking.sample_at(reel.shown)]
    return int(partners[0]) if (partners == partners[0]).all() else ALONE


def _visibility(framing: Framing, role: str) -> list[dict[str, Any]]:
    if len(framing.actors) > 2:  # some of so many always stand behind others
        weights = {"head": 1.0, "whole": 0.3}
    elif framing.is_whole:
        weights = {"waist_up": 1.0, "whole": 0.3}
    elif framing.is_single:
        weights = {"face": 1.0, "head": 0.5}
    else:
        weights = {"face": 1.0}
    return [{"kind": "visibility", "subject": role, "part": part, "weight": weight} for part, weight in weights.items()]


def _size_and_place(reel: Reel) -> Iterator[dict[str, Any]]:
    setup = reel.setup
    framing = setup.framing
    face = framing.subjects[0].face
    offsets = setup.eyes(reel.shown) - face.eyes[reel.shown]
    span = np.median(face.as_a_persons(Lens(setup.half_size).spans_at(length(offsets))))
    yield {"kind": "span", "part": "eyes", "span": round(float(span), 2)}
    yield {"kind": "height", "part": "eyes", "level": "eye", "above": round(float(np.median(offsets[:, 2])), 2)}
    room = {"x": 0.5, "room": LOOKING_ROOM / 2, "reference": "gaze"} if framing.is_single else {}
    if not framing.is_whole:
        yield {"kind": "position", "part": "eyes", "y": round((1 + EYE_LINE) / 2, 2), **room}
    elif framing.is_single:
        yield {"kind": "position", "y": 0.5, **room}


def _angle(reel: Reel, partner: int | None) -> Iterator[dict[str, Any]]:
    """The angle from whichever of the line and the look it keeps to best, and the side of the line if it has one."""
    framing = reel.setup.framing
    blocking = framing.blocking
    frames = reel.shown
    own = blocking.courses[framing.actors[0], frames]
    bearings = aim_along(reel.setup.eyes(frames) - own)[:, 0]
    angles = {"gaze": wrap(bearings - aim_along(blocking.facing[framing.actors[0], frames])[:, 0])}
    if partner is not None:
        angles = {"line": wrap(bearings - aim_along(blocking.courses[partner, frames] - own)[:, 0]), **angles}
        sines = np.sin(angles["line"])
        if abs(sines).min() > np.sin(_OFF_THE_LINE) and not np.ptp(np.sign(sines)):
            yield {"kind": "line", "other": PARTNER, "side": "left" if sines[0] > 0 else "right"}
    reference = min(angles, key=lambda name: _range_of(angles[name]) > _STEADY)
    table: dict[str, Any] = {"kind": "vantage", "part": "eyes", "reference": reference}
    table["weight"] = 1.0 if _range_of(angles[reference]) <= _STEADY else 0.3
    table["horizontal"] = round(float(np.degrees(_middle_of(angles[reference]))))
    yield table | ({"other": PARTNER} if reference == "line" else {})


def _middle_of(angles: Floats) -> float:
    return float(np.arctan2(np.sin(angles).mean(), np.cos(angles).mean()))


def _range_of(angles: Floats) -> float:
    return float(abs(wrap(angles - _middle_of(angles))).max())
