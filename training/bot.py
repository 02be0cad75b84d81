"""The player that the camera learns to follow."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..camerai_addon.geometry.arrays import UP, Floats, length, split
from ..camerai_addon.geometry.obstacles import box_corners
from ..camerai_addon.geometry.pose import yaw_matrices
from ..camerai_addon.geometry.rays.caster import RayCaster
from ..camerai_addon.goals.chase.agent import Target
from ..camerai_addon.goals.chase.paper import STEP
from ..camerai_addon.picture.corners import unburied
from .floor import Floor

WANDER_RADIUS = 20.0  # metres, as in the paper
SPEED = 3.5  # metres a second: the default of the Unity agent that the paper used
STRIDE = SPEED * STEP  # metres between two samples of a walk
_CORNER_ROUNDING = 0.35  # metres


@dataclass(frozen=True)
class Build:
    """A body's depth, width and height in metres, and the angle from its way of travel to the way it faces."""

    size: tuple[float, float, float] = (0.6, 0.6, 1.8)
    facing: float = 0.0


def wander(floor: Floor, metres: float, rng: np.random.Generator) -> Floats:
    """Foot positions (n, 3), a stride apart, round a closed loop from one random nearby waypoint to the next."""
    way = [int(rng.integers(len(floor.places)))]
    walked = 0.0
    while walked < metres:
        offset = split(rng.normal(size=3))[0] * WANDER_RADIUS * np.cbrt(rng.random())
        leg = floor.way(way[-1], floor.nearest(floor.places[way[-1]] + offset))
        walked += length(np.diff(floor.places[[way[-1], *leg]], axis=0)).sum()
        way += leg
    places = floor.places[way + floor.way(way[-1], way[0])]
    along = np.concatenate([[0], length(np.diff(places, axis=0)).cumsum()])
    feet = np.stack([np.interp(np.arange(0, along[-1], STRIDE), along, axis) for axis in places.T], axis=1)
    return gaussian_filter1d(feet, _CORNER_ROUNDING / STRIDE, axis=0, mode="wrap")


def embody(rays: RayCaster, feet: Floats, build: Build) -> Target:
    """The bot's box at each foot position."""
    travel = np.gradient(feet, axis=0)
    heading = np.unwrap(np.arctan2(travel[:, 1], travel[:, 0]))
    heading = gaussian_filter1d(heading, _CORNER_ROUNDING / STRIDE, mode="nearest") + build.facing
    half = np.array(build.size) / 2
    centre = feet + half[2] * UP
    corners = centre[:, None] + box_corners(-half, half) @ yaw_matrices(-heading)
    return Target(*(values.astype(np.float32) for values in (centre, heading, unburied(rays, corners))))
