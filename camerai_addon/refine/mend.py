"""A second route for each span in which the path still has a grave fault."""

import numpy as np

from ..geometry.arrays import Floats, dot, ease, knots_for, runs, widened
from ..progress import Work, part
from .curves import spline
from .path import Path
from .route import Beam, Router

_RUN_UP = 3.0  # seconds on either side of the fault
_JOIN = 1.0  # seconds over which the new route leaves the old path, and rejoins it
_KNOT = 1 / 3  # seconds
_PULL = 100.0  # the cost of a knot that is a metre from the old path, at a join


def mend(path: Path, router: Router, fault: float) -> Work[None]:
    """The path has every frame, and `fault` is the ray cost that counts. A new route is kept where it is cheaper."""
    count = len(path.eyes)
    for start, stop in runs(widened(path.ray_costs >= fault, round(_RUN_UP / path.dt))):
        eyes = yield from part(_reroute(path, router, start, stop), start / count, stop / count)
        fresh = path.part(start, stop, eyes)
        if fresh.total() < path.part(start, stop).total():
            path.adopt(start, fresh)


def _reroute(path: Path, router: Router, start: int, stop: int) -> Work[Floats]:
    old, frames = path.eyes, np.arange(start, stop)
    from_joins = np.minimum(
        frames - start if start else np.inf, stop - 1 - frames if stop < len(old) else frames + np.inf
    )
    freedom = ease(from_joins * path.dt / _JOIN)

    def toll(places: Floats, frame: int) -> Floats:
        return _PULL * (freedom[frame - start] < 1) * dot(places - old[frame], places - old[frame])

    if start:
        velocity = (old[start] - old[start - 1]) / path.dt
        beam = Beam(old[None, start], velocity[None], np.zeros((1, 3)), np.zeros(1))
    else:
        beam = router.opening()
    knots = knots_for(stop - start, _KNOT / path.dt)
    places = yield from router.route(beam, start + knots, toll)
    return old[start:stop] + freedom[:, None] * (spline(places, knots, stop - start) - old[start:stop])
