"""A quick look at many places, each at a few frames. The search for every mount starts from it."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, knots_for, length
from ...geometry.pose import around
from ...geometry.rays.boom import drawn_in
from ..costs.costs import Costs

FROM_WALLS = 0.37  # metres
FIRST_LOOK = 20  # frames that every place is rated at
_PLACES = 400  # that are rated with one ray
_HOPEFUL = 50  # of those, which get all their rays


class Lookout(NamedTuple):
    """The values (m, k) of some places to stand, and what each costs (m, f) at some frames (f,)."""

    values: Floats
    costs: Floats
    frames: Ints

    @property
    def attainable(self) -> float:
        """What the shot would cost a second if the camera could be at the best of them at every frame."""
        return float(self.costs.min(axis=0).mean())

    @property
    def at_best_stand(self) -> float:
        """What it costs a second from the best one of them."""
        return float(self.costs.mean(axis=1).min())

    @property
    def best_first(self) -> Floats:
        return self.values[self.costs.mean(axis=1).argsort()]

    def with_first(self, best: Floats) -> "Lookout":
        """The same, with the values (k,) of a place that is known to be better than all of them."""
        return Lookout(np.vstack([best, self.values]), np.vstack([self.costs.min(axis=0), self.costs]), self.frames)


def lookout(costs: Costs, values: Floats, frames: Ints) -> Lookout:
    """The best of the values (m, k) that lie apart, and the best for each frame."""
    everywhere = np.repeat(values[:, None], len(frames), axis=1)
    rated = costs.of_places(everywhere, frames).cost + costs.view.at_a_glance(everywhere[..., :3], frames)
    for_all = apart(values[:, :3], rated.mean(axis=1), _HOPEFUL, 0.15 * costs.goal.guidance.radius)
    hopeful = values[np.union1d(for_all, rated.argmin(axis=0))]
    return Lookout(hopeful, costs_at(costs, hopeful, frames), frames)


def some_frames(costs: Costs, count: int) -> Ints:
    """The middles of so many equal parts of the stretch."""
    if len(costs.frames) == 1:
        return costs.frames
    knots = knots_for(len(costs.frames), len(costs.frames) / count)
    return (knots[1:] + knots[:-1]) // 2


def places_round(costs: Costs, frames: Ints, rng: np.random.Generator, widening: float = 1.0) -> Floats:
    """The ideal places and others (m, 3) all round. Some are up to `widening` times further off."""
    guidance = costs.goal.guidance
    moments = np.append(frames, rng.choice(frames, _PLACES))
    offsets = guidance.ideal[moments] - guidance.centres[moments]
    reach = length(offsets[len(frames) :, :2]) * np.exp(rng.normal(0, 0.25, _PLACES))
    heights = offsets[len(frames) :, 2] + rng.normal(0, 0.05, _PLACES) * reach
    reach *= widening ** np.linspace(-0.5, 1, _PLACES).clip(0)
    offsets[len(frames) :] = around(rng.uniform(0, 2 * np.pi, _PLACES), reach, heights)

    inside, is_walled_off = before_walls(costs, offsets, moments)
    # What is in the way may be another actor, and the place behind them a good one.
    beyond = (guidance.centres[moments] + offsets)[is_walled_off]
    return costs.safety.in_bounds(np.vstack([inside, beyond, guidance.proposal[frames]]), 0)


def before_walls(costs: Costs, offsets: Floats, frames: Ints) -> tuple[Floats, Bools]:
    """The places (m, 3) at offsets (m, 3) from the subject, drawn in front of any wall, and which (m,) had one."""
    centres = costs.goal.guidance.centres[frames]
    number = costs.goal.watch.subject.number[frames]
    return drawn_in(costs.safety.casters.bulk, centres, offsets, FROM_WALLS, costs.safety.times[frames], number)


def apart(places: Floats, costs: Floats, count: int, gap: float) -> Ints:
    """The indices of the cheapest places that are not within `gap` of a cheaper one."""
    chosen: list[int] = []
    costs = costs.copy()
    while len(chosen) < count and np.isfinite(costs).any():
        chosen.append(int(costs.argmin()))
        costs[length(places - places[chosen[-1]]) <= gap] = np.inf
    return np.array(chosen)


def costs_at(costs: Costs, values: Floats, frames: Ints) -> Floats:
    """What standing with each of the values (m, k) costs at each of some frames, (m, f)."""
    repeated = np.repeat(values, len(frames), axis=0)
    each = np.tile(frames, len(values))
    return (costs.of_places(repeated, each) + costs.of_moves(repeated, repeated, each)).cost.reshape(len(values), -1)
