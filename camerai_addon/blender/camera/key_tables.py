"""Puts a table of keys on an F-curve, whole or spliced into the keys that are there."""

from typing import Any

import numpy as np

from ...geometry.arrays import Floats
from ...keys.key_tables import APART, CONSTANT, POINTS, Keying, KeyTable, key_table
from ...scene.excerpt import Excerpt
from ..data.curves import key_times, keyed_values, put_keys, read_keys

_AUTOMATIC = 4  # Blender's own number for that type of handle


def table_in(scene: Any, excerpt: Excerpt, values: Floats, cuts: tuple[int, ...], keying: Keying) -> KeyTable:
    """A `key_table` for the scene's shutter, in the time of its animation."""
    table = key_table(excerpt, values, cuts, keying, scene.render.motion_blur_position)
    return table | {name: table[name] * [key_times(scene, 1), 1] for name in POINTS}


def splice(curve: Any, new: KeyTable, joins: tuple[bool, bool], is_angle: bool = False) -> None:
    """Puts keys in place of a curve's own over the same time. At a join, the curve's key stays."""
    ends = new["co"][[0, -1], 0].astype(np.float32)
    for time in ends[list(joins)].tolist():
        if not np.isclose(read_keys(curve, ["co"])["co"][:, 0], time, rtol=0, atol=APART / 2).any():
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
        new["interpolation"][-2] = CONSTANT
        shifts = np.vstack([shifts[:-1], [-APART, laps[0]], [0, laps[1]]])
    return new | {name: new[name] + shifts for name in POINTS}
