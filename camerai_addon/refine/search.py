"""The refiner's stages, in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..chase.lerp import trail
from ..geometry.arrays import knots_for
from ..geometry.rays import RayCaster
from ..progress import Work, part
from ..shot import Shot
from ..take import Stretch, Track
from .calm import Calm, in_slow_motion
from .costs import Costs
from .curves import spline
from .mend import mend, trails
from .path import Path
from .relax import bump, iron, pull
from .rest import hold_still
from .route import Router
from .safety import TOUCHING, Safety
from .view import LOST, MASKED, View
from .wish import Brief

# In seconds.
_KNOT = 0.5
_SHUT_OUT = 0.4  # of losing the subject, which is worth a second search
_COARSE_STEP = 1 / 8

_MENDABLE, _WIDER = 0.5, 4  # where the subject is lost in under this share of frames, a beam so much wider tries again

# A sweep is a kind of change, and the length of the windows that try it.
_Sweep = tuple[Callable[[Path, float, np.random.Generator], None], float]
_PULLING = tuple((pull, seconds) for seconds in (24.0, 12.0, 8.0, 16.0, 6.0, 10.0, 4.0))
_CALMING = ((iron, 3.0), (bump, 3.0), (bump, 8.0), (bump, 1.8), (iron, 1.6), (bump, 5.0))
_CLEARING = tuple((partial(bump, only_trouble=True), seconds) for seconds in (1.5, 0.7, 1.0, 2.5, 0.5))
_FINISHING = ((iron, 2.5), (iron, 1.2), (iron, 2.0), (iron, 1.0))


@dataclass(frozen=True)
class _Effort:
    """Cameras in the beam, and rounds of each kind of bump."""

    width: int
    calming: int
    clearing: int


_EFFORTS = {"draft": _Effort(48, 2, 1), "final": _Effort(128, 3, 4)}


def refine(
    stretch: Stretch, proposal: Track, brief: Brief, shot: Shot, bulk: RayCaster, exact: RayCaster
) -> Work[Track]:
    """`bulk` casts the rays of the search, and `exact` gives its clearances."""
    if len(stretch.times) < 2:
        return Track(proposal.eyes, brief.aim(stretch, proposal.eyes, np.zeros(1)))
    (stretch, slowing), rng = in_slow_motion(stretch), np.random.default_rng(shot.seed)

    def search(order: slice) -> Work[Path]:
        played = stretch.part(order)
        wish = brief.wish(played, proposal.eyes[order])
        calm, safety = Calm.of(played, wish, shot.smoothing, slowing), Safety(played.times, bulk, exact)
        return _search(Costs(safety, View(played, wish, bulk), calm, wish, played.fps), _EFFORTS[shot.quality], rng)

    order = slice(None)
    path = yield from part(search(order), 0, 0.8)
    if (path.ray_costs >= LOST).sum() * path.dt > _SHUT_OUT:
        # Going forwards, nothing warns of a door that will close. Going backwards, the camera is already through it.
        backwards = yield from part(search(slice(None, None, -1)), 0.8, 1)
        if backwards.total() < path.total():
            path, order = backwards, slice(None, None, -1)
    eyes = path.eyes[order]
    if path.ray_costs.max() >= TOUCHING:  # no clean way was found, so slide along whatever is in this one
        eyes = trail(exact, Track(eyes, proposal.aims), stretch.times, lag=0).eyes
    return Track(eyes, brief.aim(stretch, eyes, path.costs.calm.rest[order]))


def _search(costs: Costs, effort: _Effort, rng: np.random.Generator) -> Work[Path]:
    """Coarse to fine: a route at the knots, calmed at a few samples a second, then cleared at every frame."""
    count = len(costs.wish.centres)
    router, knots = Router(costs, effort.width, rng, costs.wish.guides), knots_for(count, _KNOT * costs.fps)
    eyes = spline((yield from part(router.route(router.opening(), knots), 0, 0.5)), knots, count)

    coarse = np.arange(0, count, min(max(round(_COARSE_STEP * costs.fps), 1), count - 1))
    path = Path(costs, coarse, eyes[coarse])
    yield from part(_sweep(path, (_PULLING + _CALMING) * effort.calming, rng), 0.5, 0.75)

    path = Path(costs, np.arange(count), spline(path.eyes, coarse, count))
    clear = partial(_sweep, sweeps=_CLEARING * effort.clearing, rng=rng)
    yield from part(clear(path), 0.75, 0.85)
    router = replace(router, guides=trails(costs.wish))
    masked = MASKED if (path.ray_costs >= MASKED).sum() * path.dt > _SHUT_OUT else LOST
    for fault in (masked, LOST):  # a route is partly luck, and a lost subject is worth a second throw
        if 0 < (path.ray_costs >= fault).mean() < _MENDABLE:
            yield from part(mend(path, replace(router, width=_WIDER * effort.width), fault, clear), 0.85, 0.88)
    if path.ray_costs.max() >= TOUCHING:
        yield from part(mend(path, replace(router, careful=True), TOUCHING, clear), 0.88, 0.9)
        yield from part(clear(path), 0.9, 0.95)
    yield from part(_sweep(path, _FINISHING, rng), 0.95, 1)
    hold_still(path)
    return path


def _sweep(path: Path, sweeps: Sequence[_Sweep], rng: np.random.Generator) -> Work[None]:
    for done, (change, seconds) in enumerate(sweeps):
        change(path, seconds, rng)
        yield done / len(sweeps)
