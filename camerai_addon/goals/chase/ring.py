"""The ring round the target on which a chase camera wants to be."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import UP, Bools, Floats, blurred, length, split
from ...geometry.pose import around
from ...geometry.track import slopes_of
from ...scene.excerpt import Stretch
from ...shot.intent import Intent
from ...shot.mounts import ZOOMING
from ..goal import SWAY, TURNING
from ..penalties import highest_allowed
from ..weights import WEIGHTS
from .agent import RING_HEIGHT, RING_LENS, RING_RADIUS, PolicyScale

CHANGEOVER = 0.8  # seconds over which a keyed setting is smoothed
_TIGHTEST = 1.4  # times larger that a zoom may make the subject, before the camera backs off
_RAISED = 1.0  # metres above the usual Height, from which on that is taken as it is
_AT_HEAD_HEIGHT = ("locked", "tripod", "dolly")  # the mounts that a longer lens takes further off, and no higher
# Each side's bearing from the subject's front, and its weight.
_SIDES = {
    "behind": (np.pi, WEIGHTS.behind),
    "left": (np.pi / 2, WEIGHTS.chosen_side),
    "right": (-np.pi / 2, WEIGHTS.chosen_side),
    "front": (0, WEIGHTS.chosen_side),
    "any": (np.pi, 0),
}


class Ring(NamedTuple):
    """Where a chase wants its camera, at each frame (n,) of a stretch. The height is in radii above `centres` (n, 3).

    `sides` (n, 3) point to the chosen side. They shrink where the subject turns about, and the preference too.
    `highest` is how high the camera may go, and `is_changing` flags where keyed settings move the ring.
    """

    centres: Floats
    radius: Floats
    height: Floats
    sides: Floats
    side_weight: Floats
    highest: Floats
    is_changing: Bools

    def offsets(self, ways: Floats) -> Floats:
        """The places (n, 3) on the ring that lie in some directions (n, 3), as offsets from its centres."""
        outwards, _ = split(ways * [1, 1, 0])
        return self.radius[:, None] * (outwards + self.height[:, None] * UP)


def ring_of(stretch: Stretch, intent: Intent) -> Ring:
    settings = _eased_settings(stretch, intent)
    radius, height, bearing, side_weight = settings.T.copy()
    bearing = bearing + stretch.target.heading
    if intent.bearing is not None:
        bearing[:] = intent.bearing
        side_weight[:] = WEIGHTS.bearing
    if intent.mount in _AT_HEAD_HEIGHT:
        height = np.minimum(height, intent.height[stretch.frames] / radius)

    centres = stretch.smoothed(stretch.target.centres, SWAY)
    levels = centres[:, 2] + radius * height
    highest = highest_allowed(levels, radius, ceiling_of(stretch, intent), intent.bounds, stretch.fps)
    return Ring(
        centres=centres,
        radius=radius,
        height=height - blurred((levels - highest).clip(0), TURNING * stretch.fps) / radius,
        sides=stretch.smoothed(around(bearing, 1.0, 0.0), TURNING),
        side_weight=side_weight,
        highest=highest,
        is_changing=length(slopes_of(settings, ())) > 1e-6,
    )


def ceiling_of(stretch: Stretch, intent: Intent) -> Floats:
    """The room's ceiling (n,), except where a Height above the usual one asks for a look over the walls."""
    return np.where(intent.height[stretch.frames] > RING_HEIGHT, np.inf, stretch.ceiling)


def policy_scale(intent: Intent) -> PolicyScale:
    """The ring for the widest lens of a zoom. It only grows where the subject would no longer fit."""
    widest = intent.lens.widest()
    backing = np.maximum(intent.lens.millimetres / max(widest.millimetres, RING_LENS) / _TIGHTEST, 1)
    if intent.mount in ZOOMING:
        backing = backing.max()
    distance = intent.distance * backing
    height = _no_steeper(intent.height, intent.distance) * backing
    if np.ptp(distance) or np.ptp(height):
        return PolicyScale.of(widest, distance[:, None], height[:, None])
    return PolicyScale.of(widest, distance[0], height[0])


def _no_steeper(height: Floats, distance: Floats) -> Floats:
    """Heights (n,) from which a camera that is nearer than usual looks down no more than usual, unless it is high."""
    excess = np.maximum(np.minimum(height, RING_HEIGHT) - distance * RING_HEIGHT / RING_RADIUS, 0)
    return height - excess * np.clip(1 - (height - RING_HEIGHT) / _RAISED, 0, 1)


def _eased_settings(stretch: Stretch, intent: Intent) -> Floats:
    """The radius, height, bearing and side weight (n, 4) that are asked for, with each step smoothed out."""
    scale = policy_scale(intent)
    radii = scale.radius.ravel()
    bearings, weights = np.array([_SIDES[side] for side in intent.side]).T
    bearings = np.unwrap(bearings)  # so that a change of side goes the short way round
    settings = np.column_stack(np.broadcast_arrays(radii, scale.height.ravel() / radii, bearings, weights))
    settings = settings[stretch.frames]
    if not np.ptp(settings, axis=0).any():
        return settings
    return blurred(settings, CHANGEOVER * stretch.fps).clip(settings.min(axis=0), settings.max(axis=0))
