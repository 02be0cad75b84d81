"""Where subjects' boxes fall in the pictures of many cameras at once.

Arrays here are in single precision, and have the cameras on their last axis. NumPy works through a long last axis
several times faster than through one of 3.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Self

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.lens import CameraStates
from ...geometry.pose import PITCH_LIMIT

_LEAST_DEPTH = 0.02  # metres; a corner that is nearer, or behind, is flung far out of the picture


@dataclass(frozen=True)
class Batch:
    """Camera states laid out for scoring.

    It has eyes (3, m), frames of the excerpt (m,), the lens's half size and shift (2, m), and any axes (3, 3, m).
    Where all the cameras share a frame or a lens, that has 1 in place of m.
    """

    eyes: Floats
    frames: Ints
    half_size: Floats
    shift: Floats
    axes: Floats | None

    @classmethod
    def of(cls, cameras: CameraStates, frames: Ints | int) -> Self:
        shape = cameras.eyes.shape[:-1]

        def flat(values: np.ndarray, each: tuple[int, ...]) -> np.ndarray:
            if values.size > prod(each):
                values = np.broadcast_to(values, shape + each)
            return values.reshape(-1, *each)

        def columns(values: Floats) -> Floats:
            return np.ascontiguousarray(values.T, np.float32)

        return cls(
            eyes=columns(cameras.eyes.reshape(-1, 3)),
            frames=flat(np.asarray(frames), ()),
            half_size=columns(flat(cameras.lens.half_size, (2,))),
            shift=columns(flat(cameras.lens.shift, (2,))),
            axes=None if cameras.axes is None else flat(cameras.axes, (3, 3)).transpose(1, 2, 0),
        )

    @property
    def count(self) -> int:
        return self.eyes.shape[1]

    def chosen(self, indices: Ints) -> "Batch":
        def some(values: np.ndarray) -> np.ndarray:
            return values if values.shape[-1] == 1 else values.take(indices, axis=-1)

        axes = None if self.axes is None else some(self.axes)
        return Batch(self.eyes.take(indices, axis=1), some(self.frames), some(self.half_size), some(self.shift), axes)


@dataclass(frozen=True)
class Outlines:
    """The rectangles that s subjects' boxes fill for m cameras, from `low` to `high` (2, s, m).

    The picture runs from -1 to 1 both ways. `behind` (s, m) says which boxes are wholly behind the camera, and
    `offsets` (3, s, m) lead from each subject's centre to the eye.
    """

    low: Floats
    high: Floats
    behind: Floats
    offsets: Floats

    @cached_property
    def sizes(self) -> Floats:
        """The rectangles' longer sides (s, m), as shares of the frame."""
        return (self.high - self.low).max(axis=0) / 2

    @cached_property
    def places(self) -> Floats:
        """The rectangles' middles (2, s, m), from 0 to 1."""
        return (self.low + self.high + 2) / 4

    @cached_property
    def overflow(self) -> Floats:
        """How far (s, m) each box reaches past the picture's edge. It is negative for one that is wholly inside."""
        return np.maximum(self.high, -self.low).max(axis=0) - 1 + self.behind

    @cached_property
    def intrusion(self) -> Floats:
        """How far (s, m) each box reaches into the picture. It is negative for one that is wholly outside."""
        return np.where(self.behind, -1, 1 - np.maximum(self.low, -self.high).max(axis=0))


def outlines_through(low: Floats, high: Floats, behind: Floats, offsets: Floats, batch: Batch) -> Outlines:
    """The picture that outlines make through the batch's lens."""
    half_size = batch.half_size[:, None]
    shift = batch.shift[:, None]
    return Outlines((low - shift) / half_size, (high - shift) / half_size, behind, offsets)


def level_axes(aims: Floats) -> Floats:
    """Camera axes (3, 3, m) for aims (2, m), as in `axes_of`."""
    cos_yaw, cos_pitch = np.cos(aims)
    sin_yaw, sin_pitch = np.sin(aims)
    right = [sin_yaw, -cos_yaw, np.zeros_like(cos_yaw)]
    up = [-cos_yaw * sin_pitch, -sin_yaw * sin_pitch, cos_pitch]
    forward = [cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch]
    return np.array([right, up, forward])


def turned(slopes: Floats, turn: Floats) -> Floats:
    """The tangent of the sum of two angles, from their tangents. It stops short of a right angle."""
    return (slopes + turn) / np.maximum(1 - slopes * turn, _LEAST_DEPTH)


def slopes_to(corners: Floats, axes: Floats) -> tuple[Floats, Floats, Floats]:
    """The lowest and highest slopes (2, s, m) of the lines to boxes, and which (s, m) are wholly behind.

    `corners` (3, s, 8, m) are from the eye, and `axes` (3, 3, m) are as in `axes_of`.
    """
    seen = axes[:, 0, None, None] * corners[0]
    seen += axes[:, 1, None, None] * corners[1]
    seen += axes[:, 2, None, None] * corners[2]
    slopes = seen[:2] / np.maximum(seen[2], _LEAST_DEPTH)
    return slopes.min(axis=2), slopes.max(axis=2), seen[2].max(axis=1) < _LEAST_DEPTH


def aims_placing(sights: Floats, spots: Floats) -> Floats:
    """The level aims (2, m) with which the directions `sights` (3, m) are seen at the slopes `spots` (2, m)."""
    x, y, z = sights
    across, up = spots
    rise = z * np.sqrt((1 + across * across / (1 + up * up)) / (x * x + y * y + z * z + 1e-9))
    pitch = np.minimum(np.maximum(np.arcsin(rise.clip(-1, 1)) - np.arctan(up), -PITCH_LIMIT), PITCH_LIMIT)
    return np.array([np.arctan2(y, x) + np.arctan2(across, np.cos(pitch) - up * np.sin(pitch)), pitch])
