"""The user's notes as the director goes by them: what they do to the beats, and which pictures meet them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..shot.treatment import SIZES, size_numbers
from .beats import Beats
from .coverage import Coverage
from .pictures import CLOSE, Pictures
from .setups import Setup

_SHARED = 0.2  # of a miss: a wide single that has someone else in it too


class Demand(NamedTuple):
    """A note, for the frame indices from `start` to before `stop`. `camera` is the index of a setup.

    A locked shot starts and ends with a cut, unless it only `is_beside` the frames that are to be directed.
    """

    start: int
    stop: int
    actor: int | None = None
    size: str | None = None
    camera: int | None = None
    cut: bool = False
    is_beside: bool = False


def with_notes(beats: Beats, demands: Sequence[Demand]) -> Beats:
    """The beats with each note's actor and size in place of their own, so that no quota pulls against a note."""
    attention = beats.attention.copy()
    spans = beats.spans.copy()
    establishing = beats.establishing.copy()
    is_solo = beats.is_solo.copy()
    for demand in demands:
        frames = slice(demand.start, demand.stop)
        if demand.actor is not None:
            attention[frames] = np.arange(attention.shape[1]) == demand.actor
            is_solo[frames] &= beats.speaker[frames] == demand.actor
            establishing[frames] = 0
        if demand.size:
            spans[frames] = SIZES[demand.size].span
            if not SIZES[demand.size].is_whole:
                establishing[frames] = 0
    return replace(beats, attention=attention, spans=spans, establishing=establishing, is_solo=is_solo)


def misses(demand: Demand, coverage: Coverage, setups: Ints, pictures: Pictures) -> Floats:
    """How far (m,) the pictures of some setups are from the actor and the size that a note asks for, from 0 to 1."""
    missed = np.zeros(len(setups))
    if demand.actor is not None:
        is_single = np.array([not isinstance(one, Setup) or one.framing.is_single for one in coverage.setups])
        is_shown = pictures.shown >> demand.actor & 1 == 1
        missed[(pictures.span >= CLOSE) & (pictures.shown != 1 << demand.actor)] = _SHARED
        missed[~(is_single[setups] & is_shown & (pictures.lead == demand.actor))] = 1
    if demand.size:
        missed[size_numbers(pictures.span) != list(SIZES).index(demand.size)] = 1
    return missed
