"""Which zone, and which of its profiles, is in force at each frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Ints, steady_runs
from ..scene.excerpt import Excerpt
from ..support.entries import spelt
from .profile import Profile
from .zones import Stage, Zone, stages_of

NO_ZONE = -1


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
