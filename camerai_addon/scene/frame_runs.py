"""Ascending frames with gaps among them, as a camera that is cut back to has."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from ..geometry.arrays import Ints


def runs_of(frames: Sequence[int]) -> list[range]:
    """The unbroken runs among some frames."""
    starts = np.flatnonzero(np.diff(frames) > 1) + 1
    return [range(frames[start], frames[stop - 1] + 1) for start, stop in pairwise([0, *starts, len(frames)])]


def frames_in(runs: Sequence[range]) -> Sequence[int]:
    return runs[0] if len(runs) == 1 else tuple(chain.from_iterable(runs))


def merged(runs: Iterable[range]) -> list[range]:
    """The runs in order, with those that touch or overlap made one. Empty ones are dropped."""
    apart: list[range] = []
    for run in sorted(filter(None, runs), key=lambda run: run.start):
        if apart and run.start <= apart[-1].stop:
            apart[-1] = range(apart[-1].start, max(apart[-1].stop, run.stop))
        else:
            apart.append(run)
    return apart


def divided(run: range, cuts: Iterable[int]) -> list[range]:
    """The parts of a run between those of some ascending frames that are in it."""
    starts = [run.start, *(cut for cut in cuts if cut in run[1:])]
    return [range(start, stop) for start, stop in pairwise([*starts, run.stop])]


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


def rows_between(frames: Sequence[int], first: int, last: int) -> slice:
    """The indices of those of some frames that are from `first` to `last`."""
    return slice(bisect_left(frames, first), bisect_right(frames, last))


def nearest_among(some: Ints, frames: range) -> Ints:
    """For each of the frames, the nearest of some. Of two that are as near, it is the earlier."""
    return some[np.searchsorted((some[1:] + some[:-1]) / 2, frames)]


def starts_among(rows: Ints, starts: Sequence[int]) -> tuple[int, ...]:
    """Where something starts, once only some rows are left. What started in a gap starts after that."""
    places = np.unique(np.searchsorted(rows, starts))
    return tuple(place for place in places.tolist() if 0 < place < len(rows))


def uncovered(runs: Iterable[range], covers: Sequence[range]) -> list[range]:
    """Those of some runs that lie wholly within none of the `covers`."""
    return [run for run in runs if not any(overlap(run, cover) == run for cover in covers)]
