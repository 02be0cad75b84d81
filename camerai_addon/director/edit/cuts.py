"""What a cut from one option to another costs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, split
from ...picture import rules
from ...picture.rules import ON_THE_LINE, Lines, Sides, as_bits
from ...shot.sizes import is_close, size_numbers
from ..coverage.setups import AnySetup, Setup, eyes_of
from ..story.blocking import Blocking, Location
from ..weights import WEIGHTS
from .options import Options


class _View(NamedTuple):
    """Each option at one end of its step: its sides of the lines, and the ways (r, p, 3) and spans (r, p) of all."""

    sides: Sides
    ways: Floats
    spans: Floats


class Cuts:
    """The costs of the cuts among some options."""

    def __init__(self, location: Location, setups: Sequence[AnySetup], options: Options) -> None:
        blocking = location.blocking
        ratings = options.ratings
        edges = options.edges
        self._options = options
        self._count = len(blocking.principals)
        self._present = as_bits(blocking.present[: self._count, edges[:-1]].T)
        self._is_continuous = ~np.isin(edges, blocking.jumps)
        self._maybe = as_bits(ratings.maybe)
        self._surely = as_bits(ratings.shown & ratings.is_of)

        lines = rules.lines_at(blocking.excerpt, np.minimum(edges, blocking.count - 1), location.casters.bulk)
        self.outgoing = _view(blocking, setups, options, lines, end=1)
        self.incoming = _view(blocking, setups, options, lines, end=0)

        numbers: dict[object, int] = {}
        framings = [setup.framing if isinstance(setup, Setup) else setup for setup in setups]
        self._framings = np.array([numbers.setdefault(one, len(numbers)) for one in framings])[options.setup]
        self._is_single = is_close(ratings.span) & (ratings.is_of.sum(axis=1) == 1)
        self._lenses = np.array([one.millimetres if isinstance(one, Setup) else np.nan for one in setups])[
            options.setup
        ]
        self._sizes = size_numbers(ratings.span)

    def at(self, edge: int) -> Floats:
        """The costs (b, a) of cutting from each option of the step before an edge to each of the step after it."""
        before = self._options.at(edge - 1)
        after = self._options.at(edge)
        costs = np.full(
            (before.stop - before.start, after.stop - after.start), self._options.off_beat[edge], np.float32
        )
        if self._is_continuous[edge]:
            costs += WEIGHTS.broken_rule * (self._crosses(before, after, edge) | self._jumps(before, after))
            costs += WEIGHTS.mismatch * (self._framings[before, None] == self._framings[after])
            costs += self._between_singles(before, after)
        return costs

    def _crosses(self, before: slice, after: slice, edge: int) -> Bools:
        old = Sides(*(bits[before, None] for bits in self.outgoing.sides))
        new = Sides(*(bits[after] for bits in self.incoming.sides))
        both = self._maybe[before, None] & self._maybe[after]
        either = self._maybe[before, None] | self._maybe[after]
        at_least = self._surely[before, None] | self._surely[after]
        counting = rules.lines_that_count(self._count, self._present[edge], both, either, at_least)
        if self._count > 2:
            leads = 1 << self._options.ratings.lead[before, None] | 1 << self._options.ratings.lead[after]
            counting |= rules.lines_that_count(self._count, 0, leads, leads, leads)
        return rules.crossed(old, new) & counting != 0

    def _jumps(self, before: slice, after: slice) -> Bools:
        """Whether the actor whom a shot is of looks the same in the next."""
        leads = self._options.ratings.lead[before]
        rows = np.arange(before.start, before.stop)
        cosines = (self.incoming.ways[after].swapaxes(0, 1)[leads] @ self.outgoing.ways[rows, leads, :, None])[..., 0]
        ratios = self.outgoing.spans[rows, leads, None] / self.incoming.spans[after].T[leads]
        return rules.is_alike(cosines, ratios) & self._options.ratings.maybe[after].T[leads]

    def _between_singles(self, before: slice, after: slice) -> Floats:
        """Singles of two actors should match in size and lens, and look at each other. One should not turn about."""
        ratings = self._options.ratings
        looks = ratings.looks[before, None] * ratings.looks[after]
        of_one = WEIGHTS.about_face * (looks < 0)
        differ = self._sizes[before, None] != self._sizes[after]
        differ |= abs(self._lenses[before, None] - self._lenses[after]) > 0  # which no camera of the user's does
        of_two = WEIGHTS.mismatch * np.add(differ, looks > 0, dtype=int)
        are_singles = self._is_single[before, None] & self._is_single[after]
        return are_singles * np.where(ratings.lead[before, None] == ratings.lead[after], of_one, of_two)


def _view(blocking: Blocking, setups: Sequence[AnySetup], options: Options, lines: Lines, end: int) -> _View:
    """The options at the first frame of their steps or, with an `end` of 1, at the last."""
    frames = options.edges[options.step + end] - end
    eyes = eyes_of(setups, options.setup, frames, end)
    ways, distances = split(eyes[:, None] - np.stack([one.face.eyes[frames] for one in blocking.principals], axis=1))
    spans = distances * _unit_spans(setups, options.setup, frames)[:, None]
    return _View(rules.sides_of(eyes, lines.at(options.step + end), ON_THE_LINE / 2), ways, spans)


def _unit_spans(setups: Sequence[AnySetup], chosen: Ints, frames: Ints) -> Floats:
    """The span (r,) at one metre of each chosen setup's lens."""
    heights = np.array([one.framing.picture[1] / one.millimetres if isinstance(one, Setup) else 0 for one in setups])
    heights = heights[chosen]
    for index, setup in enumerate(setups):
        if not isinstance(setup, Setup):
            heights[chosen == index] = setup.at(frames[chosen == index]).lens.half_size[:, 1]
    return 2 * heights
