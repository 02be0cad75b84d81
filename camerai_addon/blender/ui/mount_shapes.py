"""The lines that draw a mount in the viewport."""

import numpy as np

from ...geometry.arrays import UP, Floats, length, split
from ...geometry.pose import around

_SPLAY = 0.3  # how far out a tripod's feet are, as a share of its height
_GAUGE = 0.6  # between a dolly's rails, in the camera's own size in the viewport
_SLEEPERS = 12
_TAIL = 0.25  # of a crane's arm, behind its pivot


def mount_lines(mount: str, marks: Floats, eye: Floats, size: float) -> Floats:
    """The ends (k, 3) of the lines for a mount with its marks (2, 3), whose camera is at an eye (3,)."""
    if np.isnan(marks).any():
        return np.empty((0, 3))
    if mount == "dolly":
        return _track(marks, eye, size)
    top, foot = marks
    if mount == "crane":
        return np.vstack([_legs(top, foot), top + _TAIL * (top - eye), eye])
    return _legs(top, foot)


def _legs(top: Floats, foot: Floats) -> Floats:
    feet = foot + around(np.arange(3) * 2 * np.pi / 3, _SPLAY * length(top - foot), 0.0)
    return np.stack([np.broadcast_to(top, feet.shape), feet, feet, np.roll(feet, 1, axis=0)], axis=1).reshape(-1, 3)


def _track(marks: Floats, eye: Floats, size: float) -> Floats:
    """Two rails with sleepers, a little longer than the move, and a post up to the camera."""
    along, travel = split(marks[1] - marks[0])
    if not travel:
        along = np.array([1.0, 0, 0])
    down = _GAUGE / 2 * size * UP
    across = _GAUGE * size / 2 * np.cross(along, UP)
    middles = np.linspace(marks[0] - size / 2 * along, marks[1] + size / 2 * along, _SLEEPERS) - down
    sleepers = np.stack([middles - across, middles + across], axis=1)
    rails = sleepers[[0, -1]].swapaxes(0, 1)
    return np.vstack([sleepers.reshape(-1, 3), rails.reshape(-1, 3), eye, eye - down])
