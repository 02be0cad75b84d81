"""The paper's reward: its equations 7 to 9."""

import numpy as np

from ...camerai_addon.geometry.arrays import Bools, Floats

RING_WIDTH = 2.0  # metres: the Gaussian's c


def reward(colliding: Bools, framed: Bools, unblocked: Bools, off_ring: Floats) -> Floats:
    """The reward for each time step (...), from -1 to 0.5. The two corner tests are (..., 8)."""
    visibility = (framed.sum(axis=-1) + unblocked.sum(axis=-1)) / 16 - 1
    nearness = np.exp(-(off_ring**2) / (2 * RING_WIDTH**2))
    return np.where(colliding, -1.0, np.where(visibility < 0, 2 / 5 * visibility, nearness / 2))
