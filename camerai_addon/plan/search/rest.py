"""While the subject rests, the camera stands quite still, and does not merely drift slowly."""

import numpy as np

from ...geometry.arrays import ease, length, runs
from ...goals.aim import AT_REST
from ...goals.weights import WEIGHTS
from .path import Path

_SHORTEST_REST = 0.5  # seconds
_EASING = 1.0  # seconds in which the camera stops, and sets off again
_HELD = 0.4  # seconds at each end of a move
_AMBLING = 0.5  # metres a second
_PLACES = 3  # that are tried for each rest


def hold_still(path: Path) -> None:
    """Holds the camera still in each rest, at one of the places that it drifts through, if that is no worse."""
    count = len(path.values)
    for start, stop in runs(path.costs.smoothness.rest[path.frames] > AT_REST):
        if (stop - start) * path.dt >= _SHORTEST_REST or stop - start == count:
            _hold(path, start, stop)


def hold_ends(path: Path) -> None:
    """Starts and ends a move on a held frame, at each end where the subject is not under way."""
    count = len(path.values)
    held = min(round(_HELD / path.dt), count // 10)
    centres = path.costs.goal.guidance.centres
    for start, stop in ((0, held), (count - held, count)) if held else ():
        if length(centres[stop - 1] - centres[start]) < _AMBLING * held * path.dt:
            _hold(path, start, stop)


def _hold(path: Path, start: int, stop: int) -> None:
    easing = int(np.ceil(_EASING / path.dt))
    first = max(start - easing, 0)
    last = min(stop + easing, len(path.values))
    samples = np.arange(first, last)
    drifting = path.part(first, last)
    drift_shares = 1 - ease(1 - abs(samples - samples.clip(start, stop - 1)) / easing)[:, None]

    is_fixed = path.costs.fixed.at[drifting.frames]
    if is_fixed.any():
        places = drifting.values[is_fixed][:1]
    else:
        places = path.values[np.linspace(start, stop - 1, _PLACES).astype(int)]
    holds = [path.in_place_of(first, place + drift_shares * (drifting.values - place)) for place in places]
    to_beat = drifting.rank()
    to_beat = to_beat._replace(cost=to_beat.cost + WEIGHTS.stillness * len(samples) * path.dt)
    for held in sorted(holds, key=Path.least_cost):
        keeps_fixed_frames = np.array_equal(held.values[is_fixed], drifting.values[is_fixed])
        if keeps_fixed_frames and held.least_cost() < to_beat.cost and held.rank() < to_beat:
            path.adopt(first, held)
            return
