"""What goals penalise alike: being right beside the subject or right above it, and climbing out of the room."""

import numpy as np

from ..geometry.arrays import TINY, Floats, length, running_most
from ..geometry.bounds import Bounds
from .weights import WEIGHTS

PERSONAL_SPACE = 0.3  # metres from a subject's box
_STEEP = 0.55  # the cosine of the elevation at which a pan starts to whirl
_STEEPER = 0.8  # the share of the ideal place's cosine that takes its place, if that is less

_LEEWAY = 1.2  # metres that a camera may be above its ideal height
_FAR_LEEWAY = 0.3  # the same, as a share of its distance, if that is more
_TRAILING = 3.0  # seconds for which it may stay as high as the ideal was, or will be, as on stairs
_ONSET = 0.15  # metres above the limit at which the whole weight counts
_FURTHER = 0.2  # the share of that weight which each further metre adds
_ABOVE_LOWEST = 1.0  # metres of room that are left above a shot's Lowest


def crowding(gaps: Floats, space: float = PERSONAL_SPACE) -> Floats:
    """The penalty for cameras that are these gaps outside the subject's box. It fades out at `space`."""
    return WEIGHTS.crowding * np.maximum(1 - gaps / space, 0) ** 2


def overhead(offsets: Floats, ideal: Floats) -> Floats:
    """The penalty for offsets (..., 3) from the subject so steep that a pan whirls, unless the ideal ones are too."""
    least = np.minimum(_STEEP, _STEEPER * _levelness(ideal))
    return WEIGHTS.overhead * np.maximum(1 - _levelness(offsets) / least, 0) ** 2


def _levelness(offsets: Floats) -> Floats:
    """The cosine of their elevation."""
    return (length(offsets[..., :2]) + TINY) / (length(offsets) + TINY)


def highest_allowed(ideal: Floats, distances: Floats, ceiling: Floats, bounds: Bounds, fps: float) -> Floats:
    """How high (n,) a camera may go, from its ideal heights and distances (n,), and the room's ceiling (n,)."""
    climb = running_most(ideal + np.maximum(_LEEWAY, _FAR_LEEWAY * distances), round(_TRAILING * fps))
    return np.maximum(np.minimum(climb, ceiling), bounds.lowest + _ABOVE_LOWEST)


def climbing(eyes: Floats, highest: Floats) -> Floats:
    """The penalty for eyes (..., 3) that are higher than they may be."""
    excess = np.maximum(eyes[..., 2] - highest, 0)
    return WEIGHTS.climbing * (np.minimum(excess / _ONSET, 1) ** 2 + _FURTHER * excess)
