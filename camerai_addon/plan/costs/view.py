"""The cost of what a camera cannot see from a place."""

import numpy as np

from ...geometry.arrays import Floats, Ints, batches
from ...geometry.pose import around
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.tree import MISS
from ...goals.goal import FLAW, Wish
from ...scene.stretch import Stretch
from ...visibility import visibility

# Costs are for a second, on the scale of `Calm`: 1 is as bad as an acceleration of 1 m/s².
_CORNER, _BODY_POINT = 100.0, 1200.0  # more, for each one that is hidden
LOST = 8000.0  # more, where all the upper corners are
MASKED = FLAW + _BODY_POINT  # the least that a hidden head or centre costs

_PROBE_BEARINGS, _PROBE_RISES = 0.2 + np.arange(8) * np.pi / 4, np.resize([0.55, 0.2], 8)
_PROBES = around(_PROBE_BEARINGS, np.cos(_PROBE_RISES), np.sin(_PROBE_RISES))
_PROBE_REACH = 3.0  # metres
_POINTS = np.arange(10)  # eight corners, the head and the centre


class View:
    """Eyes are (..., 3), and frames are indices that broadcast against (...)."""

    def __init__(self, stretch: Stretch, wish: Wish, rays: RayCaster) -> None:
        self._rays, self._times, self._weights = rays, stretch.times, wish.watchfulness
        self._points, self._numbers = wish.watched.landmarks.astype(np.float32), wish.watched.number
        self._point_costs = np.array([*[_CORNER * wish.lenience, _CORNER] * 4, _BODY_POINT, _BODY_POINT])
        self._flaw_costs = FLAW * np.array([*[wish.lenience] * 8, 1, 1])
        self._minded = wish.minded
        self._hemmed_in = np.concatenate([self._probe(some) for some in batches(len(self._times), 2048)])

    def hiding(self, eyes: Floats, frames: Ints) -> Floats:
        return self.hiding_each(eyes[..., None, :], frames[..., None])

    def hiding_each(self, eyes: Floats, frames: Ints) -> Floats:
        """As `hiding`, with an eye (..., 10, 3) and a frame (..., 10) for each of the subject's points."""
        points, times = self._points[frames, _POINTS], self._times[frames]
        hidden = visibility.hidden(self._rays, eyes.astype(np.float32), points, times, self._numbers[frames])
        if self._minded is not None:
            hidden &= self._minded[frames, _POINTS]
        costs, flawed = hidden @ self._point_costs, hidden.any(axis=-1)
        hidden = hidden[flawed]
        costs[flawed] += (hidden * self._flaw_costs).max(axis=-1) + LOST * hidden[:, 1:8:2].all(axis=-1)
        return costs * self._weights[frames[..., 0]]

    def hardest(self, start: int, stop: int) -> Ints:
        """For each of the subject's points, the frame in a span at which it is most hemmed in, (10,).

        A corner that brushes a rail is hidden from most sides for a frame or two, which even sampling would miss.
        """
        return start + self._hemmed_in[start:stop].argmax(axis=0)

    def _probe(self, some: slice) -> Floats:
        points, times, own = self._points[some, :, None], self._times[some, None, None], self._numbers[some, None, None]
        blocked = (self._rays.cast(points, _PROBES, _PROBE_REACH, times, own).face != MISS).sum(axis=-1)
        # Ties go to different frames for different points, so that between them they watch the whole span.
        return blocked + (np.arange(len(points))[:, None] + [0, 3, 4, 1, 2, 5, 5, 2, 0, 3]) % 6 / 10
