"""What a whole edit should have enough of, however hard that is to shoot: speakers, close shots and masters."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats
from .beats import Beats
from .steps import CLOSE, Steps
from .weights import WEIGHTS

_SPEAKER_SEEN = 0.91  # of the time in which one actor alone speaks
_LEGIBLE = 0.6  # how well a face must read for that
_OF_THE_BEATS = 0.7  # the share of the time for which the beats call for a size, that the edit has it at least
_CLOSE_UP = 0.63  # metres of span
# Of each second that a quota lacks. They are speakers, masters, close-ups and other close shots.
WORTH = np.array([WEIGHTS.lacks_speakers, WEIGHTS.lacks_masters, WEIGHTS.lacks_sizes, WEIGHTS.lacks_sizes])


class Quotas(NamedTuple):
    """For q quotas: the frames (q, r) that each option adds to each, and the frames (q,) that each needs."""

    gains: Floats
    needs: Floats

    def shortfalls(self, options: np.ndarray) -> Floats:
        """The frames (q,) that an edit of some options lacks."""
        return np.maximum(self.needs - self.gains[:, options].sum(axis=1), 0)


def quotas_of(steps: Steps, beats: Beats) -> Quotas:
    pictures = steps.pictures

    def frames_in_step(flags: Bools) -> Floats:
        return np.add.reduceat(flags.astype(float), steps.edges[:-1])[steps.step]

    speaking = frames_in_step((beats.speaker[:, None] == np.arange(pictures.faces.shape[1])) & beats.is_solo[:, None])
    lengths = np.diff(steps.edges)[steps.step]
    is_settled = beats.establishing == 0
    gains = [(speaking * (pictures.faces > _LEGIBLE)).sum(axis=1), lengths * steps.is_master]
    needs = [_SPEAKER_SEEN * beats.is_solo.sum(), _OF_THE_BEATS * (~is_settled).sum()]
    for least, most in pairwise([0, _CLOSE_UP, CLOSE]):
        gains.append(lengths * ((least <= pictures.span) & (pictures.span < most)))
        needs.append(_OF_THE_BEATS * (is_settled & (least <= beats.spans) & (beats.spans < most)).sum())
    return Quotas(np.array(gains), np.array(needs))
