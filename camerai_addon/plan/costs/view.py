"""The cost of what a camera cannot see of the subject that it watches."""

from functools import cached_property

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, batches
from ...geometry.camera_states import CameraStates
from ...geometry.pose import around
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.tree import MISS
from ...goals.goal import WORTH_A_FLAG, Watch
from ...goals.score import Fault, Score, flagged
from ...goals.weights import WEIGHTS
from ...picture import visibility
from ...picture.visibility import CORNERS, HEAD_AND_CENTRE, LANDMARKS, LOWER_CORNERS
from .passers import Passers

_EACH = np.arange(LANDMARKS)

# Rays outwards from each landmark, which tell how hemmed in it is.
_PROBE_RISES = np.resize([0.55, 0.2], 8)
_PROBES = around(0.2 + np.arange(8) * np.pi / 4, np.cos(_PROBE_RISES), np.sin(_PROBE_RISES))
_PROBE_REACH = 3.0  # metres
_PROBED_AT_ONCE = 2048  # frames
# Ties go to different frames for different landmarks, so that between them they watch a whole span.
_TIE_PHASES = np.array([0, 3, 4, 1, 2, 5, 5, 2, 0, 3])


class ViewCost:
    """Frames index the stretch, and broadcast against the cameras."""

    def __init__(self, times: Floats, watch: Watch, rays: RayCaster) -> None:
        self._times = times
        self._watch = watch
        self._rays = rays
        self._points = watch.subject.landmarks.astype(np.float32)

        self._point_costs = np.full(LANDMARKS, float(WEIGHTS.hidden_corner))
        self._point_costs[LOWER_CORNERS] *= watch.legs
        self._point_costs[HEAD_AND_CENTRE] = WEIGHTS.hidden_body
        self._flaw_costs = np.full(LANDMARKS, float(WEIGHTS.flaw))
        self._flaw_costs[CORNERS] *= watch.legs

    def __call__(self, cameras: CameraStates, frames: Ints) -> Score:
        points = self._points.take(frames, axis=0)
        unseen, importance = self._hidden(cameras.eyes[..., None, :], points, frames[..., None])
        if cameras.axes is not None:
            unseen |= ~visibility.in_picture(cameras.lens, cameras.axes, cameras.eyes, points)
        grave = flagged(Fault.LOST, visibility.is_lost(unseen)) | flagged(Fault.HIDDEN, visibility.is_masked(unseen))
        is_partly_hidden = unseen.any(axis=-1)
        needs_it_whole = importance * self._watch.legs > WORTH_A_FLAG
        faults = np.where(importance > WORTH_A_FLAG, grave, 0)
        faults |= flagged(Fault.NOT_WHOLE, is_partly_hidden & needs_it_whole)
        faults |= flagged(Fault.PARTLY_HIDDEN, is_partly_hidden)
        return Score(importance * self._cost_of(unseen), faults)

    def roughly(self, eyes: Floats, frames: Ints) -> Floats:
        """A quick stand-in for the cost over a span: each landmark has one eye (..., 10, 3) and one frame (..., 10)."""
        unseen, importance = self._hidden(eyes, self._points[frames, _EACH], frames)
        return importance * self._cost_of(unseen)

    def at_a_glance(self, eyes: Floats, frames: Ints) -> Floats:
        """A stand-in for the cost that is quicker still: one ray, to the head."""
        head = self._points[frames, HEAD_AND_CENTRE.start]
        hidden = visibility.hidden(self._rays, eyes, head, self._times[frames], self._watch.subject.number[frames])
        return self._watch.importance[frames] * (WEIGHTS.flaw + WEIGHTS.hidden_body) * hidden

    def hardest(self, start: int, stop: int) -> Ints:
        """For each landmark (10,), the frame in a span at which it is most hemmed in.

        A corner that brushes a rail is hidden from most sides for a frame or two, which even sampling would miss.
        """
        return start + self._hemmed_in[start:stop].argmax(axis=0)

    @cached_property
    def _hemmed_in(self) -> Floats:
        return np.concatenate([self._probe(some) for some in batches(len(self._times), _PROBED_AT_ONCE)])

    @cached_property
    def _passers(self) -> Passers:
        return Passers(self._times, self._watch.subject, self._rays)

    def _hidden(self, eyes: Floats, points: Floats, frames: Ints) -> tuple[Bools, Floats]:
        """Which (..., 10) of the landmarks at `points` are hidden, and how much (...) that matters."""
        numbers = self._watch.subject.number[frames]
        faces = visibility.blockers(self._rays, eyes, points, self._times[frames], numbers)
        hidden = faces != MISS
        if self._watch.landmarks is not None:
            hidden &= self._watch.landmarks[frames, _EACH]
        importance = self._watch.importance[frames[..., 0]]
        if self._watch.passing < 1:
            is_lasting = self._passers.are_lasting(eyes, frames, np.where(hidden, faces, MISS))
            importance = importance * np.where(is_lasting, 1, self._watch.passing)
        return hidden, importance

    def _cost_of(self, unseen: Bools) -> Floats:
        costs = unseen @ self._point_costs
        is_flawed = costs > 0
        unseen = unseen[is_flawed]
        costs[is_flawed] += (unseen * self._flaw_costs).max(axis=-1) + WEIGHTS.lost * visibility.is_lost(unseen)
        return costs

    def _probe(self, frames: slice) -> Floats:
        points = self._points[frames, :, None]
        numbers = self._watch.subject.number[frames, None, None]
        hits = self._rays.cast(points, _PROBES, _PROBE_REACH, self._times[frames, None, None], numbers)
        tie_breaks = (np.arange(len(points))[:, None] + _TIE_PHASES) % 6 / 10
        return (hits.face != MISS).sum(axis=-1) + tie_breaks
