"""Curves: a line through points, smooth curves through and near them, and the runs in which one can stand still."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, dot, length, resample, split

_COARSE = 96  # places on the line, from the nearest of which a search starts
_STEPS = 4  # that it then takes along the line

_TREND = 0.3  # of the band's width: how far the middle of the band may creep from one end of a hold to the other


@dataclass(frozen=True, eq=False)
class Polyline:
    """A line through points (m, 3), measured by the distance along it.

    The last point of a closed line is its first again, and distances along that go on round.
    """

    points: Floats
    is_closed: bool = False

    @cached_property
    def _distances(self) -> Floats:
        return np.append(0, length(np.diff(self.points, axis=0)).cumsum())

    @property
    def length(self) -> float:
        return float(self._distances[-1])

    def at(self, distances: Floats) -> Floats:
        """The places (..., 3) at some distances (...) from its start."""
        return resample(self.points, self._distances, distances % self.length if self.is_closed else distances)

    def nearest(self, places: Floats) -> Floats:
        """How far along it (...) the line comes nearest to each of the places (..., 3)."""
        coarse = np.linspace(0, self.length, _COARSE)
        marks = self.at(coarse)
        distances = coarse[(dot(marks, marks) - 2 * places @ marks.T).argmin(axis=-1)]
        reach = self.length / _COARSE
        for _ in range(_STEPS):
            ahead, _ = split(self.at(distances + reach / 16) - self.at(distances - reach / 16))
            distances = distances + dot(places - self.at(distances), ahead).clip(-reach, reach)
            if not self.is_closed:
                distances = distances.clip(0, self.length)
            reach /= 2
        return distances


def stiff_curve(wanted: Floats, weights: Floats, stiffness: float, drag: Floats | float = 0.0) -> Floats:
    """The x (n,) with the least sum of weights (x - wanted)², drag (its steps)² and stiffness (their changes)²."""
    count = len(wanted)
    if count < 3:
        return wanted.copy()
    bends = np.full(count - 2, stiffness)
    drag = np.broadcast_to(drag, count - 1)
    diagonal = weights + np.convolve(bends, [1, 4, 1]) + np.convolve(drag, [1, 1])
    first_band = np.append(np.convolve(bends, [-2, -2]) - drag, 0)
    second_band = np.append(bends, [0, 0])
    return _solve_banded(diagonal, first_band, second_band, weights * wanted)


def spline(places: Floats, knots: Ints, count: int) -> Floats:
    """The least bent path (count, k) through places (m, k) at the indices `knots`."""
    weights = np.zeros(count)
    weights[knots] = 1
    wanted = np.zeros((count, places.shape[1]))
    wanted[knots] = places
    return np.column_stack([stiff_curve(column, weights, 1e-3) for column in wanted.T])


def _solve_banded(diagonal: Floats, first_band: Floats, second_band: Floats, right_side: Floats) -> Floats:
    """Solves a symmetric system with two bands on each side of its diagonal, by an LDLᵀ factorisation.

    Blender has no SciPy to do it.
    In the usual letters, d is the pivot, a and b are the factors of the two bands, and z is the right side. A 1 or a 2
    after a letter means so many rows earlier.
    """
    rows = []
    d1 = a1 = b1 = z1 = d2 = b2 = z2 = 0.0
    for d, a, b, z in np.column_stack([diagonal, first_band, second_band, right_side]).tolist():
        d -= a1 * a1 * d1 + b2 * b2 * d2
        a = (a - a1 * b1 * d1) / d
        b /= d
        z -= a1 * z1 + b2 * z2
        rows.append((z / d, a, b))
        d2 = d1
        b2 = b1
        z2 = z1
        d1 = d
        a1 = a
        b1 = b
        z1 = z

    solution = []
    x1 = x2 = 0.0
    for z, a, b in reversed(rows):
        x = z - a * x1 - b * x2
        solution.append(x)
        x2 = x1
        x1 = x
    return np.array(solution[::-1])


def holds(low: Floats, high: Floats, shortest: int) -> Iterator[tuple[int, int]]:
    """The start and stop of each run in which one value (k,) lies between `low` and `high` (n, k) throughout.

    A run is at least `shortest` long, unless it is all there is. A band that only passes slowly by gives none, since
    a camera would stop and start all the way along it.
    """
    start = 0
    while start < len(low):
        stop = start + _fitting(low[start:], high[start:], shortest)
        is_all = stop - start == len(low)
        if is_all or (stop - start >= shortest and not _creeps(low[start:stop], high[start:stop])):
            yield start, stop
            start = stop
        else:
            start += 1 + max(stop - start, shortest) // 8


def _fitting(low: Floats, high: Floats, guess: int) -> int:
    """How many of the first bands have a value in common."""
    count = max(guess, 1)
    while True:
        count *= 2
        fits = (np.maximum.accumulate(low[:count]) <= np.minimum.accumulate(high[:count])).all(axis=1)
        if not fits[-1] or count >= len(low):
            return int(fits.sum())


def _creeps(low: Floats, high: Floats) -> bool:
    middles = (low + high) / 2
    third = max(len(middles) // 3, 1)
    creep = np.median(middles[-third:], axis=0) - np.median(middles[:third], axis=0)
    return bool((abs(creep) > _TREND * np.median(high - low, axis=0)).any())
