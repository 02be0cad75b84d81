"""The steps of an edit, about half a second each, and the pictures that each has to choose from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, ranges, ranks_within
from .beats import Beats
from .blocking import Blocking
from .coverage import Coverage
from .demands import Demand, misses
from .pictures import CLOSE, Pictures
from .setups import OwnCamera
from .weights import WEIGHTS

_BEST = 16  # close options of each step, and as many wide ones
_NEARBY = 5  # steps
_ASIDE = 0.6  # how much a face counts in someone else's close shot
_MOST_OFF_SIZE = 1.3  # as a natural logarithm


@dataclass(frozen=True)
class Steps:
    """t steps between some `edges` (t + 1,), which are frame indices. The film must cut at those that are `forced`.

    Each of r options is a `setup` through one `step`, with its picture and its cost. They are in order of step, and
    `firsts` (t + 1,) says where each step's options start. `off_beat` (t + 1,) is what a cut costs at each edge.
    An option `establishes` where it is a master, and the beats call for one to show the place.
    """

    edges: Ints
    forced: Bools
    off_beat: Floats
    firsts: Ints
    step: Ints
    setup: Ints
    pictures: Pictures
    is_master: Bools
    establishes: Bools
    costs: Floats

    @classmethod
    def of(cls, blocking: Blocking, coverage: Coverage, beats: Beats, demands: Sequence[Demand], cuts: Ints) -> Self:
        """`cuts` (n + 1,) has, for each frame, the nearest one at which the scene can cut."""
        edges, forced, off_beat = _edges(blocking, beats, demands, cuts)
        samples = blocking.sample_at((edges[:-1] + edges[1:] - 1) // 2)
        order = coverage.sample.argsort(kind="stable")
        starts, stops = (np.searchsorted(coverage.sample[order], samples, side) for side in ("left", "right"))
        places, step = ranges(starts, stops - starts)
        rows = order[places]
        is_allowed = _allowed(coverage, demands, edges[step], edges[step + 1] - 1, coverage.setup[rows])
        rows = rows[is_allowed]
        step = step[is_allowed]

        pictures = coverage.pictures[rows]
        setup = coverage.setup[rows]
        is_master = _are_masters(blocking, beats, edges, step, pictures)
        costs: Floats = pictures.costs + _against_the_story(beats, edges, step, pictures, is_master)
        for demand in demands:
            options = slice(*np.searchsorted(edges[step], [demand.start, demand.stop]))
            costs[options] += WEIGHTS.against_a_note * misses(demand, coverage, setup[options], pictures[options])
        is_own = np.array([isinstance(one, OwnCamera) for one in coverage.setups])[setup]
        kept = np.flatnonzero(is_own | _in_the_running(step, pictures.span < CLOSE, setup, costs))
        step = step[kept]
        seconds = np.diff(edges) / blocking.fps
        firsts = np.searchsorted(step, np.arange(len(edges)))
        return cls(
            edges,
            forced,
            off_beat,
            firsts,
            step,
            setup[kept],
            pictures[kept],
            is_master[kept],
            is_master[kept] & beats.is_establishing[(edges[step] + edges[step + 1]) // 2],
            costs[kept] * seconds[step],
        )

    @property
    def count(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def stays(self) -> dict[int, tuple[Ints, ...]]:
        """For each inner edge, where the setups that are on both sides of it are among the options before and after."""
        setups = [self.setup[self.options_at(step)] for step in range(self.count)]
        return {edge: np.nonzero(setups[edge - 1][:, None] == setups[edge]) for edge in range(1, self.count)}

    def options_at(self, step: int) -> slice:
        return slice(self.firsts[step], self.firsts[step + 1])

    def options_of(self, setup: int, first: int, stop: int) -> Ints:
        """A setup's options, from one step to before another."""
        return self.firsts[first] + np.flatnonzero(self.setup[self.firsts[first] : self.firsts[stop]] == setup)


def _edges(blocking: Blocking, beats: Beats, demands: Sequence[Demand], cuts: Ints) -> tuple[Ints, Bools, Floats]:
    """An edge between each sample and the next, on the best turn there, and one wherever a note needs it."""
    samples = blocking.samples
    edges = (samples[:-1] + samples[1:] + 1) // 2
    merits = np.zeros(len(edges))
    for frame, merit in beats.turns.items():
        between = np.searchsorted(samples, frame) - 1
        if 0 <= between < len(edges) and merit > merits[between]:
            edges[between] = frame
            merits[between] = merit
    merit_at = dict(zip(cuts[edges].tolist(), merits, strict=True))

    forced = {0, blocking.count, *cuts[list(blocking.jumps)].tolist()}
    for demand in demands:
        ends = cuts[[demand.start, demand.stop]].tolist()
        if demand.cut:
            forced.add(ends[0])
        elif demand.camera is None or demand.is_beside:
            merit_at |= dict.fromkeys(ends, 1.0)
        else:
            forced.update(ends)
    edges = np.array(sorted({*merit_at, *forced}))
    is_forced = np.isin(edges, list(forced))
    merits = np.array([merit_at.get(edge, 1.0) for edge in edges])
    return edges, is_forced, WEIGHTS.off_beat * (1 - merits)


def _allowed(coverage: Coverage, demands: Sequence[Demand], firsts: Ints, lasts: Ints, setups: Ints) -> Bools:
    """Which options the edit may take, by their first and last frames. A locked shot has only its own camera."""
    allowed = np.ones(len(setups), bool)
    for index, setup in enumerate(coverage.setups):
        if isinstance(setup, OwnCamera):
            own = setups == index
            allowed[own] = np.isin(firsts[own], setup.frames) & np.isin(lasts[own], setup.frames)
    for demand in demands:
        if demand.camera is not None:
            options = slice(*np.searchsorted(firsts, [demand.start, demand.stop]))
            allowed[options] = setups[options] == demand.camera
    return allowed


def _in_the_running(step: Ints, is_close: Bools, setup: Ints, costs: Floats) -> Bools:
    """Which options are among the best close or wide ones of their step, or of a setup that is so nearby."""
    order = np.lexsort([step, setup])
    places = (setup * (step.max() + 2 * _NEARBY + 1) + step)[order]
    best = places[ranks_within(2 * step + is_close, costs)[order] < _BEST]
    is_near = np.empty(len(order), bool)
    is_near[order] = np.searchsorted(best, places + _NEARBY, "right") > np.searchsorted(best, places - _NEARBY)
    return is_near


def _are_masters(blocking: Blocking, beats: Beats, edges: Ints, step: Ints, pictures: Pictures) -> Bools:
    """Which options have, from head to foot, all who are with the actor who holds the attention."""
    count = beats.attention.shape[1]
    attended = np.add.reduceat(beats.attention, edges[:-1]).argmax(axis=1)
    company = blocking.together[blocking.sample_at(edges[:-1]), attended, :count][step]
    is_whole = pictures.whole[:, None] >> np.arange(count) & 1 == 1
    return (is_whole | ~company).all(axis=1)


def _against_the_story(beats: Beats, edges: Ints, step: Ints, pictures: Pictures, is_master: Bools) -> Floats:
    """What each option costs a second for showing other than the beats call for."""

    def in_each_step(values: Floats) -> Floats:
        return (np.add.reduceat(values, edges[:-1]).T / np.diff(edges)).T[step]

    attention = in_each_step(beats.attention)
    establishing = in_each_step(beats.establishing)
    is_aside = (pictures.lead[:, None] != np.arange(attention.shape[1])) & (pictures.span[:, None] < CLOSE)
    faces = pictures.faces * np.where(is_aside, _ASIDE, 1)
    off_size = np.minimum(abs(np.log(pictures.span) - in_each_step(np.log(beats.spans))), _MOST_OFF_SIZE)
    costs = WEIGHTS.unattended * (attention * (1 - faces)).sum(axis=1) * (1 - establishing / 2)
    costs += WEIGHTS.wrong_size * off_size * (1 - establishing)
    return costs + WEIGHTS.not_established * establishing * ~is_master
