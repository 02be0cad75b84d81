"""Things that stand about in generated levels."""

import numpy as np

from ...camerai_addon.geometry.arrays import Floats
from ...camerai_addon.geometry.obstacles import Mesh
from .blocks import block, column


def furniture(rng: np.random.Generator, place: Floats, floor: float, ceiling: float) -> Mesh:
    """A table, seat, cupboard, pillar, post, beam or hanging lamp."""
    yaw = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)])
    uniform = rng.uniform
    match rng.integers(8):
        case 0 | 1:
            top = block(place, (uniform(0.8, 2.4), uniform(0.7, 1.2)), floor + 0.7, floor + 0.8, yaw)
            return Mesh.joined([top, block(place, 0.3, floor, floor + 0.7, yaw)])
        case 2:
            return block(place, uniform(0.4, 1.0, 2), floor, floor + uniform(0.45, 1.2), yaw)
        case 3:
            return block(place, (uniform(0.8, 2.5), 0.5), floor, floor + uniform(1.0, 2.2), yaw)
        case 4:
            return column(place, uniform(0.2, 0.6), floor, ceiling)
        case 5:
            return block(place, uniform(0.1, 0.35), floor, ceiling, yaw)
        case 6:
            return block(place, (uniform(3, 8), 0.25), max(ceiling - 0.4, floor + 2), ceiling, yaw)
        case _:
            return block(place, uniform(0.3, 0.8), max(ceiling - 1.2, floor + 2), ceiling, yaw)


def street_prop(rng: np.random.Generator, place: Floats) -> Mesh:
    """A crate, tree, lamp post, fence, column or awning."""
    yaw = rng.uniform(0, np.pi)
    uniform = rng.uniform
    match rng.integers(6):
        case 0:
            return block(place, uniform(0.8, 2.5, 2), 0, uniform(0.6, 2.5), yaw)
        case 1:
            fork = uniform(2.1, 3.5)
            return Mesh.joined([column(place, 0.25, 0, fork), column(place, uniform(1, 2.2), fork, fork + 2.5)])
        case 2:
            return block(place, uniform(0.08, 0.3), 0, 4, yaw)
        case 3:
            return block(place, (uniform(2, 8), uniform(0.1, 0.5)), 0, uniform(0.9, 4), yaw)
        case 4:
            return column(place, uniform(0.4, 1.5), 0, uniform(3, 7))
        case _:
            height = uniform(2.2, 4)
            return block(place, uniform(2, 7, 2), height, height + 0.25, yaw)
