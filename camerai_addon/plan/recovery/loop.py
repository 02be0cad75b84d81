"""The one recovery loop: it takes the gravest faulty span, and tries the next strategy on it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, runs, widened
from ...goals.score import BREACH, UNSAFE, Fault, has
from ...support.progress import Work, part
from ..search.path import Path
from .corrections import force_into_bounds, slide_along_surfaces, stop_short
from .dropping_pins import drop_pins
from .reroute import (
    reroute,
    reroute_backwards,
    reroute_carefully,
    reroute_quickly,
    run_up_frames,
    stay_close,
    stay_close_carefully,
)
from .trouble import Means, Strategy, Trouble

_GLIMPSE = 0.2  # seconds for which a part of the subject may be hidden before a flight gives way to a route
_NOTICEABLE = 0.4  # seconds without the subject
_SHUT_OUT = 1.0  # seconds without it, as behind a door that has closed
_RUINOUS = 2.0  # seconds without it, which no pin is worth
_OFTEN = 0.03  # of a path's frames. To mend fewer is not worth the time that a route takes.
_EARLY = 1.7  # times the usual run-up, which is what it takes to get ahead of the subject, as for stairs going down
_INCOMPLETE = Fault.HIDDEN | Fault.NOT_WHOLE | Fault.CROPPED


class _Remedy(NamedTuple):
    """A strategy, and the faults that it is for.

    It is worth trying once they last for some `seconds` of a span, and a `share` of the whole path.
    If it names `mounts`, it is for those alone, and if it is `only_flown`, for frames that have had no route yet.
    Its span has `run_up` times the usual run-up.
    """

    faults: Fault
    strategy: Strategy
    seconds: float = 0.0
    share: float = 0.0
    mounts: tuple[str, ...] = ()
    only_flown: bool = False
    run_up: float = 1.0


# In the order in which they are tried. A route is partly luck, so a lost subject is worth a second one.
_REMEDIES = (
    _Remedy(UNSAFE | BREACH | Fault.WHIP | Fault.LOST, reroute_quickly, only_flown=True),
    _Remedy(Fault.LOST, stay_close, _SHUT_OUT),
    _Remedy(Fault.LOST, stay_close_carefully, _SHUT_OUT),
    _Remedy(UNSAFE | BREACH, reroute),
    _Remedy(UNSAFE | BREACH, reroute_carefully),
    _Remedy(UNSAFE | BREACH, reroute_backwards),
    _Remedy(UNSAFE | BREACH | Fault.WHIP, drop_pins),
    _Remedy(BREACH, force_into_bounds),
    _Remedy(UNSAFE, slide_along_surfaces, mounts=("free",)),
    _Remedy(UNSAFE, stop_short, mounts=("dolly", "crane")),
    _Remedy(Fault.LOST, reroute),
    _Remedy(Fault.LOST, reroute_backwards),
    _Remedy(Fault.LOST, reroute),
    _Remedy(Fault.LOST, drop_pins, _RUINOUS),
    _Remedy(_INCOMPLETE, reroute_quickly, _GLIMPSE, only_flown=True),
    _Remedy(_INCOMPLETE, reroute, _GLIMPSE, only_flown=True),
    _Remedy(_INCOMPLETE, reroute, _GLIMPSE, only_flown=True, run_up=_EARLY),
    _Remedy(Fault.HIDDEN, reroute, _NOTICEABLE),
    _Remedy(Fault.NOT_WHOLE, reroute, share=_OFTEN),
)


# For a flight that has not been calmed yet. Bumps would hide these faults with a jolt, or not mend them at all.
_FLIGHT_REMEDIES = (
    _Remedy(UNSAFE | BREACH | Fault.WHIP, reroute_quickly),
    _Remedy(Fault.LOST, stay_close, _SHUT_OUT),
    _Remedy(Fault.LOST, reroute_quickly, _NOTICEABLE, run_up=_EARLY),
    _Remedy(BREACH, force_into_bounds),
)


def recover(path: Path, means: Means) -> Work[Path]:
    """The best path that the remedies lead to. Each is tried at most once on a frame, for each set of pins."""
    return _remedied(path, means, _REMEDIES)


def recover_flight(flight: Path, means: Means) -> Work[Path]:
    """A flight that has every frame, with a route wherever it has a grave fault."""
    return _remedied(flight, means, _FLIGHT_REMEDIES)


def needs_a_route(flight: Path) -> bool:
    """Whether `recover_flight` has anything to do, as far as a few samples a second show."""
    return any(has(flight.faults, remedy.faults).sum() * flight.dt > remedy.seconds for remedy in _FLIGHT_REMEDIES)


def _remedied(path: Path, means: Means, remedies: Sequence[_Remedy]) -> Work[Path]:
    tried = np.zeros((len(remedies), len(path.frames)), bool)
    done = 0.0
    while found := _next_attempt(path, remedies, tried, means.search.faults):
        row, trouble = found
        tried[row, trouble.start : trouble.stop] = True
        trouble = trouble.widened(round((remedies[row].run_up - 1) * run_up_frames(path)))
        reached = done + (1 - done) / 4  # nobody knows how many attempts are still to come
        better = yield from part(remedies[row].strategy(trouble, means), done, reached)
        if better.costs is not path.costs:
            tried[:] = False
        path = better
        done = reached
    return path


def _next_attempt(path: Path, remedies: Sequence[_Remedy], tried: Bools, wanted: Fault) -> tuple[int, Trouble] | None:
    """The first remedy that has a span left to try, and that span."""
    faults = path.faults
    run_up = run_up_frames(path)
    for row, remedy in enumerate(remedies):
        if remedy.mounts and path.costs.mount.name not in remedy.mounts:
            continue
        faulty = has(faults, remedy.faults & wanted)
        if remedy.only_flown:
            faulty &= ~path.rerouted
        if faulty.mean() < remedy.share:
            continue
        for start, stop in runs(widened(faulty, run_up)):
            untried = faulty[start:stop] & ~tried[row, start:stop]
            if untried.sum() * path.dt > remedy.seconds:
                return row, Trouble(path, remedy.faults, start, stop)
    return None
