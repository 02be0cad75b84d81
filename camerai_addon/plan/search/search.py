"""The refiner's stages, in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ...geometry.rays.caster import RayCaster
from ...geometry.track import Track
from ...goals.chase.lerp import trail
from ...goals.fixed_frames import Fixed
from ...goals.goal import Brief
from ...goals.pin_transition import Lure
from ...scene.stretch import Stretch
from ...shot.intent import Intent
from ...support.progress import Work, part
from ..costs.costs import Costs
from ..costs.safety import TOUCHING, Safety
from ..costs.smoothness import Calm, in_slow_motion
from ..costs.view import LOST, MASKED, View
from .path import Path
from .relax import bump, iron, join, pull
from .reroute import mend, trails
from .rest import hold_still
from .route import Router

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
_FINISHING = ((join, 1.5), (join, 0.8), (iron, 2.5), (iron, 1.2), (iron, 2.0), (iron, 1.0))


@dataclass(frozen=True)
class _Effort:
    """Cameras in the beam, and rounds of each kind of bump."""

    width: int
    calming: int
    clearing: int


_EFFORTS = {"draft": _Effort(48, 2, 1), "final": _Effort(128, 3, 4)}
_DETOUR = 3  # times the rounds of calming, which is what a swing out to a pin or round a repair takes to settle


class Surroundings(NamedTuple):
    """`bulk` casts the rays of the search, `exact` gives its clearances, and `fence` has the bounds, if any."""

    bulk: RayCaster
    exact: RayCaster
    fence: Fence | None = None


def refine(
    stretch: Stretch, proposal: Track, brief: Brief, intent: Intent, around: Surroundings, fixed: Floats
) -> Work[tuple[Track, Floats]]:
    """The track through the poses that are `fixed` (n, 6), and what rays found against it (n,)."""
    if len(stretch.times) < 2:
        eyes = around.fence.pushed_in(proposal.eyes, stretch.times) if around.fence else proposal.eyes
        poses = np.hstack([eyes, _banked(brief.aim(stretch, eyes, np.zeros(1)))])
        return Track.of(np.where(np.isnan(fixed), poses, fixed)), np.zeros(1)
    (stretch, slowing), rng = in_slow_motion(stretch), np.random.default_rng(intent.seed)

    def costs_of(order: slice) -> Costs:
        played, given = stretch.part(order), Fixed(fixed[order], stretch.fps)
        wish = brief.wish(played, proposal.eyes[order])
        if fence := around.fence:
            wish.settle_for(fence.slowed(fence.pushed_in(wish.guides[-1], played.times)), played.fps)
        lure = Lure.over(wish, played, given, around.bulk) if given.runs else None
        calm, safety = Calm.of(played, wish, intent.smoothing, slowing), Safety(played.times, *around)
        return Costs(safety, View(played, wish, around.bulk), calm, wish, played.fps, given, lure)

    costs, effort, reverse = costs_of(slice(None)), _EFFORTS[intent.quality], slice(None, None, -1)
    if brief.detour or len(costs.fixed.pins):
        effort = replace(effort, calming=_DETOUR * effort.calming)
    path, order = (yield from part(_search(costs, effort, rng), 0, 0.8)), slice(None)
    if (path.ray_costs >= LOST).sum() * path.dt > _SHUT_OUT:
        # Going forwards, nothing warns of a door that will close. Going backwards, the camera is already through it.
        backwards = yield from part(_search(costs_of(reverse), effort, rng), 0.8, 1)
        if backwards.total() < path.total():
            path, order = backwards, reverse
    eyes = path.eyes[order]
    if path.ray_costs.max() >= TOUCHING:  # no clean way was found, so slide along whatever is in this one
        eyes = trail(around.exact, Track(eyes, proposal.aims), stretch.times, lag=0).eyes
    if around.fence:
        eyes = around.fence.pushed_in(around.fence.slowed(eyes), stretch.times, KEPT_FROM_VOLUMES / 2)
    eyes = costs.fixed.met(eyes)
    angles = _banked(brief.aim(stretch, eyes, costs.calm.rest))
    return Track.of(np.hstack([eyes, costs.lure.turned(angles) if costs.lure else angles])), path.ray_costs[order]


def _banked(aims: Floats) -> Floats:
    return np.pad(aims, [(0, 0), (0, 3 - aims.shape[1])])


def _search(costs: Costs, effort: _Effort, rng: np.random.Generator) -> Work[Path]:
    """Coarse to fine: a route at the knots, calmed at a few samples a second, then cleared at every frame."""
    count = len(costs.wish.centres)
    guides = costs.safety.in_bounds(costs.wish.guides, np.arange(count))
    router, knots = Router(costs, effort.width, rng, guides), costs.fixed.knots(0, count, _KNOT * costs.fps)
    eyes = costs.through((yield from part(router.route(router.opening(), knots), 0, 0.5)), knots, count)

    coarse = np.arange(0, count, min(max(round(_COARSE_STEP * costs.fps), 1), count - 1))
    path = Path(costs, coarse, eyes[coarse])
    yield from part(_sweep(path, (_PULLING + _CALMING) * effort.calming, rng), 0.5, 0.75)

    path = Path(costs, np.arange(count), costs.through(path.eyes, coarse, count))
    clear = partial(_sweep, sweeps=_CLEARING * effort.clearing, rng=rng)
    yield from part(clear(path), 0.75, 0.85)
    router = replace(router, guides=trails(costs.wish))
    polish = partial(_sweep, sweeps=(_CLEARING + _CALMING) * effort.clearing, rng=rng)
    masked = MASKED if (path.ray_costs >= MASKED).sum() * path.dt > _SHUT_OUT else LOST
    for fault in (masked, LOST):  # a route is partly luck, and a lost subject is worth a second throw
        if 0 < (path.ray_costs >= fault).mean() < _MENDABLE:
            yield from part(mend(path, replace(router, width=_WIDER * effort.width), fault, polish), 0.85, 0.88)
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
