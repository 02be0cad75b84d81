"""The search's stages, from coarse to fine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import TINY, Floats, length
from ...geometry.track import slopes_of
from ...goals.goal import Guidance
from ...goals.score import ANY_FAULT, BREACH, UNSAFE, Fault
from ...support.progress import Work, part
from ..costs.costs import Costs
from .path import Path
from .relax import blur, bump, ease_joins, swing
from .rest import hold_ends, hold_still, keep_station
from .route import Router

_KNOT_SECONDS = (0.5, 1.0)  # between a route's knots, at least and at most
_KNOT_METRES = 0.6  # that the subject may travel between two, within those limits
_COARSE_STEP = 1 / 8  # seconds between the samples that are calmed
_DETOUR = 3  # times the rounds of calming, which is what a swing out to a pin or round a repair takes to settle


class Effort(NamedTuple):
    """The cameras in the beam, and the rounds of calming and of clearing."""

    width: int
    calming: int
    clearing: int


EFFORTS = {"draft": Effort(48, 2, 1), "final": Effort(128, 3, 4)}
_LEAST_EFFORT = Effort(12, 1, 1)

# A sweep is a kind of change, and the seconds of the windows that try it.
_Sweep = tuple[Callable[[Path, float, np.random.Generator], None], float]
_SWINGING = tuple((swing, seconds) for seconds in (24.0, 12.0, 8.0, 16.0, 6.0, 10.0, 4.0))
_CALMING = ((blur, 3.0), (bump, 3.0), (bump, 8.0), (bump, 1.8), (blur, 1.6), (bump, 5.0))
_CLEARING = (7.0, 1.5, 4.5, 3.0, 0.8)
_FINISHING = ((ease_joins, 1.5), (ease_joins, 0.8), (blur, 2.5), (blur, 1.2), (blur, 2.0), (blur, 1.0))


@dataclass(frozen=True)
class Search:
    """It goes out of its way only for some `faults`. A route's knots are at least `shortest_knot` seconds apart."""

    effort: Effort
    rng: np.random.Generator
    faults: Fault = ANY_FAULT
    shortest_knot: float = _KNOT_SECONDS[0]

    def narrowed(self, values: int, is_hopeless: bool) -> "Search":
        """The search for a mount with only one or two values, which has few ways to go and no other way round.

        A shot that the mount cannot get anyway is worth less effort still.
        """
        faults = UNSAFE | BREACH | Fault.WHIP
        if is_hopeless:
            return Search(_LEAST_EFFORT, self.rng, faults, _KNOT_SECONDS[1])
        effort = Effort(max(self.effort.width // 5, _LEAST_EFFORT.width), self.effort.calming - 1, 1)
        return Search(effort, self.rng, faults, values * _KNOT_SECONDS[0])

    def first_path(self, costs: Costs, sketch: Floats | None = None) -> Work[Path]:
        """A route through the whole stretch, calmed.

        It steers for the ideal track, and for the eyes (n, 3) of a sketch or else of the goal's proposal.
        """
        guidance = costs.goal.guidance
        count = len(costs.frames)
        proposal = guidance.proposal if sketch is None else sketch
        guides = costs.safety.in_bounds(np.stack([proposal, guidance.ideal]), costs.frames)
        router = Router(costs, self.effort.width, self.rng, guides)
        knots = costs.fixed.knots(0, count, max(_knot_seconds(costs), self.shortest_knot) * costs.fps)
        route = yield from part(router.route(router.opening(0), knots), 0, 0.6)

        path = coarse_path(costs, costs.through(route, knots, count))
        if sketch is not None:  # a narrow beam can miss what that has foreseen
            sketched = costs.through(costs.mount.following(sketch[knots], knots), knots, count)
            path = min(path, coarse_path(costs, sketched), key=Path.rank)
        path = yield from part(self.calmed(path, is_sketched=sketch is not None), 0.6, 1)
        path.rerouted[:] = True
        return path

    def calmed(self, coarse: Path, is_sketched: bool = False) -> Work[Path]:
        """A `coarse_path` is calmed, and then cleared of faults at every frame."""
        costs = coarse.costs
        yield from part(self._sweep(coarse, self._calming_sweeps(costs.goal.guidance, is_sketched)), 0, 0.6)
        path = Path(costs, costs.frames, costs.through(coarse.values, coarse.frames, len(costs.frames)))
        yield from part(self.clear(path), 0.6, 1)
        return path

    def clear(self, path: Path) -> Work[None]:
        """Bumps the path wherever it has a fault, until a round of that mends none."""
        rounds = self.effort.clearing
        for done in range(rounds):
            before = path.faults
            yield from part(self._sweep(path, self._clearing), done / rounds, (done + 1) / rounds)
            if np.array_equal(path.faults, before):
                return

    def polish(self, path: Path) -> Work[None]:
        """Both clears and calms a short path that has every frame."""
        return self._sweep(path, (self._clearing + _CALMING) * self.effort.clearing)

    def finish(self, path: Path) -> Work[None]:
        """Takes the last ripples out, and holds the camera still while the subject rests."""
        yield from self._sweep(path, _FINISHING)
        keep_station(path)
        hold_still(path)
        hold_ends(path)

    @property
    def _clearing(self) -> tuple[_Sweep, ...]:
        return tuple((partial(bump, only_faults=self.faults), seconds) for seconds in _CLEARING)

    def _calming_sweeps(self, guidance: Guidance, is_sketched: bool) -> Sequence[_Sweep]:
        rounds = self.effort.calming
        if guidance.is_detour:
            return (_SWINGING + _CALMING) * rounds * _DETOUR
        if is_sketched:  # which has tried every side
            return _CALMING * rounds
        if guidance.is_flown or guidance.is_slow_to_rate:  # later swings gain too little to be worth their time
            return _SWINGING + _CALMING * rounds
        return (_SWINGING + _CALMING) * rounds

    def _sweep(self, path: Path, sweeps: Sequence[_Sweep]) -> Work[None]:
        for done, (change, seconds) in enumerate(sweeps):
            change(path, seconds, self.rng)
            yield done / len(sweeps)


def coarse_path(costs: Costs, values: Floats) -> Path:
    """The path through a few samples a second of the values (n, k) at every frame."""
    step = min(max(round(_COARSE_STEP * costs.fps), 1), len(values) - 1)
    return Path(costs, costs.frames[::step], values[::step])


def _knot_seconds(costs: Costs) -> float:
    """A route needs fewer knots where the camera has little to keep up with, as in a conversation."""
    guidance = costs.goal.guidance
    speeds = np.maximum(length(slopes_of(guidance.pacer, ())) * costs.fps, guidance.activity)
    return float(np.clip(_KNOT_METRES / (np.quantile(speeds, 0.9) + TINY), *_KNOT_SECONDS))
