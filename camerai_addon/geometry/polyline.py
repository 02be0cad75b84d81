"""A line through many points, measured by the distance along it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, dot, length, resample, split

_COARSE = 96  # places on the line, from the nearest of which a search starts
_STEPS = 4  # that it then takes along the line


@dataclass(frozen=True, eq=False)
class Polyline:
    """Points (m, 3). The last of a closed line is its first again, and distances along that go on round."""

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
