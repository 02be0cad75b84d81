"""A camera's path under improvement, with what each of its samples costs."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import Floats, Ints, runs
from ...goals.goal import BREACH, Fault, Score, has
from ..costs import Costs


class Rank(NamedTuple):
    """How good a path is; the lower the better. No saving in cost makes up for a collision or a broken bound."""

    collisions: int
    frames_in_breach: int
    cost: float


class Path:
    """A mount's values (n, k) at evenly spaced frames. Its scores are kept up to date as the search changes it."""

    def __init__(self, costs: Costs, frames: Ints, values: Floats) -> None:
        self.costs = costs
        self.frames = frames
        self.values = values.copy()
        self.rerouted = np.zeros(len(frames), bool)  # where a route has taken the place of a flight
        self.freedom = np.ones(len(frames))  # the share of any change that each sample takes
        self.step = int(frames[1] - frames[0]) if len(frames) > 1 else 1
        self.dt = self.step / costs.fps
        self.of_places = costs.of_places(values, frames)

    @classmethod
    def parked(cls, costs: Costs, values: Floats) -> Self:
        """The path that has the same values (k,) at every frame."""
        return cls(costs, costs.frames, np.tile(values, (len(costs.frames), 1)))

    @classmethod
    def along(cls, costs: Costs, eyes: Floats) -> Self:
        """The path nearest to some eyes (n, 3) that keeps to the mount, and meets the fixed frames."""
        return cls(costs, costs.frames, costs.fixed.met(costs.mount.following(eyes, costs.frames), costs.fixed_values))

    @cached_property
    def of_moves(self) -> Score:
        """The part of its score that needs rays, which are cast only once it is asked for."""
        starts = np.concatenate([self.values[:1], self.values[:-1]])
        return self.costs.of_moves(starts, self.values, self.frames, self.step)

    @property
    def eyes(self) -> Floats:
        return self.costs.eyes(self.values, self.frames)

    @property
    def faults(self) -> Ints:
        return self.of_places.faults | self.of_moves.faults

    @property
    def sample_costs(self) -> Floats:
        """What each sample (n,) costs for a second, apart from smoothness."""
        return self.of_places.cost + self.of_moves.cost

    @property
    def motion(self) -> Floats:
        """The part of the values' motion that counts against smoothness."""
        return self.values - self.costs.carrier[self.frames]

    def least_cost(self) -> float:
        """What the whole path costs if rays find no fault."""
        smoothness = sum((weight * change**2).sum() for weight, change in self._changes(self.motion))
        return float(self.dt * (smoothness + self.of_places.cost.sum()))

    def rank(self) -> Rank:
        faults = self.faults
        cost = self.least_cost() + float(self.dt * self.of_moves.cost.sum())
        return Rank(len(runs(has(faults, Fault.COLLISION))), int(has(faults, BREACH).sum()), cost)

    def strain(self, values: Floats) -> Floats:
        """Qx for values x (n, k), where xᵀQx is what their motion costs."""
        strain = np.zeros_like(values)
        for weight, change in reversed(list(self._changes(values))):
            count = len(change)
            inner = strain[:count] + weight * change
            strain[:count] = -inner
            strain[count] = 0
            strain[1 : count + 1] += inner
        return strain

    def part(self, start: int, stop: int) -> "Path":
        """Some of the samples as a path by themselves. It shares their values and scores."""
        part = copy(self)
        part.frames = self.frames[start:stop]
        part.values = self.values[start:stop]
        part.freedom = self.freedom[start:stop]
        part.of_places = self.of_places[start:stop]
        part.of_moves = self.of_moves[start:stop]
        return part

    def in_place_of(self, start: int, values: Floats) -> "Path":
        """A short path with other values (m, k) for the samples from `start` on."""
        return Path(self.costs, self.frames[start : start + len(values)], values)

    def adopt(self, start: int, part: "Path") -> None:
        """Takes over such a short path. Unless that starts the whole, its first value must be the one that is there."""
        kept = 1 if start else 0
        samples = slice(start + kept, start + len(part.values))
        self.values[samples] = part.values[kept:]
        self.of_places[samples] = part.of_places[kept:]
        self.of_moves[samples] = part.of_moves[kept:]

    def _changes(self, values: Floats) -> Iterator[tuple[Floats | float, Floats]]:
        """The first three differences of the values, each with the weight of its square."""
        smoothness = self.costs.smoothness
        weights = (smoothness.drift[self.frames[1:], None], smoothness.acceleration, smoothness.jerk)
        for order, weight in enumerate(weights[: len(values) - 1], 1):
            values = values[1:] - values[:-1]
            yield weight / self.dt ** (2 * order), values
