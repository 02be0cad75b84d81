"""Turns a value at each frame into the keys of an F-curve, and works out what those keys play."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..scene.excerpt import Excerpt
from .key_fitting import key_slopes, without_repeats

KeyTable = dict[str, np.ndarray]  # some of a key's properties, under Blender's names, for each key of a curve

POINTS = ("co", "handle_left", "handle_right")  # those of the properties that are a time and a value
# Blender's own numbers for a key's interpolation, and for the type of a handle.
CONSTANT = 0
_LINEAR = 1
_BEZIER = 2
_ALIGNED = 3

APART = 0.02  # frames; Blender takes keys that are closer than 0.01 for one
# How long before its first frame a cut happens, so that no open shutter sees it.
_CUT_LEAD = {"START": APART, "CENTER": 0.5, "END": 1 - APART}
_RUN_ON = 0.9  # frames beyond an end. A whole one would count as another frame of the bake.


class Keying(NamedTuple):
    """Which of an excerpt's frames get keys, as indices, and whether Bézier curves join them.

    Where a bake replaces only part of another, `joins` says whether the first and the last are frames that stay.
    `runs_on` says whether the camera goes on moving through the first frame's shutter, and through the last one's.
    A curve that `is_lean` has no key in the middle of a hold.
    """

    frames: Ints
    is_editable: bool = False
    joins: tuple[bool, bool] | None = None
    runs_on: tuple[bool, bool] = (False, False)
    is_lean: bool = False


def key_table(excerpt: Excerpt, values: Floats, cuts: tuple[int, ...], keying: Keying, shutter: str) -> KeyTable:
    """The keys of one curve, from its values (n,) at an excerpt's frames. Their times are rendered frames.

    A cut has an extra key just before it, so that it is a jump. The value before that is held, through any gap.
    `shutter` is the position of the scene's motion blur.
    """
    keys = without_repeats(values, keying.frames, cuts) if keying.is_lean else keying.frames
    jumps = np.flatnonzero(np.isin(keys[1:], cuts)) + 1
    elapsed = excerpt.elapsed[keys].astype(float)
    frames = np.insert(elapsed, jumps, elapsed[jumps] - _CUT_LEAD[shutter])
    interpolation = np.full(len(keys), _BEZIER if keying.is_editable else _LINEAR)
    interpolation[jumps - 1] = CONSTANT
    keys = np.insert(keys, jumps, keys[jumps])
    interpolation = np.insert(interpolation, jumps, _LINEAR)
    slopes = key_slopes(values[:, None], cuts)[keys, 0]

    # A key beyond an end has the rows of that end's own key, moved along its slope.
    rows = np.arange(len(keys))
    beyond = np.zeros(len(keys))
    if keying.runs_on[0] and slopes[0]:
        rows = np.append(0, rows)
        beyond = np.append(-_RUN_ON, beyond)
    if keying.runs_on[1] and slopes[-1]:
        rows = np.append(rows, rows[-1])
        beyond = np.append(beyond, _RUN_ON)
    frames = frames[rows] + beyond
    points = np.column_stack([excerpt.first_frame + frames, values[keys[rows]] + beyond * slopes[rows]])
    tangents = np.column_stack([np.ones(len(rows)), slopes[rows]]) / 3
    gaps = np.diff(frames, prepend=frames[0] - 1, append=frames[-1] + 1)[:, None]
    table = {
        "co": points,
        "handle_left": points - gaps[:-1] * tangents,
        "handle_right": points + gaps[1:] * tangents,
        "interpolation": interpolation[rows],
    }
    aligned = dict.fromkeys(("handle_left_type", "handle_right_type"), np.full(len(rows), _ALIGNED))
    return table | aligned if keying.is_editable else table


def played_at(table: KeyTable, frames: Ints) -> Floats:
    """The values (n,) that Blender plays at some frames, for a table from `key_table`."""
    times, values = table["co"].T
    before = (np.searchsorted(times, frames, side="right") - 1).clip(min=0)
    after = (before + 1).clip(max=len(times) - 1)
    # The handles are a third of the way from key to key, so time is the Bézier curve's own parameter.
    share = np.interp(frames, times, np.arange(len(times))) - before
    rest = 1 - share
    start = values[before]
    end = values[after]
    handles = rest * table["handle_right"][before, 1] + share * table["handle_left"][after, 1]
    curved = rest**3 * start + 3 * rest * share * handles + share**3 * end
    kinds = table["interpolation"][before]
    return np.select([kinds == CONSTANT, kinds == _LINEAR], [start, rest * start + share * end], curved)
