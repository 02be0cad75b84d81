"""A quick look at many places, each at a few frames. The search for every mount starts from it."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, knots_for, length
from ...geometry.pose import around
from ...geometry.rays.boom import drawn_in
from ...goals.weights import WEIGHTS
from ..costs.costs import Costs
from ..costs.safety import COMFORT

FIRST_LOOK = 20  # frames that every place is rated at
SECOND_LOOK = 60  # the most that the best are rated at
SCATTER = 0.25  # how far from a good place others are tried, as a share of the distance to the subject
NARROWING = 0.6  # the share of that which is left after each round
_PLACES = 400  # that are rated with one ray
_HOPEFUL = 50  # of those, which get all their rays


class Stands(NamedTuple):
    """The values (m, k) of some places to stand, best first, and what each costs (m, f) at some frames (f,).

    `attainable` is about the least that the shot could cost a second, on any mount.
    """

    values: Floats
    costs: Floats
    frames: Ints
    attainable: float

    @property
    def at_best_stand(self) -> float:
        """What the shot costs a second from the first of them."""
        return float(self.costs[0].mean())


def stands_among(costs: Costs, values: Floats, frames: Ints) -> Stands:
    """The best of the values (m, k) at all of some frames, and the best at each."""
    everywhere = np.repeat(values[:, None], len(frames), axis=1)
    rated = costs.of_places(everywhere, frames).cost + costs.view.at_a_glance(everywhere[..., :3], frames)
    hopeful = values[np.union1d(rated.mean(axis=1).argsort()[:_HOPEFUL], rated.argmin(axis=0))]
    rated = costs_at(costs, hopeful, frames)
    order = rated.mean(axis=1).argsort()
    # While the subject rests, no camera hops about to the best place for each glance. It is held still, or pays.
    attainable = rated.min(axis=0).mean() + WEIGHTS.moving * costs.smoothness.rest.mean()
    return Stands(hopeful[order], rated[order], frames, float(attainable))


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
    reach = length(offsets[len(frames) :, :2]) * np.exp(rng.normal(0, SCATTER, _PLACES))
    heights = offsets[len(frames) :, 2]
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
    return drawn_in(costs.safety.casters.bulk, centres, offsets, COMFORT, costs.safety.times[frames], number)


def costs_at(costs: Costs, values: Floats, frames: Ints) -> Floats:
    """What standing with each of the values (m, k) costs at each of some frames, (m, f)."""
    repeated = np.repeat(values, len(frames), axis=0)
    each = np.tile(frames, len(values))
    return (costs.of_places(repeated, each) + costs.of_moves(repeated, repeated, each)).cost.reshape(len(values), -1)
