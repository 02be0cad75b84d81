"""Holds the camera quite still while the subject rests, at the ends of a move, and beside a racing subject."""

import numpy as np

from ...geometry.arrays import Floats, blurred, ease, length, resample, runs
from ...geometry.track import slopes_of
from ...goals.aim import AT_REST
from ...goals.goal import Fault, has
from ...goals.weights import WEIGHTS
from .path import Path

_SHORTEST_REST = 0.5  # seconds
_EASING = 1.0  # seconds in which the camera stops, and sets off again
_STOPPING = 0.08  # seconds over which a move is rounded off into the hold at its end
_STEADY = 0.1  # m/s², in slow motion
_SHORTEST_STRAIGHT = 4.0  # seconds, in slow motion
_PLACES = 3  # that are tried for each rest


def hold_still(path: Path) -> None:
    """Holds the camera still in each rest, at one of the places that it drifts through, if that is no worse.

    A camera that has not yet arrived when the subject stops, or must leave before, is held for the middle of the rest.
    """
    count = len(path.values)
    lag = round(_EASING / path.dt)
    for start, stop in runs(path.costs.smoothness.rest[path.frames] > AT_REST):
        is_long_enough = (stop - start) * path.dt >= _SHORTEST_REST or stop - start == count
        if is_long_enough and not _hold(path, start, stop):
            first = start + lag if start else start
            last = stop - lag if stop < count else stop
            if _SHORTEST_REST / path.dt <= last - first < stop - start:
                _hold(path, first, last)


def keep_station(path: Path) -> None:
    """Keeps one place beside a racing subject on each straight. At full speed, the least drift would be a weave."""
    costs = path.costs
    if costs.goal.stretch.slowing == 1:
        return
    course = costs.mount.carried(costs.goal.guidance.centres, costs.goal.guidance.ideal)
    surges = length(slopes_of(slopes_of(course, ()), ())) / path.dt**2
    for start, stop in runs(surges < _STEADY):
        if (stop - start) * path.dt >= _SHORTEST_STRAIGHT:
            _hold(path, start, stop, course)


def moments_between(path: Path, first: int, last: int, braking: float) -> Floats:
    """Which moment of a path to play at each frame (n,), so that it rests until frame `first` and after `last`.

    Setting off and stopping are each rounded off over `braking` seconds.
    """
    held = path.frames.clip(first, last).astype(float)
    return blurred(held, braking / path.dt).clip(first, last)


def hold_ends(path: Path) -> None:
    """Starts and ends a move on a held frame, at each end where the subject is not under way.

    The path has every frame. It is already slow there, so the little that it would have travelled is left out.
    """
    reach = int(np.ceil(3 * (_STOPPING / path.dt)))
    for start, stop in runs(path.costs.smoothness.waiting):
        if not np.ptp(path.values[start:stop], axis=0).any():
            continue
        first = stop + reach if start == 0 else 0
        last = len(path.frames) if start == 0 else start - reach - 1
        moments = moments_between(path, first, last, _STOPPING)
        if path.costs.fixed.at[abs(moments - path.frames) > 1e-6].any():
            _hold(path, start, stop)
            continue
        near = slice(max(start - 2 * reach - 2, 0), min(stop + 2 * reach + 2, len(moments)))
        held = path.in_place_of(near.start, resample(path.values, path.frames, moments[near].round(6)))
        if _harm(held) <= _harm(path.part(near.start, near.stop)):
            path.adopt(near.start, held)


def _harm(path: Path) -> tuple[int, int, int]:
    rank = path.rank()
    return rank.collisions, rank.frames_in_breach, int(has(path.faults, Fault.CLIPPING | Fault.LOST).sum())


def _hold(path: Path, start: int, stop: int, course: Floats | None = None) -> bool:
    """Tries standing still over some samples, or being carried along a course (n, k). Returns whether it now does."""
    course = np.zeros_like(path.values) if course is None else course
    offsets = path.values - course
    easing = int(np.ceil(_EASING / path.dt))
    first = max(start - easing, 0)
    last = min(stop + easing, len(path.values))
    samples = np.arange(first, last)
    drifting = path.part(first, last)
    drift_shares = 1 - ease(1 - abs(samples - samples.clip(start, stop - 1)) / easing)[:, None]

    is_fixed = path.costs.fixed.at[drifting.frames]
    if is_fixed.any():
        places = offsets[first:last][is_fixed][:1]
    else:
        places = offsets[np.linspace(start, stop - 1, _PLACES).astype(int)]
    drifts = [place + drift_shares * (offsets[first:last] - place) for place in places]
    holds = [path.in_place_of(first, course[first:last] + drift) for drift in drifts]
    to_beat = drifting.rank()
    to_beat = to_beat._replace(cost=to_beat.cost + WEIGHTS.moving * len(samples) * path.dt)
    for held in sorted(holds, key=Path.least_cost):
        keeps_fixed_frames = np.array_equal(held.values[is_fixed], drifting.values[is_fixed])
        if keeps_fixed_frames and held.least_cost() < to_beat.cost and held.rank() < to_beat:
            path.adopt(first, held)
            return True
    return False
