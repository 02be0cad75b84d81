"""Zones, which are places and times with a profile of their own, and which of them is in force at each frame."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from ..geometry.arrays import Bools, Ints, steady_runs
from ..scene.excerpt import Excerpt
from ..support.entries import line, spelt, table_of
from ..support.errors import CameraiError
from .profile import Profile, as_profile

EMPTY = "empty"
# The paper's categories: the preset of each, the role that keeps it alive, and what it turns into without that.
CATEGORIES = {
    "collection": ("C2", "collectible", EMPTY),
    "jump": ("J2", "", ""),
    "fight": ("F2", "enemy", "collection"),
    EMPTY: ("", "", ""),
}

NO_ZONE = -1


@dataclass(frozen=True, kw_only=True)
class Zone:
    """The inside of the object `volume`, or the time from `marker` to `until`, by default the next marker.

    Once no member of the role `contents` is left in it, its category becomes `then`.
    """

    volume: str = ""
    marker: str = ""
    until: str = ""
    category: str = ""
    profile: Profile | None = None
    contents: str = ""
    then: str = ""

    @classmethod
    def from_table(cls, table: Any) -> Self:
        table = vars(table) if isinstance(table, cls) else table
        entries = table_of(table, [entry.name for entry in fields(cls)])
        profile = entries.pop("profile", None)
        names = {key: line(key, value, may_be_empty=True) for key, value in entries.items()}
        if bool(names.get("volume")) == bool(names.get("marker")):
            raise CameraiError("a zone needs a volume or a marker, and not both")
        categories = {key: spelt(names.get(key, "")) for key in ("category", "then")}
        return cls(**names | categories, profile=None if profile is None else as_profile(profile))

    @property
    def name(self) -> str:
        return self.volume or self.marker


class Stage(NamedTuple):
    """A category that a zone passes through, and its profile there. It lasts while `contents` has members in it.

    Where a style picked the profile, `choice` says why.
    """

    category: str
    profile: Profile
    contents: str
    choice: str = ""


def stages_of(zone: Zone, zones: Sequence[Zone], own: Profile) -> list[Stage]:
    """What a zone may turn into, in order. `own` is the shot's profile, which serves where nothing else is named."""
    stages: list[Stage] = []
    while True:
        preset, contents, then = CATEGORIES.get(zone.category, ("", "", EMPTY))
        kin = [other.profile for other in zones if zone.category and other.category == zone.category and other.profile]
        profile = zone.profile or next(iter(kin), None) or (Profile.load(preset) if preset else own)
        stages.append(Stage(zone.category, profile, zone.contents or contents))
        category = zone.then or then or EMPTY
        if not stages[-1].contents or any(stage.category == category for stage in stages):
            return stages
        zone = next((other for other in zones if other.category == category), Zone(category=category))


@cache
def roles_in(category: str) -> tuple[str, ...]:
    """The roles in the presets of one of the paper's categories, and of the categories that it turns into."""
    preset, _, then = CATEGORIES.get(category, ("", "", ""))
    return (*Profile.load(preset).roles, *roles_in(then)) if preset else ()


class Period(NamedTuple):
    """A run of frame indices, from `start` to before `stop`, with one zone or NO_ZONE at one stage."""

    start: int
    stop: int
    zone: int
    stage: Stage


def schedule(excerpt: Excerpt, zones: Sequence[Zone], own: Profile, delay: float) -> list[Period]:
    """The periods of a shot.

    The first zone that holds the target is in force, once it has held it for `delay` seconds.

    Markers and cuts cannot flicker, so they act at once.
    """
    states = [(NO_ZONE, Stage("", own, ""))]
    wanted = np.zeros(len(excerpt.times), int)
    by_marker = np.full(len(excerpt.times), NO_ZONE)
    for index, zone in reversed(list(enumerate(zones))):
        stages = stages_of(zone, zones, own)
        inside = excerpt.zones[index][0]
        gone = [~_holds(excerpt, index, stage.contents) for stage in stages[:-1]]
        reached = np.cumprod(np.reshape(gone, (-1, len(inside))), axis=0).sum(axis=0, dtype=int)
        wanted[inside] = len(states) + reached[inside]
        by_marker[inside] = index if zone.marker else NO_ZONE
        states += [(index, stage) for stage in stages]
    sudden = {0, *excerpt.cuts, *(np.flatnonzero(np.diff(by_marker)) + 1).tolist()}
    in_force = settled(wanted, round(delay * excerpt.fps), sudden)
    return [Period(start, stop, *states[in_force[start]]) for start, stop in steady_runs(in_force)]


def settled(values: Ints, wait: int, sudden: set[int]) -> Ints:
    """The values (n,), each taken up only once it has lasted `wait` frames, or at once at the `sudden` frames."""
    held = values.copy()
    for start, stop in steady_runs(values):
        taken_up = min([start + wait, stop, *(frame for frame in sudden if start <= frame < stop)])
        held[start:taken_up] = held[start - 1]
    return held


def _holds(excerpt: Excerpt, zone: int, role: str) -> Bools:
    """Whether a zone has any member of a role in it (n,). A role that nothing in the scene plays cannot run out."""
    members = excerpt.roles.get(spelt(role))
    if members is None:
        return np.ones(len(excerpt.times), bool)
    there = [excerpt.subjects[member].present & excerpt.zones[zone][member] for member in members]
    return np.any([np.zeros(len(excerpt.times), bool), *there], axis=0)
