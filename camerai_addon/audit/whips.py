"""How abruptly a camera pans and tilts, in widths of its own picture. A long lens makes much of a small jerk."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Bools, Floats, blurred, length
from ..geometry.track import between_cuts
from .footage import Footage

_RIGHT, _AHEAD = 0, 2  # rows of a camera's axes
_FASTEST = 3.0  # widths a second
_SHARPEST = 5.0  # widths a second squared
_TREMOR = 0.08  # seconds over which the aim is smoothed, so that a hand's tremor is no whip


def aim_changes(
    footage: Footage, cuts: Sequence[int], fps: float, order: int, smoothing: float = 0.0, axis: int = _AHEAD
) -> Floats:
    """The speed or acceleration (n,) of one of the camera's axes. It is NaN in the first frames after a cut."""
    widths = 2 * np.arctan(footage.lens.half_size.max(axis=1))
    changes = np.full(len(widths), np.nan)
    for shot in between_cuts(cuts, len(widths)):
        sights = blurred(footage.axes[shot, axis], smoothing * fps)
        changes[shot][order:] = length(np.diff(sights, order, axis=0)) * fps**order
    return changes / widths


def whips(footage: Footage, cuts: Sequence[int], fps: float) -> Bools:
    """The frames (n,) in which the camera turns, or starts or stops turning, too fast for the eye."""
    speeds, accelerations = (aim_changes(footage, cuts, fps, order, _TREMOR) for order in (1, 2))
    rolls = aim_changes(footage, cuts, fps, 1, _TREMOR, _RIGHT)
    return (np.maximum(speeds, rolls) > _FASTEST) | (accelerations > _SHARPEST)
