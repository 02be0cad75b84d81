"""The frames of a stretch whose poses are given: pins, and the margins of a partial bake."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, knots_for, resample, runs, widened
from ..geometry.curves import stiff_curve

_HOLD = 0.5  # seconds over which a path comes free of a fixed frame
_ELBOW_ROOM = 0.25  # seconds from a fixed frame within which a knot would bend the path sharply
_GIVE = 0.3  # seconds over which a correction is spread
_RIGID = 1e6  # how much more a fixed frame counts than the curve's stiffness


class FixedFrames:
    """The given poses of a stretch.

    `poses` (n, 6) are NaN where they are free. A lone frame is one of the `pins`. Several in a row are one of the
    `margins`, which fix a velocity too. The frames of the user's own pins are `optional`: they may be left out.
    """

    def __init__(self, poses: Floats, fps: float, optional: Collection[int] = ()) -> None:
        self.optional = optional
        self.poses = poses
        self.fps = fps
        self.at: Bools = ~np.isnan(poses[:, 0])
        self.runs = runs(self.at)
        self.pins = np.array([start for start, stop in self.runs if stop - start == 1], int)
        self.margins = [(start, stop) for start, stop in self.runs if stop - start > 1]

    def without(self, frames: Sequence[int]) -> "FixedFrames":
        poses = self.poses.copy()
        poses[frames] = np.nan
        return FixedFrames(poses, self.fps, [frame for frame in self.optional if frame not in frames])

    @cached_property
    def freedom(self) -> Floats:
        """A factor (n,) that makes any smooth change spare the fixed frames. It changes sign at a pin."""
        pins_passed = np.searchsorted(self.pins, np.arange(len(self.at)))
        signs = np.where(pins_passed % 2, -1, 1)
        return signs * self._apart_from([(pin, pin + 1) for pin in self.pins]) * self._apart_from_margins

    def spared(self, shifts: Floats, frames: Ints) -> Floats:
        """Shifts (m, k) at some frames, changed so that they move no fixed frame. They may still bend a path there."""
        if not self.runs:
            return shifts
        if len(self.pins):
            midpoints = (self.pins[1:] + self.pins[:-1]) / 2
            nearest = self.pins[np.searchsorted(midpoints, frames)]
            shares = np.exp(-(((frames - nearest) / (_HOLD * self.fps)) ** 2))
            shifts = shifts - shares[:, None] * resample(shifts, frames, nearest)
        return shifts * self._apart_from_margins[frames, None]

    def knots(self, start: int, stop: int, spacing: float) -> Ints:
        """Frames from `start` to before `stop`, about `spacing` apart, with the ends of each fixed run among them."""
        ends = {end for first, after in self.runs for end in (first, after - 1) if start < end < stop}
        knots = [np.array([start])]
        for first, last in pairwise(sorted({start, stop - 1, *ends})):
            knots.append(first + knots_for(last - first + 1, spacing)[1:])
        return np.concatenate(knots)

    def uncrowded(self, knots: Ints) -> Bools:
        """Which knots are free, and either far enough from a fixed frame or at an end."""
        is_near = widened(self.at, round(_ELBOW_ROOM * self.fps))[knots]
        is_near[[0, -1]] = self.at[knots[[0, -1]]]
        return ~is_near

    def met(self, values: Floats, wanted: Floats) -> Floats:
        """Values (n, k), bent as gently as will make them equal to those wanted (n, k) at the fixed frames."""
        if not self.runs:
            return values
        misses = np.where(self.at[:, None], wanted - values, 0)
        stiffness = (_GIVE * self.fps) ** 4
        weights = np.where(self.at, _RIGID * stiffness, 1.0)
        bent = values + np.column_stack([stiff_curve(column, weights, stiffness) for column in misses.T])
        return np.where(self.at[:, None], wanted, bent)

    @cached_property
    def _apart_from_margins(self) -> Floats:
        return self._apart_from(self.margins) ** 2

    def _apart_from(self, fixed: list[tuple[int, int]]) -> Floats:
        """A factor (n,) that is 0 in some fixed runs, and rises to 1 away from them."""
        apart = np.ones(len(self.at))
        width = _HOLD * self.fps
        reach = round(5 * width)  # by which the curve is level
        for start, stop in fixed:
            near = np.arange(max(start - reach, 0), min(stop + reach, len(apart)))
            apart[near] *= np.tanh(abs(near - near.clip(start, stop - 1)) / width)
        return apart
