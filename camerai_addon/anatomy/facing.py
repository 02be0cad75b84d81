"""Which way a character faces."""

import numpy as np

from ..geometry.arrays import UP, Floats, blurred, dot, length, split
from ..geometry.track import slopes_of
from ..scene.excerpt import PERSON, teleports
from .skeleton import nearest_axis

_LEVEL_ENOUGH = 0.3  # the share of a unit vector that must be horizontal for it to give a heading
_AT_THE_SOLES = 0.05  # of a body's height: how far from its soles its origin may be
_TALL = 0.9  # a body's height over its extent along the world's up, from which it may be lying down
_JOURNEY = 1.5  # times its own size that a body must travel, for that to tell its front
_HEAD_ON = 0.8  # the share of that travel which must be along one of its axes
_ROLLING = np.pi  # radians that a body must turn about level axes, all the same way, to count as rolling
_WOBBLE = 0.2  # seconds over which the travel of a rolling body is smoothed
_CREEPING = 0.1  # of its usual speed: slower than this, it keeps the front that it had


def front_of_hips(left: Floats, right: Floats) -> Floats:
    return np.cross(left - right, UP)


def front_axis(forward: str, up: Floats) -> Floats:
    """The direction (3,) for a name such as -y. For auto it is the usual one, given the world's up in its own space."""
    if forward == "auto":
        stands_on_y = abs(up[1]) > np.sqrt(0.5)  # as after a Y-up import
        forward = "+z" if stands_on_y else "-y"
    return np.eye(3)["xyz".index(forward[1])] * (1 if forward[0] == "+" else -1)


def up_as_modelled(spots: Floats, as_placed: Floats, head: Floats | None) -> Floats:
    """The axis (3,) that a body stands along, from spots (k, 3), the world's up and any head, all in its own space.

    A body is modelled with its soles at its origin, along Z or Y. That tells one who lies down from an animal.
    """
    placed = nearest_axis(as_placed)
    if not len(spots):
        return placed
    for axis in (placed, *np.eye(3)[[2, 1]]):
        heights = spots @ axis
        is_on_top = head is None or head @ axis > heights.max() / 2
        is_tall = axis is placed or np.ptp(heights) > _TALL * np.ptp(spots @ placed)
        if abs(heights.min()) < _AT_THE_SOLES * heights.max() and is_on_top and is_tall:
            return axis
    return placed


def own_front(axes: Floats, forward: str) -> Floats:
    """The axis (3,) that an object with axes (n, 3, 3), as columns, faces along, whichever way it goes."""
    return front_axis(forward, np.median(abs(axes[:, 2]), axis=0))


def axis_of_travel(axes: Floats, centres: Floats, size: float) -> Floats | None:
    """The axis (3,) of its own that a body goes along, as a car does, or None if it goes little or any way."""
    steps = _level_steps(centres, size)
    travel = length(steps).sum()
    own = np.einsum("nij,ni->j", axes, steps)
    axis = nearest_axis(own)
    return axis if _is_journey(steps, size) and own @ axis > _HEAD_ON * travel else None


def fronts_of_rolling(axes: Floats, centres: Floats, size: float, fps: float) -> Floats | None:
    """The way (n, 3) that a ball or a wheel goes, or None for a body that does not roll."""
    steps = _level_steps(centres, size)
    turns = np.cross(axes[:-1], axes[1:], axis=1).sum(axis=2) / 2
    ways, _ = split(steps)
    rolled = dot(turns, np.cross(UP, ways[1:])).sum()
    if abs(rolled) < _ROLLING or not _is_journey(steps, size):
        return None
    ways, speeds = split(blurred(steps, _WOBBLE * fps))
    is_going = speeds > _CREEPING * speeds.mean()
    angles = np.interp(np.arange(len(ways)), np.flatnonzero(is_going), headings(ways[is_going]))
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])


def headings(fronts: Floats) -> Floats:
    """The headings (n,) of front directions (n, 3), as unwrapped angles from +X.

    They carry on smoothly through frames in which the front points up or down.
    """
    level = np.flatnonzero(length(fronts[:, :2]) > _LEVEL_ENOUGH * np.median(length(fronts)))
    if not len(level):
        return np.full(len(fronts), -np.pi / 2)
    return np.interp(np.arange(len(fronts)), level, np.unwrap(np.arctan2(fronts[level, 1], fronts[level, 0])))


def _level_steps(centres: Floats, size: float) -> Floats:
    """How far (n, 3) a body goes in each frame, in plan, and without its teleports."""
    return slopes_of(centres, teleports(centres * PERSON / size)) * [1, 1, 0]


def _is_journey(steps: Floats, size: float) -> bool:
    return bool(np.ptp(steps.cumsum(axis=0), axis=0).max() > _JOURNEY * size)
