"""The frames of a stretch whose poses are given: pins, and the margins of a span that is baked again."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, Ints, knots_for, runs
from .curves import stiff_curve

EYES, ANGLES = slice(0, 3), slice(3, 6)
_HOLD = 0.5  # seconds over which a path comes free of a fixed frame
_GIVE = 0.3  # seconds over which a last correction is spread
_RIGID = 1e6  # how much more a fixed frame counts than the curve's stiffness


class Fixed:
    """`poses` (n, 6) are NaN where they are free. A lone frame fixes a place, and several in a row a velocity too."""

    def __init__(self, poses: Floats, fps: float) -> None:
        self.poses, self.at, self.fps = poses, ~np.isnan(poses[:, 0]), fps
        self.runs = runs(self.at)

    @cached_property
    def freedom(self) -> Floats:
        """A factor (n,) that makes any smooth change spare the fixed frames. It changes sign at a lone one."""
        freedom, width = np.ones(len(self.at)), _HOLD * self.fps
        flips = np.zeros(len(self.at), int)
        for start, stop in self.runs:
            near = np.arange(max(start - round(5 * width), 0), min(stop + round(5 * width), len(freedom)))
            freedom[near] *= np.tanh(abs(near - near.clip(start, stop - 1)) / width) ** min(stop - start, 2)
            flips[start] = stop - start == 1
        return freedom * (-1) ** flips.cumsum()

    def knots(self, start: int, stop: int, spacing: float) -> Ints:
        """Frames from `start` to before `stop`, about `spacing` apart, with the ends of each fixed run among them."""
        ends = {end for first, after in self.runs for end in (first, after - 1) if start < end < stop}
        parts = [a + knots_for(b - a + 1, spacing)[1:] for a, b in pairwise(sorted({start, stop - 1, *ends}))]
        return np.concatenate([[start], *parts])

    def met(self, values: Floats, columns: slice = EYES, start: int = 0) -> Floats:
        """Values (m, 3) from the frame `start` on, bent as gently as will make them right at the fixed frames."""
        wanted, at = self.poses[start : start + len(values), columns], self.at[start : start + len(values)]
        if not at.any():
            return values
        misses, stiffness = np.nan_to_num(wanted - values), (_GIVE * self.fps) ** 4
        weights = np.where(at, _RIGID * stiffness, 1.0)
        bent = values + np.column_stack([stiff_curve(column, weights, stiffness) for column in misses.T])
        return np.where(at[:, None], wanted, bent)
