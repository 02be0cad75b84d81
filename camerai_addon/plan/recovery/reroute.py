"""Strategies that find another route through a faulty span, and join it to the path on either side."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, dot, ease, length, resample
from ...goals.chase.agent import RING_RADIUS
from ...goals.goal import Guidance
from ...goals.weights import WEIGHTS
from ...support.progress import Work, part
from ..search.escort import escort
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
    """A wider beam, which also steers for the subject's own footsteps."""
    return _rerouted(trouble, means, _router(trouble.path, means))


def reroute_quickly(trouble: Trouble, means: Means) -> Work[Path]:
    """A span's first route, in place of the flight. It gets no more effort than a route of a whole shot would."""
    effort = means.search.effort
    router = replace(_router(trouble.path, means), width=effort.width)
    search = replace(means.search, effort=effort._replace(clearing=1))
    return _rerouted(trouble, replace(means, search=search), router, search.shortest_knot)


def reroute_backwards(trouble: Trouble, means: Means) -> Work[Path]:
    """Going forwards, nothing warns of a door that will close. Going backwards, the camera is already through it."""
    return _rerouted(trouble, means, replace(_router(trouble.path, means), direction=-1))


def stay_close(trouble: Trouble, means: Means, spacing: float = _KNOT) -> Work[Path]:
    """The route that never loses sight of the subject, however cramped that is."""
    knots = _knots(trouble, spacing)
    route = yield from part(escort(trouble.path.costs, knots, _rejoining(trouble)), 0, 0.5)
    return (yield from part(_joined(trouble, means, route, knots), 0.5, 1))


def stay_close_carefully(trouble: Trouble, means: Means) -> Work[Path]:
    """Twice as many knots, between which a door has less time to catch the camera."""
    return stay_close(trouble, means, _KNOT / 2)


def reroute_carefully(trouble: Trouble, means: Means) -> Work[Path]:
    """Exact clearances at every frame, which notice the thin things that a quick route misses."""
    router = replace(_router(trouble.path, means), width=means.search.effort.width, careful=True)
    return _rerouted(trouble, means, router)


def run_up_frames(path: Path) -> int:
    """How many frames on either side of a fault a new route needs, to go calmly round it."""
    return max(round(_RUN_UP * _remoteness(path.costs.goal.guidance) / path.dt), 1)


def _remoteness(guidance: Guidance) -> float:
    """A camera that keeps further off, as for a long lens, has further to go, and must set out so much sooner."""
    return min(max(guidance.radius / RING_RADIUS, 1), _MOST_REMOTE)


def _router(path: Path, means: Means) -> Router:
    """Its guides follow in the subject's footsteps, and so fit through whatever that does."""
    guidance = path.costs.goal.guidance
    travelled = np.append(0, length(np.diff(guidance.centres, axis=0)).cumsum())
    gaps = np.multiply(_FOOTSTEP_GAPS, _remoteness(guidance))
    footsteps = np.array([resample(guidance.centres, travelled, travelled - gap) for gap in gaps])
    return Router(path.costs, _WIDER * means.search.effort.width, means.search.rng, footsteps + _FOOTSTEP_RISE * UP)


def _rerouted(trouble: Trouble, means: Means, router: Router, spacing: float = _KNOT) -> Work[Path]:
    knots = _knots(trouble, spacing)
    in_order = knots[:: router.direction]
    departure = _departure(trouble.path, router, in_order[0])
    route = yield from part(router.route(departure, in_order, _rejoining(trouble)), 0, 0.7)
    return (yield from part(_joined(trouble, means, route[:: router.direction], knots), 0.7, 1))


def _knots(trouble: Trouble, seconds: float) -> Ints:
    return trouble.path.costs.fixed.knots(trouble.start, trouble.stop, seconds / trouble.path.dt)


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
    yield from part(means.search.polish(joined), 0, 0.8)  # a good route that grazes a corner would lose unpolished
    if joined.rank() < path.part(start, stop).rank():
        path.adopt(start, joined)
        path.rerouted[start:stop] = True
        yield from part(means.search.clear(path), 0.8, 1)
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
