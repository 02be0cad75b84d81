"""The look-ahead network's camera: how it starts, and how an action accelerates it."""

from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, Ints, rotate
from ....geometry.lens import Lens
from ....geometry.pose import aim_along, yaw_matrices
from ....geometry.rays.caster import RayCaster
from ....geometry.sliding import slide
from .. import agent
from .forecast import DECISION, Forecast

ACTIONS = 3  # towards the target, to the left and up; each from -1 to 1
TOP_ACCELERATION = np.array([12.0, 12.0, 6.0])  # m/s²


class Motion(NamedTuple):
    """Cameras in flight, each at its own row (n,) of a forecast. The rest are (n, 3), and leave out any climb."""

    rows: Ints
    eyes: Floats
    velocities: Floats
    accelerations: Floats


def start(rays: RayCaster, forecast: Forecast, rows: Ints) -> Motion:
    """Cameras on the ring, as near the chosen side as has a view, that keep pace with the target."""
    scale = forecast.radius[rows] / agent.RING_RADIUS
    lift = forecast.radius[rows] * forecast.height[rows] - scale * agent.RING_HEIGHT
    away_from_the_side = aim_along(-forecast.sides[rows])[:, 0]
    target = agent.Target(forecast.centres[rows], away_from_the_side, forecast.corners[rows])
    scaling = agent.PolicyScale(Lens(forecast.half_size[rows]), scale, lift)
    eyes = agent.start(rays, target, scaling, forecast.times[rows], forecast.highest[rows]).eyes
    return Motion(rows, eyes, travel(forecast, rows, rows + 1) / DECISION, np.zeros_like(eyes))


def act(rays: RayCaster, forecast: Forecast, motion: Motion, actions: Floats) -> Motion:
    """The cameras one decision later. They slide along what they meet."""
    rows = motion.rows + 1
    accelerations = rotate(facing(forecast, motion), actions * TOP_ACCELERATION)
    carried = motion.eyes + forecast.climb[rows] - forecast.climb[motion.rows]
    ends = carried + (motion.velocities + accelerations * DECISION) * DECISION
    eyes = slide(rays, motion.eyes, ends, agent.BODY_RADIUS, forecast.times[rows])
    velocities = (eyes - carried) / DECISION
    return Motion(rows, eyes, velocities, (velocities - motion.velocities) / DECISION)


def facing(forecast: Forecast, motion: Motion) -> Floats:
    """Level axes (n, 3, 3) for each camera. The columns point towards the target, to the left and up."""
    x, y, _ = (forecast.centres[motion.rows] - motion.eyes).T.copy()
    return yaw_matrices(np.arctan2(y, x))


def travel(forecast: Forecast, rows: Ints, later: Ints) -> Floats:
    """How far (..., 3) the target goes between two rows, apart from its climb."""
    return forecast.centres[later] - forecast.centres[rows] - (forecast.climb[later] - forecast.climb[rows])
