"""A second route for each span in which the path still has a grave fault."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import UP, Floats, dot, ease, length, resample, runs, widened
from ...goals.chase.agent import RING_RADIUS
from ...goals.goal import FLAW, Wish
from ...support.progress import Work, part
from .path import Path
from .route import Beam, Router

_RUN_UP = 3.0  # seconds on either side of the fault
_JOIN = 1.0  # seconds over which the new route leaves the old path, and rejoins it
_KNOT = 1 / 3  # seconds
_PULL = 100.0  # the cost of a knot that is a metre from the old path, at a join
_TRAIL_GAPS, _TRAIL_RISE = (1.5, 2.5), 0.6  # metres behind the subject, and above its middle
_MOST_REMOTE = 4.0  # times the run-up and the gaps

Polish = Callable[[Path], Work[None]]


def mend(path: Path, router: Router, fault: float, polish: Polish) -> Work[None]:
    """The path has every frame, and `fault` is the ray cost that counts. A new route is kept where it is cheaper."""
    count, faulty = len(path.eyes), path.ray_costs >= fault
    run_up = round(_RUN_UP * _remoteness(path.costs.wish) / path.dt)
    for start, stop in runs(path.ray_costs >= FLAW):  # the wrong turn was taken where the view first suffered
        faulty[start:stop] = widened(faulty[start:stop], run_up)
    for start, stop in runs(widened(faulty, run_up)):
        fresh = yield from part(_reroute(path, router, start, stop, polish), start / count, stop / count)
        if fresh.total() < path.part(start, stop).total():
            path.adopt(start, fresh)


def trails(wish: Wish) -> Floats:
    """Tracks (k, n, 3) in the subject's own footsteps, which fit through whatever it does."""
    along = np.append(0, length(np.diff(wish.centres, axis=0)).cumsum())
    gaps = np.multiply(_TRAIL_GAPS, _remoteness(wish))
    return np.array([resample(wish.centres, along, along - gap) + _TRAIL_RISE * UP for gap in gaps])


def _remoteness(wish: Wish) -> float:
    """A camera that keeps further off, as for a long lens, has further to go, and must set out so much sooner."""
    return min(max(wish.radius / RING_RADIUS, 1), _MOST_REMOTE)


def _reroute(path: Path, router: Router, start: int, stop: int, polish: Polish) -> Work[Path]:
    old, frames = path.eyes, np.arange(start, stop)
    from_joins = np.minimum(
        frames - start if start else np.inf, stop - 1 - frames if stop < len(old) else frames + np.inf
    )
    freedom = ease(from_joins * path.dt / _JOIN)

    def toll(places: Floats, frame: int) -> Floats:
        return _PULL * (freedom[frame - start] < 1) * dot(places - old[frame], places - old[frame])

    def joined(eyes: Floats) -> Path:
        return path.part(start, stop, old[start:stop] + freedom[:, None] * (eyes - old[start:stop]))

    if start:
        velocity = (old[start] - old[start - 1]) / path.dt
        beam = Beam(old[None, start], velocity[None], np.zeros((1, 3)), np.zeros(1))
    else:
        beam = router.opening()
    knots = path.costs.fixed.knots(start, stop, _KNOT / path.dt)
    places = yield from part(router.route(beam, knots, toll), 0, 0.7)
    fresh = path.part(start, stop, path.costs.through(places, knots, stop))
    yield from part(polish(fresh), 0.7, 1)  # a good route may graze a corner, and would lose to a polished bad one
    return joined(fresh.eyes)
