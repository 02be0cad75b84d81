"""The cost of what a camera cannot see of the subject that it watches."""

from functools import cached_property

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, length
from ...geometry.lens import CameraStates
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.tree import MISS
from ...goals.goal import WORTH_A_FLAG, Fault, Score, Watch, flagged
from ...goals.weights import WEIGHTS
from ...picture import visibility
from ...picture.visibility import CORNERS, HEAD_AND_CENTRE, LANDMARKS, LOWER_CORNERS
from ...scene.subject import Subject

_EACH = np.arange(LANDMARKS)

# Seconds before and after, at which the view must be clear.
_PAST_A_TREE = 0.3
_PAST_A_MOVER = 1.0
_RUNNING = 2.5  # metres a second, below which the set hides a subject for too long


class Passers:
    """Tells what only passes in front of a subject from what stays there, as a wall or a closed door does.

    An actor always passes. So does any moving thing that is soon gone, and a tree that a runner is soon past.
    """

    def __init__(self, times: Floats, subject: Subject, rays: RayCaster) -> None:
        self._times = times
        self._subject = subject
        self._landmarks = subject.landmarks
        self._rays = rays
        moments = np.outer([_PAST_A_MOVER, _PAST_A_TREE], [-1, 1])
        self._moments = np.searchsorted(times, times[:, None, None] + moments).clip(max=len(times) - 1)
        before, after = subject.centres[self._moments[:, 1].T]
        self._is_running = length(after - before) > 2 * _PAST_A_TREE * _RUNNING

    def are_lasting(self, eyes: Floats, frames: Ints, faces: Ints) -> Bools:
        """Which cameras (...) are kept from a landmark for long. Eyes and frames broadcast against faces (..., 10)."""
        is_a_thing = (faces != MISS) & ~self._rays.is_of_an_actor(faces)
        is_of_the_set = self._rays.is_of_the_set(faces).any(axis=-1)
        is_lasting = is_a_thing.any(axis=-1)
        in_doubt = is_lasting & (~is_of_the_set | self._is_running[frames[..., 0]])
        if not in_doubt.any():
            return is_lasting

        # One landmark is asked, from a camera that keeps pace with it: the centre or the head, if that is hidden.
        landmarks = LANDMARKS - 1 - is_a_thing[in_doubt][:, ::-1].argmax(axis=1)
        rows = np.arange(len(landmarks))
        now = np.broadcast_to(frames, faces.shape)[in_doubt][rows, landmarks]
        offsets = np.broadcast_to(eyes, (*faces.shape, 3))[in_doubt][rows, landmarks] - self._landmarks[now, landmarks]
        then = self._moments[now, is_of_the_set[in_doubt].astype(int)]
        points = self._landmarks[then, landmarks[:, None]]
        numbers = self._subject.number[then]
        is_hidden = visibility.hidden(self._rays, points + offsets[:, None], points, self._times[then], numbers)
        is_lasting[in_doubt] = is_hidden.any(axis=1)
        return is_lasting


class ViewCost:
    """Frames index the stretch, and broadcast against the cameras."""

    def __init__(self, times: Floats, watch: Watch, rays: RayCaster) -> None:
        self._times = times
        self._watch = watch
        self._rays = rays
        self._points = watch.subject.landmarks.astype(np.float32)

        self._point_costs = np.full(LANDMARKS, float(WEIGHTS.hidden_corner))
        self._point_costs[LOWER_CORNERS] *= watch.legs
        self._point_costs[HEAD_AND_CENTRE] = WEIGHTS.flaw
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
        """A quick stand-in for the cost over a move: each landmark has one eye (..., 10, 3) and one frame (..., 10)."""
        unseen, importance = self._hidden(eyes, self._points[frames, _EACH], frames)
        return importance * self._cost_of(unseen)

    def at_a_glance(self, eyes: Floats, frames: Ints) -> Floats:
        """A stand-in for the cost that is quicker still: one ray, to the head."""
        head = self._points[frames, HEAD_AND_CENTRE.start]
        hidden = visibility.hidden(self._rays, eyes, head, self._times[frames], self._watch.subject.number[frames])
        return self._watch.importance[frames] * 2 * WEIGHTS.flaw * hidden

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
