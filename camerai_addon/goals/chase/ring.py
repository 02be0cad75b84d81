"""The ring round the target on which a chase camera wants to be."""

import numpy as np

from ...shot.intent import Intent
from .agent import RING_LENS, PolicyScale

_TIGHTEST = 1.4  # times larger that a zoom may make the subject, before the camera backs off


def policy_scale(intent: Intent) -> PolicyScale:
    """The ring for the widest lens of a zoom. It only grows where the subject would no longer fit."""
    widest = intent.lens.widest()
    backing = np.maximum(intent.lens.millimetres / max(widest.millimetres, RING_LENS) / _TIGHTEST, 1)
    distance = intent.distance * backing
    height = intent.height * backing
    if np.ptp(distance) or np.ptp(height):
        return PolicyScale.of(widest, distance[:, None], height[:, None])
    return PolicyScale.of(widest, distance[0], height[0])
