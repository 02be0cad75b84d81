"""Turns a value at each frame into a curve's keys, whole or spliced into those that are there."""

from typing import Any, NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...keys.key_fitting import key_slopes, without_repeats
from ...scene.excerpt import Excerpt
from ..data.curves import KeyTable, keyed_values, put_keys, read_keys

# Blender's own numbers for a key's interpolation, and for the type of a handle.
_CONSTANT = 0
_LINEAR = 1
_BEZIER = 2
_ALIGNED = 3
_AUTOMATIC = 4
_APART = 0.02  # frames; Blender takes keys that are closer than 0.01 for one
# How long before its first frame a cut happens, so that no open shutter sees it.
_CUT_LEAD = {"START": _APART, "CENTER": 0.5, "END": 1 - _APART}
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


def key_times(scene: Any, frames: Any) -> Any:
    """The times of the keys that play at some frames. Under Time Stretching, the two differ."""
    return frames * (scene.render.frame_map_old / scene.render.frame_map_new)


def key_table(scene: Any, excerpt: Excerpt, values: Floats, cuts: tuple[int, ...], keying: Keying) -> KeyTable:
    """The keys of one curve, from its values (n,) at an excerpt's frames.

    A cut has an extra key just before it, so that it is a jump. The value before that is held, through any gap.
    """
    keys = without_repeats(values, keying.frames, cuts) if keying.is_lean else keying.frames
    jumps = np.flatnonzero(np.isin(keys[1:], cuts)) + 1
    elapsed = excerpt.elapsed[keys].astype(float)
    frames = np.insert(elapsed, jumps, elapsed[jumps] - _CUT_LEAD[scene.render.motion_blur_position])
    interpolation = np.full(len(keys), _BEZIER if keying.is_editable else _LINEAR)
    interpolation[jumps - 1] = _CONSTANT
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
    times = key_times(scene, excerpt.first_frame + frames)
    points = np.column_stack([times, values[keys[rows]] + beyond * slopes[rows]])
    tangents = np.column_stack([key_times(scene, np.ones(len(rows))), slopes[rows]]) / 3
    gaps = np.diff(frames, prepend=frames[0] - 1, append=frames[-1] + 1)[:, None]
    table = {
        "co": points,
        "handle_left": points - gaps[:-1] * tangents,
        "handle_right": points + gaps[1:] * tangents,
        "interpolation": interpolation[rows],
    }
    aligned = dict.fromkeys(("handle_left_type", "handle_right_type"), np.full(len(rows), _ALIGNED))
    return table | aligned if keying.is_editable else table


def splice(curve: Any, new: KeyTable, joins: tuple[bool, bool], is_angle: bool = False) -> None:
    """Puts keys in place of a curve's own over the same time. At a join, the curve's key stays."""
    ends = new["co"][[0, -1], 0].astype(np.float32)
    for time in ends[list(joins)].tolist():
        if not np.isclose(read_keys(curve, ["co"])["co"][:, 0], time, rtol=0, atol=_APART / 2).any():
            _subdivide(curve, time)
    old = read_keys(curve)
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
    put_keys(curve, {name: np.concatenate([old[name][before], new[name], old[name][after]]) for name in old})


def _subdivide(curve: Any, time: float) -> None:
    """Adds a key. Blender shortens the handles that face it, which keeps the shape, but also rounds all the others."""
    before = read_keys(curve)
    curve.keyframe_points.insert(time, *keyed_values(curve, [time]))
    after = read_keys(curve)
    row = int(np.searchsorted(before["co"][:, 0], time))
    table = {name: np.insert(values, row, after[name][row], axis=0) for name, values in before.items()}
    for name, beside in {"handle_right": slice(row - 1, row), "handle_left": slice(row + 1, row + 2)}.items():
        table[name][beside] = after[name][beside]
    put_keys(curve, table)


def _in_step(new: KeyTable, joined: Floats, joins: tuple[bool, bool]) -> KeyTable:
    """An angle's new keys, shifted by whole turns to meet the old curve's `joined` values (2,).

    Where they have gone round once more than the old curve, they jump back between two frames, which nobody sees.
    """
    laps = 2 * np.pi * np.rint((joined - new["co"][[0, -1], 1]) / (2 * np.pi))
    shifts = np.tile([0, laps[0 if joins[0] else 1]], (len(new["co"]), 1))
    if all(joins) and laps[0] != laps[1]:
        new = {name: np.concatenate([values, values[-1:]]) for name, values in new.items()}
        new["interpolation"][-2] = _CONSTANT
        shifts = np.vstack([shifts[:-1], [-_APART, laps[0]], [0, laps[1]]])
    return new | {name: new[name] + shifts for name in ("co", "handle_left", "handle_right")}
