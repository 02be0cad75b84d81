"""The cost of what a camera cannot see from a place."""

import numpy as np

from ..chase.agent import RING_LENS
from ..geometry.arrays import Floats, Ints, batches
from ..geometry.pose import around, yaw_matrices
from ..geometry.rays import RayCaster
from ..geometry.tree import MISS
from ..take import Stretch

# Costs are for a second, on the scale of `Calm`: 1 is as bad as an acceleration of 1 m/s².
FLAW = 1200.0  # anything at all hidden or cropped
_CORNER, _BODY_POINT = 100.0, 1200.0  # more, for each one that is hidden
LOST = 8000.0  # more, where all the upper corners are
_CROPPING = 1200.0  # more, for each picture's height of overflow
_CROWDING, _PERSONAL_SPACE = 30_000.0, 0.7  # a camera against the subject's box; metres at which that has faded
_TIGHT = 40.0  # a subject that only just fits
_SNUG, _FULL = 0.78, 0.985  # shares of the picture at which it starts to feel tight, and at which it is cropped
_LEGS_FADE, _LEAST_LEGS = 4, 0.03  # how fast the legs stop mattering as the lens grows beyond 24 mm, and how far

_PROBE_BEARINGS, _PROBE_RISES = 0.2 + np.arange(8) * np.pi / 4, np.resize([0.55, 0.2], 8)
_PROBES = around(_PROBE_BEARINGS, np.cos(_PROBE_RISES), np.sin(_PROBE_RISES))
_PROBE_REACH = 3.0  # metres
_POINTS = np.arange(10)  # eight corners, the head and the centre


class View:
    """Eyes are (..., 3), and frames are indices that broadcast against (...)."""

    def __init__(self, stretch: Stretch, rays: RayCaster) -> None:
        target = stretch.target
        self._rays, self._times = rays, stretch.times
        self._points = np.concatenate([target.corners, target.body[:, :2]], axis=1).astype(np.float32)
        # A long lens often has no room for the legs. It should let them go, and not swing about to keep them.
        self._legs = legs = np.clip((RING_LENS / stretch.lens.typical().millimetres) ** _LEGS_FADE, _LEAST_LEGS, 1)
        self._point_costs = np.array([*[_CORNER * legs, _CORNER] * 4, _BODY_POINT, _BODY_POINT])
        self._flaw_costs = FLAW * np.array([*[legs] * 8, 1, 1])
        self._hemmed_in = np.concatenate([self._probe(some) for some in batches(len(self._times), 2048)])

        own = (target.corners - target.centres[:, None]) @ yaw_matrices(target.heading)
        outline = [np.cos(target.heading), np.sin(target.heading), *abs(own[..., :2]).max(axis=1).T]
        heights, angles = [own[..., 2].min(axis=1), own[..., 2].max(axis=1)], 2 * np.arctan(stretch.lens.half_size)
        self._centres, self._shape = target.centres, np.array([*outline, *heights, *angles.T])

    def cropping(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The cost of being too near for the lens, however the camera is aimed. It needs no rays."""
        cos, sin, half_depth, half_width, bottom, top, picture_width, picture_height = self._shape[:, frames]
        offsets = eyes - self._centres[frames]
        x, y, z = offsets[..., 0], offsets[..., 1], offsets[..., 2]
        out = np.sqrt(x * x + y * y) + 1e-6
        ahead, aside = abs(x * cos + y * sin) / out, abs(y * cos - x * sin) / out
        deep, wide = half_depth * ahead + half_width * aside, half_depth * aside + half_width * ahead
        over, under = top - z, bottom - z
        tall = np.arctan2(over, out - np.copysign(deep, over)) - np.arctan2(under, out + np.copysign(deep, under))
        broad = 2 * np.arctan2(wide, np.sqrt(out * out + z * z) - deep)
        fill = np.maximum(tall / picture_height, broad / picture_width)
        tightness = (np.minimum(np.maximum(fill, _SNUG), 1) - _SNUG) / (1 - _SNUG)
        cropped = (fill > _FULL) * (FLAW + self._legs * _CROPPING * (fill - _FULL))
        gap = np.maximum(out - deep, np.maximum(under, -over))
        return (
            self._legs * (_TIGHT * tightness**2 + cropped) + _CROWDING * np.maximum(1 - gap / _PERSONAL_SPACE, 0) ** 2
        )

    def hiding(self, eyes: Floats, frames: Ints) -> Floats:
        return self.hiding_each(eyes[..., None, :], frames[..., None])

    def hiding_each(self, eyes: Floats, frames: Ints) -> Floats:
        """As `hiding`, with an eye (..., 10, 3) and a frame (..., 10) for each of the subject's points."""
        hidden = self._rays.blocked(eyes.astype(np.float32), self._points[frames, _POINTS], self._times[frames])
        costs, flawed = hidden @ self._point_costs, hidden.any(axis=-1)
        hidden = hidden[flawed]
        costs[flawed] += (hidden * self._flaw_costs).max(axis=-1) + LOST * hidden[:, 1:8:2].all(axis=-1)
        return costs

    def hardest(self, start: int, stop: int) -> Ints:
        """For each of the subject's points, the frame in a span at which it is most hemmed in, (10,).

        A corner that brushes a rail is hidden from most sides for a frame or two, which even sampling would miss.
        """
        return start + self._hemmed_in[start:stop].argmax(axis=0)

    def _probe(self, some: slice) -> Floats:
        points, times = self._points[some, :, None], self._times[some, None, None]
        blocked = (self._rays.cast(points, _PROBES, _PROBE_REACH, times).face != MISS).sum(axis=-1)
        # Ties go to different frames for different points, so that between them they watch the whole span.
        return blocked + (np.arange(len(points))[:, None] + [0, 3, 4, 1, 2, 5, 5, 2, 0, 3]) % 6 / 10
