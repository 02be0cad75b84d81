"""The one recovery loop: it takes the gravest faulty span, and tries the next strategy on it."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, runs, widened
from ...goals.score import BREACH, UNSAFE, Fault, has
from ...support.progress import Work, part
from ..search.path import Path
from .corrections import force_into_bounds, slide_along_surfaces, stop_short
from .dropping_pins import drop_pins
from .reroute import reroute, reroute_backwards, reroute_carefully, run_up_frames, stay_close, stay_close_carefully
from .trouble import Means, Strategy, Trouble

_NOTICEABLE = 0.4  # seconds without the subject
_SHUT_OUT = 1.0  # seconds without it, as behind a door that has closed
_RUINOUS = 2.0  # seconds without it, which no pin is worth
_OFTEN = 0.03  # of a path's frames. To mend fewer is not worth the time that a route takes.


class _Remedy(NamedTuple):
    """A strategy, and the faults that it is for.

    It is worth trying once they last for some `seconds` of a span, and a `share` of the whole path.
    If it names `mounts`, it is for those alone.
    """

    faults: Fault
    strategy: Strategy
    seconds: float = 0.0
    share: float = 0.0
    mounts: tuple[str, ...] = ()


# In the order in which they are tried. A route is partly luck, so a lost subject is worth a second one.
_REMEDIES = (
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
    _Remedy(Fault.HIDDEN, reroute, _NOTICEABLE),
    _Remedy(Fault.NOT_WHOLE, reroute, share=_OFTEN),
)


def recover(path: Path, means: Means) -> Work[Path]:
    """The best path that the remedies lead to. Each is tried at most once on a frame, for each set of pins."""
    tried = np.zeros((len(_REMEDIES), len(path.frames)), bool)
    done = 0.0
    while found := _next_attempt(path, tried, means.search.faults):
        row, trouble = found
        tried[row, trouble.start : trouble.stop] = True
        reached = done + (1 - done) / 4  # nobody knows how many attempts are still to come
        better = yield from part(_REMEDIES[row].strategy(trouble, means), done, reached)
        if better.costs is not path.costs:
            tried[:] = False
        path = better
        done = reached
    return path


def _next_attempt(path: Path, tried: Bools, wanted: Fault) -> tuple[int, Trouble] | None:
    """The first remedy that has a span left to try, and that span."""
    faults = path.faults
    run_up = run_up_frames(path)
    for row, remedy in enumerate(_REMEDIES):
        if remedy.mounts and path.costs.mount.name not in remedy.mounts:
            continue
        faulty = has(faults, remedy.faults & wanted)
        if faulty.mean() < remedy.share:
            continue
        for start, stop in runs(widened(faulty, run_up)):
            untried = faulty[start:stop] & ~tried[row, start:stop]
            if untried.sum() * path.dt > remedy.seconds:
                return row, Trouble(path, remedy.faults, start, stop)
    return None
