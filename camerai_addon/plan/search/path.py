"""A camera path under improvement, with what each of its samples costs."""

from collections.abc import Iterator

import numpy as np

from ...geometry.arrays import Floats, Ints
from ..costs.costs import Costs


class Path:
    """Eyes (n, 3) at evenly spaced `frames`. Its costs are a second each, and are kept up to date as it changes."""

    def __init__(self, costs: Costs, frames: Ints, eyes: Floats) -> None:
        self.costs, self.frames, self.eyes = costs, frames, eyes.copy()
        self.step = int(frames[1] - frames[0]) if len(frames) > 1 else 1
        self.dt = self.step / costs.fps
        calm = costs.calm
        weights: list[Floats | float] = [calm.drift[frames[1:], None], calm.acceleration, calm.jerk]
        self._weights = [weight / self.dt ** (2 * order) for order, weight in enumerate(weights, 1)]
        self._carrier = calm.carrier[frames]
        self.place_costs = costs.of_places(eyes, frames)
        self.ray_costs = costs.of_rays(np.concatenate([eyes[:1], eyes[:-1]]), eyes, frames, self.step)

    @property
    def motion(self) -> Floats:
        """The part of the eyes' motion that counts against calm."""
        return self.eyes - self._carrier

    def total(self) -> float:
        motion = sum((weight * change**2).sum() for weight, change in self._changes(self.motion))
        return float(self.dt * (motion + self.place_costs.sum() + self.ray_costs.sum()))

    def strain(self, values: Floats) -> Floats:
        """Qx for values x (n, k), where xᵀQx is what their motion costs."""
        strain = np.zeros_like(values)
        for weight, change in reversed(list(self._changes(values))):
            inner = strain[: len(change)] + weight * change
            strain[: len(change)], strain[len(change)] = -inner, 0
            strain[1 : len(change) + 1] += inner
        return strain

    def part(self, start: int, stop: int, eyes: Floats | None = None) -> "Path":
        """Some of the samples as a path by themselves, or other eyes in their place."""
        return Path(self.costs, self.frames[start:stop], self.eyes[start:stop] if eyes is None else eyes)

    def adopt(self, start: int, part: "Path") -> None:
        some = slice(start, start + len(part.eyes))
        self.eyes[some], self.place_costs[some], self.ray_costs[some] = part.eyes, part.place_costs, part.ray_costs

    def _changes(self, values: Floats) -> Iterator[tuple[Floats | float, Floats]]:
        for weight in self._weights[: len(values) - 1]:
            values = values[1:] - values[:-1]
            yield weight, values
