"""The one recovery loop: it takes the gravest faulty span, and tries the next strategy on it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, runs, widened
from ...goals.score import BREACH, UNSAFE, Fault, has
from ...support.progress import Work, part
from ..search.path import Path
from .dropping_pins import drop_pins
from .reroute import reroute, reroute_backwards, reroute_carefully, run_up_frames, stay_close
from .trouble import Means, Strategy, Trouble

_GLIMPSE = 0.2  # seconds for which a part of the subject may be hidden before a flight gives way to a route
_NOTICEABLE = 0.5  # seconds without the subject
_SHUT_OUT = 1.0  # seconds without it, as behind a door that has closed
_RUINOUS = 2.0  # seconds without it, which no pin is worth


class _Rule(NamedTuple):
    """A strategy, and the faults that it is for once they last for some `seconds` of a span.

    One that is `only_flown` is for frames that have had no route yet. One that is `early` has twice the usual run-up,
    which is what it takes to get ahead of the subject, as for stairs going down.
    """

    faults: Fault
    strategy: Strategy
    seconds: float = 0.0
    only_flown: bool = False
    early: bool = False


# In the order in which they are tried. Bumps would hide these faults with a jolt, or not mend them at all.
_GRAVE_RULES = (
    _Rule(UNSAFE | BREACH | Fault.WHIP, reroute),
    _Rule(Fault.LOST, stay_close, _SHUT_OUT),
    _Rule(Fault.LOST, reroute, _NOTICEABLE, early=True),
)
_RULES = (
    *_GRAVE_RULES,
    _Rule(UNSAFE | BREACH, reroute_carefully),
    _Rule(UNSAFE | BREACH | Fault.LOST, reroute_backwards),
    _Rule(UNSAFE | BREACH | Fault.WHIP, drop_pins),
    _Rule(Fault.LOST, reroute),
    _Rule(Fault.LOST, drop_pins, _RUINOUS),
    _Rule(Fault.HIDDEN | Fault.NOT_WHOLE | Fault.CROPPED, reroute, _GLIMPSE, only_flown=True),
    _Rule(Fault.HIDDEN | Fault.NOT_WHOLE, reroute, _NOTICEABLE),
)


def recover(path: Path, means: Means) -> Work[Path]:
    """The best path that the rules lead to. Each is tried at most once on a frame, for each set of pins."""
    return _recovered(path, means, _RULES)


def recover_flight(flight: Path, means: Means) -> Work[Path]:
    """A flight that has every frame and is not calmed yet, with a route wherever it has a grave fault."""
    return _recovered(flight, means, _GRAVE_RULES)


def needs_a_route(flight: Path) -> bool:
    """Whether `recover_flight` has anything to do, as far as a few samples a second show."""
    return any(has(flight.faults, rule.faults).sum() * flight.dt > rule.seconds for rule in _GRAVE_RULES)


def _recovered(path: Path, means: Means, rules: Sequence[_Rule]) -> Work[Path]:
    tried = np.zeros((len(rules), len(path.frames)), bool)
    done = 0.0
    while found := _next_attempt(path, rules, tried, means.search.faults):
        row, trouble = found
        tried[row, trouble.start : trouble.stop] = True
        reached = done + (1 - done) / 4  # nobody knows how many attempts are still to come
        better = yield from part(rules[row].strategy(trouble, means), done, reached)
        if better.costs is not path.costs:
            tried[:] = False
        path = better
        done = reached
    return path


def _next_attempt(path: Path, rules: Sequence[_Rule], tried: Bools, wanted: Fault) -> tuple[int, Trouble] | None:
    """The first rule that has a span left to try, and that span."""
    faults = path.faults
    for row, rule in enumerate(rules):
        faulty = has(faults, rule.faults & wanted)
        if rule.only_flown:
            faulty &= ~path.rerouted
        run_up = run_up_frames(path) * (2 if rule.early else 1)
        for start, stop in runs(widened(faulty, run_up)):
            untried = faulty[start:stop] & ~tried[row, start:stop]
            if untried.sum() * path.dt > rule.seconds:
                return row, Trouble(path, rule.faults, start, stop)
    return None
