"""Mends the runs of a path that still have a grave fault: the next strategy is tried on the gravest run, in a loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import UP, Bools, Floats, Ints, dot, ease, length, resample, runs, widened
from ..geometry.bounds import KEPT_FROM_VOLUMES
from ..goals.chase.agent import RING_RADIUS
from ..goals.goal import BREACH, UNSAFE, Fault, Guidance, has
from ..goals.pinned import LONGEST_TRIP
from ..goals.weights import WEIGHTS
from ..support.progress import Work, part
from .search.path import Path
from .search.route import Beam, Penalty, Router, grid_route
from .search.search import Search

_RUN_UP = 3.0  # seconds on either side of a fault
_JOIN = 1.0  # seconds over which the new route leaves the old path, and rejoins it
_KNOT = 1 / 3  # seconds
_WIDER = 4  # times the first route's beam
_FOOTSTEP_GAPS = (1.5, 2.5)  # metres behind the subject
_FOOTSTEP_RISE = 0.6  # metres above its middle
_MOST_REMOTE = 4.0  # times the run-up and the gaps

_GLIMPSE = 0.2  # seconds for which a part of the subject may be hidden before a flight gives way to a route
_NOTICEABLE = 0.5  # seconds without the subject
_SHUT_OUT = 1.0  # seconds without it, as behind a door that has closed
_RUINOUS = 2.0  # seconds without it, which no pin is worth


@dataclass(frozen=True)
class FaultyRun:
    """Frames from `start` to before `stop` that have some faults, with a run-up. The path has every frame."""

    path: Path
    faults: Fault
    start: int
    stop: int

    def frames_of(self, path: Path) -> Bools:
        """Which frames of the run have one of the faults, on this or another path."""
        return has(path.faults[self.start : self.stop], self.faults)


# It returns a better path, or the same one where it found none.
Strategy = Callable[[FaultyRun, Search], Work[Path]]


def reroute(run: FaultyRun, search: Search) -> Work[Path]:
    """The path with a new route through the run, from a wide beam."""
    return _rerouted(run, search, _WIDER * search.effort.width)


def reroute_carefully(run: FaultyRun, search: Search) -> Work[Path]:
    """A route with exact clearances at every frame, which notice the thin things that a quick route misses."""
    return _rerouted(run, search, search.effort.width, careful=True)


def stay_close(run: FaultyRun, search: Search) -> Work[Path]:
    """The route that never loses sight of the subject, however cramped that is."""
    knots = _knots(run)
    route = yield from part(grid_route(run.path.costs, knots, _rejoining(run)), 0, 0.5)
    return (yield from part(_joined(run, search, route, knots), 0.5, 1))


def run_up_frames(path: Path) -> int:
    """How many frames on either side of a fault a new route needs, to go calmly round it."""
    return max(round(_RUN_UP * _remoteness(path.costs.goal.guidance) / path.dt), 1)


def _remoteness(guidance: Guidance) -> float:
    """A camera that keeps further off, as for a long lens, has further to go, and must set out so much sooner."""
    return min(max(guidance.radius / RING_RADIUS, 1), _MOST_REMOTE)


def _footsteps(guidance: Guidance) -> Floats:
    """Two tracks (2, n, 3) that follow in the subject's footsteps, and so fit through whatever that does."""
    travelled = np.append(0, length(np.diff(guidance.centres, axis=0)).cumsum())
    gaps = np.multiply(_FOOTSTEP_GAPS, _remoteness(guidance))
    return np.array([resample(guidance.centres, travelled, travelled - gap) for gap in gaps]) + _FOOTSTEP_RISE * UP


def _rerouted(run: FaultyRun, search: Search, width: int, careful: bool = False) -> Work[Path]:
    path = run.path
    router = Router(path.costs, width, search.rng, _footsteps(path.costs.goal.guidance), careful)
    if run.start:
        values = path.values[None, run.start]
        beam = Beam(values, (values - path.values[run.start - 1]) / path.dt, np.zeros_like(values), np.zeros(1))
    else:
        beam = router.opening()
    knots = _knots(run)
    route = yield from part(router.route(beam, knots, _rejoining(run)), 0, 0.5)
    return (yield from part(_joined(run, search, route, knots), 0.5, 1))


def _knots(run: FaultyRun) -> Ints:
    return run.path.costs.fixed.knots(run.start, run.stop, _KNOT / run.path.dt)


def _rejoining(run: FaultyRun) -> Penalty:
    freedom = _freedom(run)

    def penalty(values: Floats, frame: int) -> Floats:
        weight = WEIGHTS.rejoining if freedom[frame - run.start] < 1 else 0
        aside = values - run.path.values[frame]
        return weight * dot(aside, aside)

    return penalty


def _joined(run: FaultyRun, search: Search, route: Floats, knots: Ints) -> Work[Path]:
    """The path with a route (m, k) through some knots (m,) in place of the run, if it is then better."""
    path = run.path
    start = run.start
    stop = run.stop
    old = path.values[start:stop]
    freedom = _freedom(run)
    joined = path.in_place_of(start, old + freedom[:, None] * (path.costs.through(route, knots, stop) - old))
    joined.freedom = freedom  # or its ends would drift off the path, and the way back would undo all that it gains
    yield from part(search.polish(joined), 0, 0.5)  # a good route that grazes a corner would lose unpolished
    if joined.rank() < path.part(start, stop).rank():
        path.adopt(start, joined)
        path.rerouted[start:stop] = True
        yield from part(search.clear(path), 0.5, 1)
    return path


def _freedom(run: FaultyRun) -> Floats:
    """The new route's share of each frame in the run. It falls to 0 at an end where the old path goes on."""
    frames = np.arange(run.start, run.stop)
    from_joins = np.full(len(frames), np.inf)
    if run.start > 0:
        from_joins = np.minimum(from_joins, frames - frames[0])
    if run.stop < len(run.path.frames):
        from_joins = np.minimum(from_joins, frames[-1] - frames)
    return ease(from_joins * run.path.dt / _JOIN)


def drop_pins(run: FaultyRun, search: Search) -> Work[Path]:
    """Searches afresh without the nearest pin, and then without the next too, until most of the fault is gone."""
    path = run.path
    fixed = path.costs.fixed
    faulty = run.start + np.flatnonzero(run.frames_of(path))
    gaps = {pin: abs(faulty - pin).min() * path.dt for pin in fixed.optional}
    suspects = sorted((pin for pin in gaps if gaps[pin] <= LONGEST_TRIP), key=gaps.__getitem__)
    count = 0
    while count < len(suspects):
        # Twice as many go each time, so that a fault which is none of their doing is soon given up on.
        more = min(max(2 * count, 1), len(suspects))
        costs = path.costs.without_pins(suspects[:more])
        fresh = yield from part(search.first_path(costs), count / len(suspects), more / len(suspects))
        if 2 * run.frames_of(fresh).sum() < len(faulty):
            return fresh
        count = more
    return path


class _Rule(NamedTuple):
    """A strategy, and the faults that it is for once they last for some `seconds` of a run.

    One that is `only_flown` is for frames that have had no route yet. One that is `early` has twice the usual run-up,
    which is what it takes to get ahead of the subject, as for stairs going down.
    """

    faults: Fault
    strategy: Strategy
    seconds: float = 0.0
    only_flown: bool = False
    early: bool = False


# In the order in which they are tried. Bumps would hide the grave faults with a jolt, or not mend them at all.
_GRAVE_RULES = (
    _Rule(UNSAFE | BREACH | Fault.WHIP, reroute),
    _Rule(Fault.LOST, stay_close, _SHUT_OUT),
    _Rule(Fault.LOST, reroute, _NOTICEABLE, early=True),
)
_RULES = (
    *_GRAVE_RULES,
    _Rule(UNSAFE | BREACH, reroute_carefully),
    _Rule(UNSAFE | BREACH | Fault.WHIP, drop_pins),
    _Rule(Fault.LOST | Fault.OVER_THE_WALLS, reroute),
    _Rule(Fault.LOST, drop_pins, _RUINOUS),
    _Rule(Fault.HIDDEN | Fault.NOT_WHOLE | Fault.CROPPED, reroute, _GLIMPSE, only_flown=True),
    _Rule(Fault.HIDDEN | Fault.NOT_WHOLE, reroute, _NOTICEABLE),
    _Rule(Fault.NOT_WHOLE, reroute, _GLIMPSE, early=True),
)


def recover(path: Path, search: Search) -> Work[Path]:
    """The best path that the rules lead to. Each is tried at most once on a frame, for each set of pins."""
    return _recovered(path, search, _RULES)


def recover_flight(flight: Path, search: Search) -> Work[Path]:
    """A flight that has every frame and is not calmed yet, with a route wherever it has a grave fault."""
    return _recovered(flight, search, _GRAVE_RULES)


def needs_a_route(flight: Path) -> bool:
    """Whether `recover_flight` has anything to do, as far as a few samples a second show."""
    return any(has(flight.faults, rule.faults).sum() * flight.dt > rule.seconds for rule in _GRAVE_RULES)


def _recovered(path: Path, search: Search, rules: Sequence[_Rule]) -> Work[Path]:
    tried = np.zeros((len(rules), len(path.frames)), bool)
    done = 0.0
    while found := _next_attempt(path, rules, tried, search.faults):
        row, run = found
        tried[row, run.start : run.stop] = True
        reached = done + (1 - done) / 4  # nobody knows how many attempts are still to come
        better = yield from part(rules[row].strategy(run, search), done, reached)
        if better.costs is not path.costs:
            tried[:] = False
        path = better
        done = reached
    return path


def _next_attempt(path: Path, rules: Sequence[_Rule], tried: Bools, wanted: Fault) -> tuple[int, FaultyRun] | None:
    """The first rule that has a run left to try, and that run."""
    faults = path.faults
    for row, rule in enumerate(rules):
        faulty = has(faults, rule.faults & wanted)
        if rule.only_flown:
            faulty &= ~path.rerouted
        run_up = run_up_frames(path) * (2 if rule.early else 1)
        for start, stop in runs(widened(faulty, run_up)):
            untried = faulty[start:stop] & ~tried[row, start:stop]
            if untried.sum() * path.dt > rule.seconds:
                return row, FaultyRun(path, rule.faults, start, stop)
    return None


def last_check(path: Path) -> Path:
    """The path exactly within its bounds, unless that would bring a collision or break another bound."""
    costs = path.costs
    fence = costs.safety.fence
    if not fence.is_set:
        return path
    eyes = fence.pushed_in(fence.slowed(path.eyes), costs.safety.times, KEPT_FROM_VOLUMES / 2)
    trimmed = Path.along(costs, eyes)
    trimmed.rerouted = path.rerouted
    before, after = path.rank(), trimmed.rank()
    if after.collisions > before.collisions or after.frames_in_breach > before.frames_in_breach:
        return path
    return trimmed
