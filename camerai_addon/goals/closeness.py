"""The penalties that every goal has for being right beside its subject, or right above it."""

import numpy as np

from ..geometry.arrays import Floats
from .weights import WEIGHTS

PERSONAL_SPACE = 0.3  # metres from a subject's box


def crowding(gaps: Floats, space: float = PERSONAL_SPACE) -> Floats:
    """The penalty for cameras that are these gaps outside the subject's box. It fades out at `space`."""
    return WEIGHTS.crowding * np.maximum(1 - gaps / space, 0) ** 2


def overhead(levelness: Floats, least: Floats | float) -> Floats:
    """The penalty for looking down or up too steeply. Both arguments are cosines of an elevation."""
    return WEIGHTS.overhead * np.maximum(1 - levelness / least, 0) ** 2
