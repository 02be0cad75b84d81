"""What a whole edit should have enough of, however hard that is to shoot: speakers, faces, masters and sizes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from .beats import Beats
from .pictures import LEGIBLE_FACE
from .steps import CLOSE, Steps
from .weights import WEIGHTS

_SPEAKER_SEEN = 0.91  # of the time in which one actor alone speaks
_A_FACE_SEEN = 0.96  # of the time in which anyone is there
_OF_THE_OPENING = 0.85  # the share of the first beat that is a master
_OF_THE_BEATS = 0.7  # the share of the time for which the beats call for a size, that the edit has it at least
_CLOSE_UP = 0.63  # metres of span


class _Quota(NamedTuple):
    gains: Floats
    need: float
    worth: float


class Quotas(NamedTuple):
    """For q quotas: the seconds (q, r) that each option adds to each, and the seconds (q,) that each needs.

    `worth` (q,) is what each second costs that one lacks.
    """

    gains: Floats
    needs: Floats
    worth: Floats

    def shortfalls(self, options: Ints) -> Floats:
        """The seconds (q,) that an edit of some options lacks."""
        return np.maximum(self.needs - self.gains[:, options].sum(axis=1), 0)


def quotas_of(steps: Steps, beats: Beats, fps: float) -> Quotas:
    gains, needs, worth = zip(*_in_frames(steps, beats), strict=True)
    return Quotas(np.array(gains) / fps, np.array(needs) / fps, np.array(worth))


def _in_frames(steps: Steps, beats: Beats) -> Iterator[_Quota]:
    pictures = steps.pictures
    lengths = np.diff(steps.edges)[steps.step]

    def frames_in_step(flags: Bools) -> Floats:
        return np.add.reduceat(flags.astype(float), steps.edges[:-1])[steps.step]

    speaking = (beats.speaker[:, None] == np.arange(pictures.faces.shape[1])) & beats.is_solo[:, None]
    speakers_seen = (frames_in_step(speaking) * (pictures.faces > LEGIBLE_FACE)).sum(axis=1)
    yield _Quota(speakers_seen, _SPEAKER_SEEN * speaking.sum(), WEIGHTS.lacks_speakers)
    yield _Quota(lengths * pictures.has_face, _A_FACE_SEEN * beats.attention.any(axis=1).sum(), WEIGHTS.lacks_faces)

    is_opening = np.logical_and.accumulate(beats.establishing == 1)
    opening = frames_in_step(is_opening) * steps.is_master
    yield _Quota(opening, _OF_THE_OPENING * is_opening.sum(), WEIGHTS.lacks_opening)
    is_wide = beats.establishing > 0
    yield _Quota(lengths * steps.is_master, _OF_THE_BEATS * is_wide.sum(), WEIGHTS.lacks_masters)
    for least, most in pairwise([0, _CLOSE_UP, CLOSE]):
        has_size = (least <= pictures.span) & (pictures.span < most)
        wants_size = ~is_wide & (least <= beats.spans) & (beats.spans < most)
        yield _Quota(lengths * has_size, _OF_THE_BEATS * wants_size.sum(), WEIGHTS.lacks_sizes)
