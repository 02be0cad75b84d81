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
    moves = np.diff(eyes, axis=0)
    turns = np.diff(axes.reshape(-1, 9), axis=0) / np.sqrt(2)
    zooms = np.diff(np.log(lens.half_size[:, :1]), axis=0)
    reach = max(round(_STEPPED * fps), 2)
    is_cut = _is_cut(moves, *_PLACE, reach) | _is_cut(zooms, *_ZOOM, reach)
    is_cut |= _is_cut(turns, _TURN[0] * widths, _TURN[1] * widths, reach)
    return (np.flatnonzero(is_cut) + 1).tolist()


def _suddenness(steps: Floats) -> Floats:
    """By how much (m,) each of some steps (m, k) differs from both steps beside it. Mere speed does not."""
    changes = np.pad(length(np.diff(steps, axis=0)), 1, "edge")
    jumps = np.minimum(changes[:-1], changes[1:])
    return np.minimum(jumps, length(steps))  # a pause between two jumps is none


def _is_cut(steps: Floats, least: Floats | float, certain: Floats | float, reach: int) -> Bools:
    jumps = _suddenness(steps)
    around = sliding_window_view(np.pad(jumps, reach), 2 * reach + 1)
    is_calm = jumps[:, None] > _STANDS_OUT * around
    is_alone = is_calm[:, reach - 1] & is_calm[:, reach + 1]
    # A shot of one frame lies between two jumps. Two steps that go on the same way are a whip.
    is_paired = (is_calm[:, reach - 1] & is_calm[:, reach + 2]) | (is_calm[:, reach - 2] & is_calm[:, reach + 1])
    is_paired &= 2 * jumps > length(steps)
    # One stray key is no shot: the camera comes straight back.
    comes_back = np.pad(_STANDS_OUT * length(steps[:-1] + steps[1:]) < length(steps[1:]), 1)
    is_paired &= ~comes_back[:-1] & ~comes_back[1:]
    third_largest = np.sort(around, axis=1)[:, -3]
    stands_out = (jumps > _STANDS_OUT * third_largest) | (jumps > certain)
    return (jumps > least) & (is_alone | is_paired) & stands_out
