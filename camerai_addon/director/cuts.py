"""What a cut from one option to another costs. It keeps a margin from the rules, since the aim is yet to be calmed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..audit.continuity import (
    ON_THE_LINE,
    Lines,
    Sides,
    as_bits,
    crossed,
    is_alike,
    lines_at,
    lines_that_count,
    sides_of,
)
from ..geometry.arrays import Floats, Ints, dot
from ..shot.treatment import SIZES, size_numbers
from ..visibility.actors import CHEST, EYES, framed_by
from .blocking import Blocking, Location
from .framing import LOOKING
from .pictures import CLOSE
from .setups import AnySetup, OwnCamera, Setup, cameras_of, rows_of_each
from .steps import Steps
from .weights import WEIGHTS

_MARGIN = 1.12  # times the angle and the change of size that a cut needs
_MAYBE_IN = 1.4  # of the picture: how far out an actor may yet be shown, once the aim is held
_SURELY_IN = 0.7
_SAME_ANGLE = np.radians(8)


class _Side(NamedTuple):
    """Each option as it is on one side of a cut. `maybe` and `surely` are the sets of actors that it shows."""

    sides: Sides
    maybe: Ints
    surely: Ints
    ways: Floats
    spans: Floats
    looks: Ints  # -1, 0 or 1: the side of the picture that its lead looks to


class Cuts:
    """The costs of the cuts among the options of some steps."""

    def __init__(self, location: Location, setups: Sequence[AnySetup], steps: Steps) -> None:
        blocking = location.blocking
        self._steps = steps
        self._count = len(blocking.principals)
        self._present = as_bits(blocking.present[: self._count, steps.edges[:-1]].T)
        lines = lines_at(blocking.excerpt, np.minimum(steps.edges, blocking.count - 1), location.casters.bulk)
        self._outgoing = _side(blocking, setups, steps, steps.edges[steps.step + 1] - 1, lines.at(steps.step + 1))
        self._incoming = _side(blocking, setups, steps, steps.edges[steps.step], lines.at(steps.step))
        self._matching = _what_must_match(setups, steps)
        numbers: dict[object, int] = {}
        shown = [setup.framing if isinstance(setup, Setup) else setup for setup in setups]
        self._framings = np.array([numbers.setdefault(one, len(numbers)) for one in shown])[steps.setup]
        self._known: dict[int, Floats] = {}
        self._is_continuous = ~np.isin(steps.edges, blocking.jumps)

    def at(self, edge: int, urging: float = 0.0) -> Floats:
        """The costs (b, a) of cutting from each option of the step before an edge to each of the step after it.

        What is taken off each new shot as `urging` is put back where the setup stays the same.
        """
        steps = self._steps
        if edge not in self._known:  # every round of the edit asks again
            self._known[edge] = self._costs(steps.options_at(edge - 1), steps.options_at(edge), edge).astype(np.float32)
        costs = self._known[edge].copy()
        costs[steps.stays[edge]] = WEIGHTS.jump_cut * 2 if steps.forced[edge] else WEIGHTS.no_cut + max(urging, 0)
        return costs

    def _costs(self, before: slice, after: slice, edge: int) -> Floats:
        steps = self._steps
        pictures = steps.pictures.costs
        costs = steps.off_beat[edge] + WEIGHTS.first_look * (pictures[before, None] / 2 + pictures[after])
        if self._is_continuous[edge]:
            costs += WEIGHTS.crossing * self._crosses(before, after, edge)
            costs += WEIGHTS.jump_cut * self._jumps(before, after)
            costs += self._between_singles(before, after)
            costs += WEIGHTS.nothing_new * (self._framings[before, None] == self._framings[after])
            costs += WEIGHTS.established_twice * (steps.establishes[before, None] & steps.establishes[after])
        return costs

    def _crosses(self, before: slice, after: slice, edge: int) -> np.ndarray:
        old = self._outgoing
        new = self._incoming
        leads = self._steps.pictures.lead
        over = crossed(Sides(*(bits[before, None] for bits in old.sides)), Sides(*(bits[after] for bits in new.sides)))
        both = old.maybe[before, None] & new.maybe[after]
        either = old.maybe[before, None] | new.maybe[after]
        at_least = old.surely[before, None] | new.surely[after]
        counting = lines_that_count(self._count, self._present[edge], both, either, at_least)
        if self._count > 2:
            the_leads = 1 << leads[before, None] | 1 << leads[after]
            counting |= lines_that_count(self._count, 0, the_leads, the_leads, the_leads)
        return over & counting != 0

    def _jumps(self, before: slice, after: slice) -> np.ndarray:
        """Whether the actor whom a shot is of looks the same in the next."""
        old = self._outgoing
        new = self._incoming
        leads = self._steps.pictures.lead[before]
        rows = np.arange(before.start, before.stop)
        cosines = (new.ways[after].swapaxes(0, 1)[leads] @ old.ways[rows, leads, :, None])[..., 0]
        ratios = old.spans[rows, leads, None] / new.spans[after].T[leads]
        return is_alike(cosines, ratios, _MARGIN) & (new.maybe[after] >> leads[:, None] & 1 == 1)

    def _between_singles(self, before: slice, after: slice) -> Floats:
        """Close shots of two actors should match, and look towards each other. One actor should not turn about."""
        leads = self._steps.pictures.lead
        span, lens, angle = abs(self._matching[:, before, None] - self._matching[:, None, after])
        is_same_actor = leads[before, None] == leads[after]
        unmatched = (span > 0) + (lens > 0) / 2 + (angle > _SAME_ANGLE) / 2
        looks = self._outgoing.looks[before, None] * self._incoming.looks[after]
        of_two = WEIGHTS.unmatched * unmatched + WEIGHTS.eye_lines * (looks > 0)
        return ~np.isnan(span) * np.where(is_same_actor, WEIGHTS.about_face * (looks < 0), of_two)


def _what_must_match(setups: Sequence[AnySetup], steps: Steps) -> Floats:
    """The span, lens and angle (3, r) of each option that is a close single, and NaN for any other.

    A camera that was there already goes by its picture, and has no angle.
    """
    matching = np.full((3, len(steps.setup)), np.nan)
    spans = steps.pictures.span
    for index, options in rows_of_each(steps.setup):
        setup = setups[index]
        if isinstance(setup, OwnCamera):
            close = options[spans[options] < CLOSE]
            matching[0, close] = np.take([size.span for size in SIZES.values()], size_numbers(spans[close]))
            matching[1, close] = np.median(setup.footage.millimetres)
        elif setup.framing.is_close_single:
            matching[:, options] = [[setup.framing.nominal_span], [setup.millimetres], [abs(setup.angle)]]
    return matching


def _side(blocking: Blocking, setups: Sequence[AnySetup], steps: Steps, frames: Ints, lines: Lines) -> _Side:
    """The options at some frames (r,), against the lines as those lie at each one's cut."""
    cameras = cameras_of(setups, steps.setup, frames)
    assert cameras.axes is not None
    framed = framed_by(cameras, blocking.principals, frames)
    maybe, surely = (as_bits(framed.within(share)[..., [EYES, CHEST]].any(axis=2)) for share in (_MAYBE_IN, _SURELY_IN))
    rightwards = dot(blocking.facing[steps.pictures.lead, frames], cameras.axes[:, 0])
    looks = np.sign(rightwards) * (abs(rightwards) > LOOKING)
    sides = sides_of(cameras.eyes, lines, ON_THE_LINE / 2)
    return _Side(sides, maybe, surely & steps.pictures.shown, framed.ways, framed.spans, looks)
