"""The frames of a stretch whose poses are given: pins, and the margins of a span that is baked again."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, Ints, knots_for, resample, runs, widened
from ..geometry.splines import stiff_curve

EYES, ANGLES = slice(0, 3), slice(3, 6)
_HOLD = 0.5  # seconds over which a path comes free of a fixed frame
_ELBOW_ROOM = 0.25  # seconds
_GIVE = 0.3  # seconds over which a last correction is spread
_RIGID = 1e6  # how much more a fixed frame counts than the curve's stiffness


class Fixed:
    """`poses` (n, 6) are NaN where they are free. A lone frame is a pin, and several in a row fix a velocity too."""

    def __init__(self, poses: Floats, fps: float) -> None:
        self.poses, self.at, self.fps = poses, ~np.isnan(poses[:, 0]), fps
        self.runs = runs(self.at)
        self.pins = np.array([start for start, stop in self.runs if stop - start == 1], int)

    @cached_property
    def freedom(self) -> Floats:
        """A factor (n,) that makes any smooth change spare the fixed frames. It changes sign at a pin."""
        signs = (-1) ** np.searchsorted(self.pins, np.arange(len(self.at)))
        return signs * self._apart([(pin, pin + 1) for pin in self.pins]) * self._apart_from_spans

    def spared(self, shifts: Floats, frames: Ints) -> Floats:
        """Shifts (m, 3) at some frames, which no longer move a fixed one but may still bend the path there."""
        if len(self.pins):
            nearest = self.pins[np.searchsorted((self.pins[1:] + self.pins[:-1]) / 2, frames)]
            shares = np.exp(-(((frames - nearest) / (_HOLD * self.fps)) ** 2))
            shifts = shifts - shares[:, None] * resample(shifts, frames, nearest)
        return shifts * self._apart_from_spans[frames, None] if self.runs else shifts

    def knots(self, start: int, stop: int, spacing: float) -> Ints:
        """Frames from `start` to before `stop`, about `spacing` apart, with the ends of each fixed run among them."""
        ends = {end for first, after in self.runs for end in (first, after - 1) if start < end < stop}
        parts = [a + knots_for(b - a + 1, spacing)[1:] for a, b in pairwise(sorted({start, stop - 1, *ends}))]
        return np.concatenate([[start], *parts])

    def among(self, places: Floats, knots: Ints, stop: int) -> tuple[Floats, Ints]:
        """Places (k, 3) and their frames, with the fixed ones before `stop` in place of any that would crowd them."""
        kept = ~widened(self.at, round(_ELBOW_ROOM * self.fps))[knots] | (
            np.isin(knots, knots[[0, -1]]) & ~self.at[knots]
        )
        fixed = knots[0] + np.flatnonzero(self.at[knots[0] : stop])
        return np.vstack([places[kept], self.poses[fixed, EYES]]), np.append(knots[kept], fixed)

    def met(self, values: Floats, columns: slice = EYES) -> Floats:
        """Values (n, 3), bent as gently as will make them right at the fixed frames."""
        wanted, at = self.poses[:, columns], self.at
        if not at.any():
            return values
        misses, stiffness = np.nan_to_num(wanted - values), (_GIVE * self.fps) ** 4
        weights = np.where(at, _RIGID * stiffness, 1.0)
        bent = values + np.column_stack([stiff_curve(column, weights, stiffness) for column in misses.T])
        return np.where(at[:, None], wanted, bent)

    @cached_property
    def _apart_from_spans(self) -> Floats:
        return self._apart([(start, stop) for start, stop in self.runs if stop - start > 1]) ** 2

    def _apart(self, spans: list[tuple[int, int]]) -> Floats:
        """From 0 in the spans to 1 away from them."""
        apart, width = np.ones(len(self.at)), _HOLD * self.fps
        for start, stop in spans:
            near = np.arange(max(start - round(5 * width), 0), min(stop + round(5 * width), len(apart)))
            apart[near] *= np.tanh(abs(near - near.clip(start, stop - 1)) / width)
        return apart
