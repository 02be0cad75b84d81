"""Finds where one camera cuts by its own keys, from what it does at each frame, however it is rigged."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..geometry.arrays import Bools, Floats, length
from ..geometry.lens import Lens

# The least jump that is a cut, and one that is a cut even among others like it, as in a quick montage.
_PLACE = (0.1, np.inf)  # metres
_TURN = (0.05, 0.7)  # widths of the picture
_ZOOM = (0.08, 0.4)  # the logarithm of the ratio of two lenses
_STANDS_OUT = 3.0  # times the jumps round it
_STEPPED = 0.35  # seconds on either side, in which stepped animation or a shake has two more jumps like it


def jumps_of(eyes: Floats, axes: Floats, lens: Lens, fps: float) -> list[int]:
    """The indices of the frames to which a camera jumps. Its eyes (n, 3) are in metres, at frames with no gap."""
    if len(eyes) < 3:
        return []
    widths = 2 * np.arctan(lens.half_size.max(axis=1))[1:]
    turns = _suddenness(axes.reshape(-1, 9)) / np.sqrt(2) / widths
    zooms = _suddenness(np.log(lens.half_size[:, :1]))
    reach = max(round(_STEPPED * fps), 2)
    is_cut = _is_cut(_suddenness(eyes), *_PLACE, reach) | _is_cut(turns, *_TURN, reach) | _is_cut(zooms, *_ZOOM, reach)
    return (np.flatnonzero(is_cut) + 1).tolist()


def _suddenness(values: Floats) -> Floats:
    """By how much (n - 1,) each step of values (n, k) differs from both steps beside it. Mere speed does not."""
    steps = np.diff(values, axis=0)
    changes = np.pad(length(np.diff(steps, axis=0)), 1, "edge")
    jumps = np.minimum(changes[:-1], changes[1:])
    return np.minimum(jumps, length(steps))  # a pause between two jumps is none


def _is_cut(jumps: Floats, least: float, certain: float, reach: int) -> Bools:
    around = sliding_window_view(np.pad(jumps, reach), 2 * reach + 1)
    # A shot of one frame has a jump on either side, so the frame before or the frame after may have another.
    before, after = (np.minimum(around[:, reach + side], around[:, reach + 2 * side]) for side in (-1, 1))
    beside = np.max([before, after, np.minimum(around[:, reach - 1], around[:, reach + 1])], axis=0)
    third_largest = np.sort(around, axis=1)[:, -3]
    stands_out = (jumps > _STANDS_OUT * third_largest) | (jumps > certain)
    return (jumps > least) & (jumps > _STANDS_OUT * beside) & stands_out
