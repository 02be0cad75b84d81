"""The steps of an edit, about half a second each, and the options that each has: what they show, and what they cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, ranges, ranks_within, widened
from ...picture.rules import A_LINE
from ...shot.directing_style import DirectingStyle
from ...shot.sizes import SIZES, is_close, size_numbers
from ..coverage.coverage import Coverage
from ..coverage.rating import Ratings
from ..coverage.setups import AnySetup, OwnCamera, Setup
from ..story.blocking import Blocking
from ..story.needs import Need
from ..story.pace import Rhythm
from ..weights import WEIGHTS

NOTES = ("note", "size")  # the purposes of the needs that the user has stated
_BEST = 16  # close options of each step, and as many wide ones
_NEARBY = 5  # steps


class ChosenShot(NamedTuple):
    """One shot of an edit: its setup, and its frame indices from `start` to before `stop`.

    In the edit that stands, the setup is None where it is not known any more.
    """

    setup: AnySetup | None
    start: int
    stop: int


class Instructions(NamedTuple):
    """All that an edit goes by, beside the coverage. Frames are indices.

    It must have the `locked` shots, and a cut at each of the `cuts`. `possible_cuts` (n + 1,) has, for each frame, the
    nearest at which a marker can cut. A revision keeps to the `standing` shots, except round the `touched` frames.
    """

    needs: Sequence[Need]
    style: DirectingStyle
    rhythm: Rhythm
    seed: int
    possible_cuts: Ints
    locked: Sequence[ChosenShot] = ()
    cuts: Sequence[int] = ()
    standing: Sequence[ChosenShot] = ()
    touched: Sequence[range] = ()


@dataclass(frozen=True)
class Options:
    """t steps between some `edges` (t + 1,), which are frame indices. A cut at each has a cost for being `off_beat`.

    Each of r options is a `setup` through one `step`, with its rating, its `kind` of shot and its cost. They are in
    order of step, and `firsts` (t + 1,) says where each step's options start.
    """

    edges: Ints
    off_beat: Floats
    step: Ints
    setup: Ints
    ratings: Ratings
    kind: Ints
    costs: Floats

    @classmethod
    def of(cls, blocking: Blocking, coverage: Coverage, asked: Instructions) -> Self:
        edges, off_beat = _edges(blocking, asked)
        samples = blocking.sample_at((edges[:-1] + edges[1:] - 1) // 2)
        order = coverage.sample.argsort(kind="stable")
        starts, stops = (np.searchsorted(coverage.sample[order], samples, side) for side in ("left", "right"))
        places, step = ranges(starts, stops - starts)
        rows = order[places]
        setup = coverage.setup[rows]
        ratings = coverage.ratings[rows]
        kinds = _kinds(coverage.setups, setup, ratings, asked.style)
        every = cls(edges, off_beat, step, setup, ratings, kinds, ratings.costs.copy())
        every = every.only(every._allowed(coverage.setups, asked.locked))

        is_noted = np.zeros(len(every.step), bool)
        for need in asked.needs:
            if need.purpose == "note":
                is_noted[every.between(need.start, need.stop)] = True
        for need in asked.needs:
            own, worth, served = every.meeting(need, asked.style)
            every.costs[own] += worth * (1 - served) * (need.purpose in NOTES or ~is_noted[own])

        is_own = np.array([isinstance(one, OwnCamera) for one in coverage.setups])
        is_needed = is_own.copy()
        is_needed[[0, *(coverage.setups.index(shot.setup) for shot in asked.standing if shot.setup)]] = True
        return every.only(is_needed[every.setup] | every._in_the_running(is_own[every.setup]))

    @property
    def count(self) -> int:
        return len(self.edges) - 1

    @property
    def frames(self) -> Ints:
        """How many frames (r,) each option lasts."""
        return np.diff(self.edges)[self.step]

    def only(self, kept: Bools) -> Self:
        rows = np.flatnonzero(kept)
        columns = (self.step[rows], self.setup[rows], self.ratings[rows], self.kind[rows], self.costs[rows])
        return type(self)(self.edges, self.off_beat, *columns)

    def at(self, step: int) -> slice:
        return slice(*np.searchsorted(self.step, [step, step + 1]))

    def between(self, start: int, stop: int) -> slice:
        """The options of the steps that have any of the frames from one to before another."""
        first = np.searchsorted(self.edges, start, "right") - 1
        return slice(*np.searchsorted(self.step, [first, np.searchsorted(self.edges, stop)]))

    def meeting(self, need: Need, style: DirectingStyle) -> tuple[slice, Floats, Floats]:
        """The options at a need's frames, what it is worth a second to each, and how well each serves it, up to 1."""
        own = self.between(need.start, need.stop)
        purpose = style.purposes[need.purpose]
        ratings = self.ratings[own]
        starts = self.edges[self.step[own]]
        stops = self.edges[self.step[own] + 1]
        worth = purpose.weight * need.weight * (stops.clip(max=need.stop) - starts.clip(need.start)) / (stops - starts)

        served = _merits(need, style, (need.start + need.stop) / 2 / self.edges[-1])[self.kind[own]]
        if need.subjects:
            parts = {"face": ratings.faces, "body": ratings.shown, "whole": ratings.whole}
            shown = np.mean([parts[part] for part in purpose.shows], axis=0) * np.where(ratings.is_of, 1, 0.5)
            served *= shown[:, need.subjects].mean(axis=1)
        if need.size:
            served *= size_numbers(ratings.span) == list(SIZES).index(need.size)
        return own, worth, served

    def _allowed(self, setups: Sequence[AnySetup], locked: Sequence[ChosenShot]) -> Bools:
        """A camera that is there already serves only where it has footage, and a locked shot has only its own."""
        allowed = np.ones(len(self.setup), bool)
        for index, setup in enumerate(setups):
            if isinstance(setup, OwnCamera):
                own = self.setup == index
                steps = self.step[own]
                allowed[own] = np.isin(self.edges[steps], setup.frames) & np.isin(
                    self.edges[steps + 1] - 1, setup.frames
                )
        for shot in locked:
            options = self.between(shot.start, shot.stop)
            allowed[options] = self.setup[options] == setups.index(shot.setup)
        return allowed

    def _in_the_running(self, is_own: Bools) -> Bools:
        """Which options are among the best close or wide ones of their step, or of a setup that is so nearby.

        Cameras that are there already take nobody's place, or the alternatives to a shot would change with each swap.
        """
        order = np.lexsort([self.step, self.setup])
        places = (self.setup * (self.count + 2 * _NEARBY) + self.step)[order]
        costs = np.where(is_own, np.inf, self.costs)
        best = places[ranks_within(2 * self.step + is_close(self.ratings.span), costs)[order] < _BEST]
        is_near = np.empty(len(order), bool)
        is_near[order] = np.searchsorted(best, places + _NEARBY, "right") > np.searchsorted(best, places - _NEARBY)
        return is_near


def _edges(blocking: Blocking, asked: Instructions) -> tuple[Ints, Floats]:
    """An edge between each sample and the next, on the start or the end of a need if there is one there.

    There is one more wherever the user, a teleport or the edit that stands has a cut. A shot of an empty set must
    go on into an entrance, or come from an exit.
    """
    samples = blocking.samples
    edges = (samples[:-1] + samples[1:] + 1) // 2
    merits = np.zeros(len(edges))
    for need in asked.needs:
        for frame, merit in ((need.start, min(need.weight, 1)), (need.stop, min(need.weight, 0.5))):
            between = np.searchsorted(samples, frame) - 1
            if 0 <= between < len(edges) and merit > merits[between]:
                edges[between] = frame
                merits[between] = merit
    merit_at = dict(zip(asked.possible_cuts[edges].tolist(), merits, strict=True))

    stated: list[ChosenShot | Need] = [
        *asked.locked,
        *asked.standing,
        *(need for need in asked.needs if need.purpose in NOTES),
    ]
    fixed = [0, blocking.count, *blocking.jumps, *asked.cuts, *(end for one in stated for end in (one.start, one.stop))]
    merit_at |= dict.fromkeys(asked.possible_cuts[fixed].tolist(), 1.0)
    edges = np.array(sorted(merit_at))
    is_empty = widened(~blocking.present.any(axis=0), round(A_LINE * blocking.fps))[edges.clip(max=blocking.count - 1)]
    is_empty &= ~np.isin(edges, asked.possible_cuts[fixed])
    return edges, WEIGHTS.off_beat * (1 - np.array([merit_at[edge] for edge in edges])) + WEIGHTS.empty_set * is_empty


def _kinds(setups: Sequence[AnySetup], setup: Ints, ratings: Ratings, style: DirectingStyle) -> Ints:
    """The place (r,) of each option's kind among the style's. A camera that is there already goes by its size."""
    names = list(style.shots)
    planned = np.array([names.index(one.framing.kind.name) if isinstance(one, Setup) else -1 for one in setups])[setup]
    by_size = np.array([names.index(size) for size in SIZES])[size_numbers(ratings.span)]
    return np.where(planned >= 0, planned, np.where(is_close(ratings.span), by_size, names.index("master")))


def _merits(need: Need, style: DirectingStyle, progress: float) -> Floats:
    """How well each of the style's kinds of shot serves a need, so far through the scene.

    A kind that has a share of such needs is the best for those that were dealt to it, and a poor one for the others.
    """
    purpose = style.purposes[need.purpose]
    merits = []
    for name in style.shots:
        course = purpose.shots.get(name, (0,))
        merit = float(np.interp(progress, np.linspace(0, 1, len(course)), course))
        if name == need.shot:
            merit = 1
        elif need.shot or name in purpose.shares:
            merit /= 2
        merits.append(merit)
    return np.array(merits, float)
