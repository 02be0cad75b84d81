"""Strategies that find another route through a faulty span, and join it to the path on either side."""

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, dot, ease, length, resample
from ...goals.chase.agent import RING_RADIUS
from ...goals.goal import Guidance
from ...goals.weights import WEIGHTS
from ...support.progress import Work, part
from ..search.escort import grid_route
from ..search.path import Path
from ..search.route import Beam, Penalty, Router
from .trouble import Means, Trouble

_RUN_UP = 3.0  # seconds on either side of a fault
_JOIN = 1.0  # seconds over which the new route leaves the old path, and rejoins it
_KNOT = 1 / 3  # seconds
_WIDER = 4  # times the first route's beam
_FOOTSTEP_GAPS = (1.5, 2.5)  # metres behind the subject
_FOOTSTEP_RISE = 0.6  # metres above its middle
_MOST_REMOTE = 4.0  # times the run-up and the gaps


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
