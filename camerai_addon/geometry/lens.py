"""What a perspective camera has in its picture, and many such cameras at once."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from .arrays import TINY, Bools, Floats, Ints

SENSOR_MM = 36.0
WIDESCREEN = 16 / 9
_UPRIGHT = 1.5  # the most that a picture's height counts for, in its widths
LENS_LIMITS = (1.0, 5000.0)  # millimetres


@dataclass(frozen=True)
class Lens:
    """The picture's rectangle at a depth of 1: its half width and height, and where its middle is shifted to.

    Both are (2,) for one lens, or (n, 2) for one lens a frame or an agent.
    """

    half_size: Floats
    shift: Floats = field(default_factory=lambda: np.zeros(2))

    @classmethod
    def widescreen(cls, millimetres: Floats | float) -> Self:
        """Focal lengths on a 36 mm sensor at 16:9."""
        return cls(np.multiply.outer(SENSOR_MM / 2 / millimetres, [1, 1 / WIDESCREEN]))

    @property
    def millimetres(self) -> Floats:
        """The widescreen focal length whose picture is as tight as this one's shorter side."""
        return SENSOR_MM / 2 / WIDESCREEN / self.half_size.min(axis=-1)

    @property
    def corners(self) -> Floats:
        """The picture's corners (..., 4, 3) in camera space, at a depth of 1."""
        flat = self.shift[..., None, :] + self.half_size[..., None, :] * [[-1, -1], [-1, 1], [1, 1], [1, -1]]
        return np.concatenate([flat, np.ones_like(flat[..., :1])], axis=-1)

    def __getitem__(self, frames: slice | Ints | int) -> "Lens":
        return Lens(self.half_size[frames], self.shift[frames])

    def typical(self) -> "Lens":
        """The median of a lens that changes from frame to frame."""
        return Lens(np.median(self.half_size, axis=0), np.median(self.shift, axis=0))

    def widest(self) -> "Lens":
        return self[int(self.millimetres.argmin())]

    def spans_at(self, distances: Floats) -> Floats:
        """The picture's height at some distances. An upright picture counts as no higher than its width allows."""
        return 2 * distances * np.minimum(self.half_size[..., 1], _UPRIGHT * self.half_size[..., 0])

    def places(self, points: Floats) -> Floats:
        """Where (..., k, 2) camera-space points (..., k, 3) that are ahead fall in the picture, from -1 to 1."""
        slopes = points[..., :2] / np.maximum(points[..., 2:], TINY)
        return (slopes - self.shift[..., None, :]) / self.half_size[..., None, :]

    def frames(self, points: Floats) -> Bools:
        """Which camera-space points (..., k, 3) are in the picture. Returns (..., k)."""
        depth = points[..., 2:]
        inside = abs(points[..., :2] - depth * self.shift[..., None, :]) < depth * self.half_size[..., None, :]
        return inside[..., 0] & inside[..., 1]


class CameraStates(NamedTuple):
    """Positions (..., 3), a lens that broadcasts against them, and rotations (..., 3, 3) as in `axes_of`.

    Cameras without `axes` are free to pan and tilt, and are judged as if each had its best aim.
    """

    eyes: Floats
    lens: Lens
    axes: Floats | None = None
