"""Turns a track into channels, and a channel into the keys of an F-curve. It also plays and splices those keys."""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints, transform
from ..geometry.track import Track
from ..scene.excerpt import Excerpt
from .key_fitting import key_slopes, without_repeats

KeyTable = dict[str, np.ndarray]  # some of a key's properties, under Blender's names, for each key of a curve

POINTS = ("co", "handle_left", "handle_right")  # those of the properties that are a time and a value
# Blender's own numbers for a key's interpolation, and for the type of a handle.
CONSTANT = 0
_LINEAR = 1
_BEZIER = 2
_ALIGNED = 3
_AUTOMATIC = 4

APART = 0.02  # frames; Blender takes keys that are closer than 0.01 for one
# How long before its first frame a cut happens, so that no open shutter sees it.
_CUT_LEAD = {"START": APART, "CENTER": 0.5, "END": 1 - APART}
_EULER = [0, 1, 2, 4, 5, 3]  # where a pose has each channel of a location and an XYZ Euler rotation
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


def spliced(old: KeyTable, new: KeyTable, joins: tuple[bool, bool], is_angle: bool) -> KeyTable:
    """The `old` keys with `new` ones in their place over the same time. The old key at a join stays."""
    ends = new["co"][[0, -1], 0].astype(np.float32)
    first, last = (int(abs(old["co"][:, 0] - time).argmin()) for time in ends)
    automatic = dict.fromkeys(("handle_left_type", "handle_right_type"), np.full(len(new["co"]), _AUTOMATIC))
    new = {name: values[[first]].repeat(len(new["co"]), axis=0) for name, values in old.items()} | automatic | new
    if is_angle and any(joins):
        new = _in_step(new, old["co"][[first, last], 1], joins)

    new = {name: values.copy() for name, values in new.items()}
    joins_start, joins_end = joins
    before = slice(0)
    after = slice(0)
    if joins_start:
        before = slice(first)
        for name in ("co", "handle_left", "handle_left_type"):
            new[name][0] = old[name][first]
    if joins_end:
        after = slice(last + 1, None)
        for name in ("co", "handle_right", "handle_right_type", "interpolation"):
            new[name][-1] = old[name][last]
    return {name: np.concatenate([old[name][before], new[name], old[name][after]]) for name in old}


def _in_step(new: KeyTable, joined: Floats, joins: tuple[bool, bool]) -> KeyTable:
    """An angle's new keys, shifted by whole turns to meet the old curve's `joined` values (2,).

    Where they have gone round once more than the old curve, they jump back between two frames, which nobody sees.
    """
    laps = 2 * np.pi * np.rint((joined - new["co"][[0, -1], 1]) / (2 * np.pi))
    shifts = np.tile([0, laps[0 if joins[0] else 1]], (len(new["co"]), 1))
    if all(joins) and laps[0] != laps[1]:
        new = {name: np.concatenate([values, values[-1:]]) for name, values in new.items()}
        new["interpolation"][-2] = CONSTANT
        shifts = np.vstack([shifts[:-1], [-APART, laps[0]], [0, laps[1]]])
    return new | {name: new[name] + shifts for name in POINTS}


def channels_of(excerpt: Excerpt, track: Track) -> Floats:
    """Location and rotation in the world, (n, 6)."""
    return np.hstack([transform(excerpt.to_world, track.eyes), track.poses[:, _EULER[3:]] + _turns(excerpt)])


def poses_of(excerpt: Excerpt, channels: Floats) -> Floats:
    """The inverse of `channels_of`: poses (n, 6) in excerpt space."""
    eyes = transform(np.linalg.inv(excerpt.to_world), channels[:, :3])
    return np.hstack([eyes, channels[:, 3:] - _turns(excerpt)])[:, np.argsort(_EULER)]


def _turns(excerpt: Excerpt) -> Floats:
    """The angles (3,) to add to a pose's, to make them an XYZ Euler rotation in the world."""
    return np.array([np.pi / 2, 0, np.arctan2(excerpt.to_world[1, 0], excerpt.to_world[0, 0]) - np.pi / 2])
