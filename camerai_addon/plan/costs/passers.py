"""Tells what only passes in front of a subject from what stays there, as a wall or a closed door does."""

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, length
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.tree import MISS
from ...picture import visibility
from ...picture.visibility import LANDMARKS
from ...scene.subject import Subject

# Seconds before and after, at which the view must be clear.
_PAST_A_TREE = 0.3
_PAST_A_MOVER = 1.0
_RUNNING = 2.5  # metres a second, below which the set hides a subject for too long


class Passers:
    """An actor always passes. So does any moving thing that is soon gone, and a tree that a runner is soon past."""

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
