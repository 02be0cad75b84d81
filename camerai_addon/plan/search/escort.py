"""Finds a way into a lift or through a revolving door, at the subject's side.

A beam of cameras drops those that squeeze in, long before the door shuts on the rest. This is dynamic programming too,
but over a fixed grid of places round the subject, so that none is dropped.
"""

from itertools import product

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, dot
from ...geometry.pose import around
from ...geometry.rays.tree import MISS
from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..costs.costs import Costs
from .route import Penalty

_BEARINGS = 24
_DISTANCES = 9
_NEAREST = 0.55  # metres from the subject's centre
_HEIGHTS = (0.35, 0.8)  # metres above that
_HURRY = 60.0  # the weight of the camera's speed about the subject
_ROUNDING_OFF = 0.6  # knots over which the grid's steps are smoothed


def grid_route(costs: Costs, knots: Ints, penalty: Penalty) -> Work[Floats]:
    """The cheapest chain of values (m, k) at the frames `knots`, among those with a clear line to the subject."""
    guidance = costs.goal.guidance
    offsets, neighbours = _grid(max(guidance.radius, 2 * _NEAREST))
    steps = offsets[neighbours] - offsets[:, None]
    totals = np.zeros(len(offsets))
    parents = []
    for done, frame in enumerate(knots.tolist()):
        seconds = max(frame - knots[max(done - 1, 0)], 1) / costs.fps
        arrivals = totals[neighbours] + _HURRY * dot(steps, steps) / seconds
        parents.append(neighbours[np.arange(len(offsets)), arrivals.argmin(axis=1)])
        eyes = guidance.centres[frame] + offsets
        totals = arrivals.min(axis=1) + seconds * (_costs_at(costs, eyes, frame) + penalty(eyes, frame))
        yield done / len(knots)
    chain = [totals.argmin()]
    for parent in reversed(parents[1:]):
        chain.append(parent[chain[-1]])
    return guidance.centres[knots] + blurred(offsets[chain[::-1]], _ROUNDING_OFF)


def _grid(radius: float) -> tuple[Floats, Ints]:
    """Offsets (g, 3) from the subject, and for each the indices (g, 27) of those beside it, its own among them."""
    shape = (_BEARINGS, _DISTANCES, len(_HEIGHTS))
    cells = np.indices(shape).reshape(3, -1)
    bearings, distances, heights = cells
    radii = np.geomspace(_NEAREST, radius, _DISTANCES)
    offsets = around(2 * np.pi * bearings / _BEARINGS, radii[distances], np.take(_HEIGHTS, heights))
    beside = cells[..., None] + np.array(list(product((0, -1, 1), repeat=3))).T[:, None]
    return offsets, np.ravel_multi_index(tuple(beside), shape, mode=("wrap", "clip", "clip"))


def _costs_at(costs: Costs, eyes: Floats, frame: int) -> Floats:
    """What cameras (g, 3) cost. One with a wall between it and the subject could only have come through that."""
    safety = costs.safety
    centre = costs.goal.guidance.centres[frame]
    number = costs.goal.watch.subject.number[frame]
    is_with_it = safety.casters.bulk.between(eyes, centre, safety.times[frame], number).face == MISS
    rated = np.full(len(eyes), float(WEIGHTS.crossing))
    eyes = eyes[is_with_it]
    frames = np.full(len(eyes), frame)
    if len(eyes):
        rated[is_with_it] = (costs.of_places(eyes, frames) + costs.of_moves(eyes, eyes, frames)).cost
    return rated
