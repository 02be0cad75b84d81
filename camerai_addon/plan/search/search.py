"""The search's stages, from coarse to fine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...goals.goal import ANY_FAULT, BREACH, UNSAFE, Fault
from ...support.progress import Work, part
from ..costs import Costs
from .path import Path
from .relax import blur, bump, swing
from .rest import hold_ends, hold_still, keep_station
from .route import Router

_KNOT = 0.5  # seconds between a route's knots
_COARSE_STEP = 1 / 8  # seconds between the samples that are calmed
_DETOUR = 3  # times the calming, which is what a swing out to a pin or round a repair takes to settle


class Effort(NamedTuple):
    """The cameras in the beam, and the rounds of calming and of clearing."""

    width: int
    calming: int
    clearing: int


EFFORTS = {"draft": Effort(48, 2, 1), "final": Effort(128, 3, 4)}

# A sweep is a kind of change, and the seconds of the windows that try it.
_Sweep = tuple[Callable[[Path, float, np.random.Generator], None], float]
_SWINGING = ((swing, 32), (swing, 16), (swing, 8)) * 2
_CALMING = ((blur, 4), (bump, 4), (bump, 8), (bump, 2), (blur, 2), (bump, 4))
_CLEARING = (8, 2, 4, 2, 1)
_FINISHING = ((blur, 2), (blur, 1), (blur, 2), (blur, 1))


@dataclass(frozen=True)
class Search:
    """Routes, calms and clears paths with some effort. It makes extra tries only at its `faults`."""

    effort: Effort
    rng: np.random.Generator
    faults: Fault = ANY_FAULT

    def narrowed(self) -> "Search":
        """The search for a mount with only one or two values, which has few ways to go and no other way round."""
        effort = Effort(self.effort.width // 4, self.effort.calming - 1, 1)
        return Search(effort, self.rng, UNSAFE | BREACH | Fault.WHIP)

    def route(self, costs: Costs, guide: Floats, spacing: float = _KNOT) -> Work[Floats]:
        """Values (n, k) through the whole stretch, which steer for a guide's eyes (n, 3) and for the ideal track."""
        count = len(costs.frames)
        guides = costs.safety.in_bounds(np.stack([guide, costs.goal.guidance.ideal]), costs.frames)
        router = Router(costs, self.effort.width, self.rng, guides)
        knots = costs.fixed.knots(0, count, spacing * costs.fps)
        route = yield from router.route(router.opening(), knots)
        return costs.through(route, knots, count)

    def first_path(self, costs: Costs, sketch: Floats | None = None) -> Work[Path]:
        """A route that is guided by the eyes (n, 3) of a sketch or else of the goal's proposal, calmed."""
        guide = costs.goal.guidance.proposal if sketch is None else sketch
        path = coarse_path(costs, (yield from part(self.route(costs, guide), 0, 0.5)))
        if sketch is not None:  # a narrow beam can miss what that has foreseen
            path = min(path, coarse_path(costs, Path.along(costs, sketch).values), key=Path.rank)
        path = yield from part(self.calmed(path), 0.5, 1)
        path.rerouted[:] = True
        return path

    def calmed(self, coarse: Path) -> Work[Path]:
        """A `coarse_path` is calmed, and then cleared of faults at every frame."""
        costs = coarse.costs
        sweeps = _SWINGING + _CALMING * self.effort.calming
        if costs.goal.guidance.is_detour:
            sweeps *= _DETOUR
        yield from part(self._sweep(coarse, sweeps), 0, 0.5)
        path = Path(costs, costs.frames, costs.through(coarse.values, coarse.frames, len(costs.frames)))
        yield from part(self.clear(path), 0.5, 1)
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

    def _sweep(self, path: Path, sweeps: Sequence[_Sweep]) -> Work[None]:
        for done, (change, seconds) in enumerate(sweeps):
            change(path, seconds, self.rng)
            yield done / len(sweeps)


def coarse_path(costs: Costs, values: Floats) -> Path:
    """The path through a few samples a second of the values (n, k) at every frame."""
    step = min(max(round(_COARSE_STEP * costs.fps), 1), len(values) - 1)
    return Path(costs, costs.frames[::step], values[::step])
