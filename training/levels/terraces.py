"""Random terraces, as on a hillside or in a castle: landings and flights of steps between walls."""

from itertools import pairwise

import numpy as np

from ...camerai_addon.geometry.arrays import Floats
from ...camerai_addon.geometry.obstacles import Mesh
from .blocks import block, yard
from .clutter import furniture
from .level import Level


def terraces(rng: np.random.Generator) -> Level:
    """The ground goes up and down in flights along both axes. Some of the walls on it carry a roof."""
    side = rng.uniform(20, 32)
    xs, x_heights = _profile(rng, side)
    ys, y_heights = _profile(rng, side)
    ground = x_heights[:, None] + y_heights
    pieces = [yard((side, side), ground.max() + rng.uniform(1, 6))]
    for column, (west, east) in enumerate(pairwise(xs)):
        for row, (south, north) in enumerate(pairwise(ys)):
            middle = ((west + east) / 2, (south + north) / 2)
            pieces.append(block(middle, (east - west, north - south), 0, ground[column, row]))

    def ground_at(place: Floats) -> float:
        return ground[np.searchsorted(xs, place[0]) - 1, np.searchsorted(ys, place[1]) - 1]

    for place in rng.uniform(-side / 2, side / 2, (rng.integers(6, 22), 2)):
        size = rng.permutation([rng.uniform(3, 10), rng.choice([rng.uniform(0.2, 0.8), rng.uniform(1, 4)])])
        top = ground_at(place) + rng.choice([rng.uniform(0.5, 1.3), *rng.uniform(2.5, 7, 3)])
        pieces.append(block(place, size, 0, top, rng.choice([0, 0, rng.uniform(0, np.pi)])))
        if top > ground_at(place) + 3 and rng.random() < 0.3:
            pieces.append(block(place, size + rng.uniform(3, 7), top, top + 0.3))
    for place in rng.uniform(-side / 2, side / 2, (rng.integers(0, 30), 2)):
        pieces.append(furniture(rng, place, ground_at(place), ground_at(place) + 3.5))
    return Level(Mesh.joined(pieces), np.array([0, 0, ground_at(np.zeros(2))]))


def _profile(rng: np.random.Generator, side: float) -> tuple[Floats, Floats]:
    """The edges (n + 1,) of the treads and landings along one axis, and their heights (n,)."""
    runs: list[float] = []
    rises = []
    direction = rng.choice([-1, 1])
    while sum(runs) < side:
        steps = rng.integers(1, 12)
        riser = rng.uniform(0.14, 0.38)
        runs += [rng.uniform(3, 10), *[max(riser * rng.uniform(1.2, 3), 0.27)] * (steps - 1)]
        rises += [direction * riser] * steps
        direction *= rng.choice([-1, -1, 1])
    edges = np.cumsum([0, *runs])
    edges = np.append(edges[edges < side], side)
    heights = np.cumsum([0, *rises])[: len(edges) - 1]
    return edges - side / 2, heights - heights.min() + 0.05
