"""How much of the picture a subject fills from a place, worked out without aiming a camera at it."""

from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.lens import CameraStates
from ...geometry.pose import yaw_matrices
from ...scene.subject import Subject


class Outline(NamedTuple):
    """An upright box round a subject, at each frame.

    The columns of `shape` (n, 6) are the cosine and sine of its heading, its half depth and half width, and its bottom
    and top as seen from its centre.
    """

    centres: Floats
    shape: Floats

    @classmethod
    def of(cls, subject: Subject) -> Self:
        heading = subject.heading
        corners = (subject.corners - subject.centres[:, None]) @ yaw_matrices(heading)
        half_depth, half_width = abs(corners[..., :2]).max(axis=1).T
        heights = corners[..., 2]
        shape = [np.cos(heading), np.sin(heading), half_depth, half_width, heights.min(axis=1), heights.max(axis=1)]
        return cls(subject.centres, np.column_stack(shape))

    def seen_by(self, cameras: CameraStates, frames: Ints | int) -> tuple[Floats, Floats]:
        """The share of each camera's picture that it fills, and how far outside it each camera is."""
        cos, sin, half_depth, half_width, bottom, top = self.shape.T[:, frames]
        offsets = cameras.eyes - self.centres[frames]
        x, y, z = offsets[..., 0], offsets[..., 1], offsets[..., 2]
        out = np.sqrt(x * x + y * y) + 1e-6

        # The box's reach towards the camera, and across its view.
        ahead = abs(x * cos + y * sin) / out
        aside = abs(y * cos - x * sin) / out
        deep = half_depth * ahead + half_width * aside
        wide = half_depth * aside + half_width * ahead

        over = top - z
        under = bottom - z
        tall = np.arctan2(over, out - np.copysign(deep, over)) - np.arctan2(under, out + np.copysign(deep, under))
        broad = 2 * np.arctan2(wide, np.sqrt(out * out + z * z) - deep)
        picture = 2 * np.arctan(cameras.lens.half_size)
        fill = np.maximum(tall / picture[..., 1], broad / picture[..., 0])
        gaps = np.maximum(out - deep, np.maximum(under, -over))
        return fill, gaps
