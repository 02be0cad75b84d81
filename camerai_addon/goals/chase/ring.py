"""The ring round the target on which a chase camera wants to be."""

import numpy as np

from ...geometry.arrays import Floats
from ...shot.intent import Intent
from ...shot.mounts import ZOOMING
from .agent import RING_HEIGHT, RING_LENS, RING_RADIUS, PolicyScale

_TIGHTEST = 1.4  # times larger that a zoom may make the subject, before the camera backs off
_RAISED = 1.0  # metres above the usual Height, from which on that is taken as it is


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
