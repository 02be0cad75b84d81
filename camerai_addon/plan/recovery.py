"""Mends the runs of a path that still have a grave fault: the next strategy is tried on the gravest run, in a loop."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import UP, Bools, Floats, Ints, dot, ease, length, resample, runs, widened
from ..geometry.bounds import KEPT_FROM_VOLUMES
from ..goals.chase.agent import RING_RADIUS
from ..goals.fixed_frames import FixedFrames
from ..goals.goal import BREACH, UNSAFE, Fault, Guidance, has
from ..goals.pinned import LONGEST_TRIP
from ..goals.weights import WEIGHTS
from ..support.progress import Work, part
from .costs.costs import Costs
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
class Means:
    """What strategies may draw on: the search, the frames of the user's pins, and the costs for other fixed frames."""

    search: Search
    pins: Collection[int]
    costs_for: Callable[[FixedFrames], Costs]


@dataclass(frozen=True)
class Trouble:
    """Some faults of a path that has every frame. The span from `start` to before `stop` has them, and a run-up."""

    path: Path
    faults: Fault
    start: int
    stop: int

    def frames_of(self, path: Path) -> Bools:
        """Which frames of the span have one of the faults, on this or another path."""
        return has(path.faults[self.start : self.stop], self.faults)


# It returns a better path, or the same one where it found none.
Strategy = Callable[[Trouble, Means], Work[Path]]


def reroute(trouble: Trouble, means: Means) -> Work[Path]:
    """A route with a wide beam."""
    return _rerouted(trouble, means, _WIDER * means.search.effort.width)


def reroute_backwards(trouble: Trouble, means: Means) -> Work[Path]:
    """Going forwards, nothing warns of a door that will close. Going backwards, the camera is already through it."""
    return _rerouted(trouble, means, _WIDER * means.search.effort.width, direction=-1)


def reroute_carefully(trouble: Trouble, means: Means) -> Work[Path]:
    """A route with exact clearances at every frame, which notice the thin things that a quick route misses."""
    return _rerouted(trouble, means, means.search.effort.width, careful=True)


def stay_close(trouble: Trouble, means: Means) -> Work[Path]:
    """The route that never loses sight of the subject, however cramped that is."""
    knots = _knots(trouble)
    route = yield from part(grid_route(trouble.path.costs, knots, _rejoining(trouble)), 0, 0.5)
    return (yield from part(_joined(trouble, means, route, knots), 0.5, 1))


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


def _rerouted(trouble: Trouble, means: Means, width: int, careful: bool = False, direction: int = 1) -> Work[Path]:
    path = trouble.path
    router = Router(path.costs, width, means.search.rng, _footsteps(path.costs.goal.guidance), careful, direction)
    knots = _knots(trouble)
    in_order = knots[::direction]
    departure = _departure(path, router, in_order[0])
    route = yield from part(router.route(departure, in_order, _rejoining(trouble)), 0, 0.5)
    return (yield from part(_joined(trouble, means, route[::direction], knots), 0.5, 1))


def _knots(trouble: Trouble) -> Ints:
    return trouble.path.costs.fixed.knots(trouble.start, trouble.stop, _KNOT / trouble.path.dt)


def _rejoining(trouble: Trouble) -> Penalty:
    freedom = _freedom(trouble)

    def penalty(values: Floats, frame: int) -> Floats:
        weight = WEIGHTS.rejoining if freedom[frame - trouble.start] < 1 else 0
        aside = values - trouble.path.values[frame]
        return weight * dot(aside, aside)

    return penalty


def _joined(trouble: Trouble, means: Means, route: Floats, knots: Ints) -> Work[Path]:
    """The path with a route (m, k) through some knots (m,) in place of the span, if it is then better."""
    path = trouble.path
    start = trouble.start
    stop = trouble.stop
    old = path.values[start:stop]
    freedom = _freedom(trouble)
    joined = path.in_place_of(start, old + freedom[:, None] * (path.costs.through(route, knots, stop) - old))
    joined.freedom = freedom  # or its ends would drift off the path, and the way back would undo all that it gains
    yield from part(means.search.polish(joined), 0, 0.5)  # a good route that grazes a corner would lose unpolished
    if joined.rank() < path.part(start, stop).rank():
        path.adopt(start, joined)
        path.rerouted[start:stop] = True
        yield from part(means.search.clear(path), 0.5, 1)
    return path


def _freedom(trouble: Trouble) -> Floats:
    """The new route's share of each frame in the span. It falls to 0 at an end where the old path goes on."""
    frames = np.arange(trouble.start, trouble.stop)
    from_joins = np.full(len(frames), np.inf)
    if trouble.start > 0:
        from_joins = np.minimum(from_joins, frames - frames[0])
    if trouble.stop < len(trouble.path.frames):
        from_joins = np.minimum(from_joins, frames[-1] - frames)
    return ease(from_joins * trouble.path.dt / _JOIN)


def _departure(path: Path, router: Router, frame: int) -> Beam:
    """The path's own camera at a frame, or cameras all round the subject where no path comes before that."""
    before = frame - router.direction
    if not 0 <= before < len(path.frames):
        return router.opening(frame)
    values = path.values[None, frame]
    velocities = (values - path.values[before]) / path.dt
    return Beam(values, velocities, np.zeros_like(values), np.zeros(1))


def drop_pins(trouble: Trouble, means: Means) -> Work[Path]:
    """Searches afresh without the nearest pin, and then without the next too, until most of the fault is gone."""
    path = trouble.path
    fixed = path.costs.fixed
    faulty = trouble.start + np.flatnonzero(trouble.frames_of(path))
    gaps = {pin: abs(faulty - pin).min() * path.dt for pin in means.pins if fixed.at[pin]}
    suspects = sorted((pin for pin in gaps if gaps[pin] <= LONGEST_TRIP), key=gaps.__getitem__)
    count = 0
    while count < len(suspects):
        # Twice as many go each time, so that a fault which is none of their doing is soon given up on.
        more = min(max(2 * count, 1), len(suspects))
        costs = means.costs_for(fixed.without(suspects[:more]))
        fresh = yield from part(means.search.first_path(costs), count / len(suspects), more / len(suspects))
        if 2 * trouble.frames_of(fresh).sum() < len(faulty):
            return fresh
        count = more
    return path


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


def last_check(path: Path) -> Path:
    """The path exactly within its bounds, unless that would bring a collision or break another bound."""
    costs = path.costs
    fence = costs.safety.fence
    if not fence:
        return path
    eyes = fence.pushed_in(fence.slowed(path.eyes), costs.safety.times, KEPT_FROM_VOLUMES / 2)
    trimmed = Path.along(costs, eyes)
    trimmed.rerouted = path.rerouted
    before, after = path.rank(), trimmed.rank()
    if after.collisions > before.collisions or after.frames_in_breach > before.frames_in_breach:
        return path
    return trimmed
