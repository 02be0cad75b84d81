"""Everything that a camera on its mount is scored on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.bounds import Fence
from ...geometry.curves import spline
from ...geometry.lens import CameraStates
from ...geometry.rays.caster import Casters
from ...geometry.track import EYES
from ...goals.fixed_frames import FixedFrames
from ...goals.goal import Goal, Score
from ...goals.pinned import PinnedGoal, pinned
from ...goals.weights import WEIGHTS
from ..mounts import Mount
from .safety import SafetyCost
from .smoothness import SmoothnessCost
from .view import ViewCost

MoveCost = Callable[[Floats, Floats, Ints, int], Score]  # takes what `Costs.of_moves` does


@dataclass(frozen=True)
class Costs:
    """Scores a mount's values (..., k) at frames of a stretch. A track's cost is the sum of those over time."""

    mount: Mount
    goal: Goal
    fixed: FixedFrames
    safety: SafetyCost
    view: ViewCost
    smoothness: SmoothnessCost
    smoothing: float

    @classmethod
    def of(
        cls, goal: Goal, mount: Mount, fixed: FixedFrames, casters: Casters, fence: Fence | None, smoothing: float
    ) -> Self:
        goal = pinned(goal, fixed, casters.bulk)
        safety = SafetyCost(goal.stretch.times, casters, fence, goal.stretch.sway)
        view = ViewCost(goal.stretch.times, goal.watch, casters.bulk)
        return cls(mount, goal, fixed, safety, view, SmoothnessCost.of(goal, smoothing), smoothing)

    def on(self, mount: Mount) -> "Costs":
        return replace(self, mount=mount)

    def without_pins(self, frames: Sequence[int]) -> "Costs":
        assert isinstance(self.goal, PinnedGoal)
        fixed = self.fixed.without(frames)
        return Costs.of(self.goal.wrapped, self.mount, fixed, self.safety.casters, self.safety.fence, self.smoothing)

    @property
    def fps(self) -> float:
        return self.goal.stretch.fps

    @cached_property
    def frames(self) -> Ints:
        return np.arange(len(self.goal.stretch.frames))

    @cached_property
    def carrier(self) -> Floats:
        """The motion (n, k) that costs nothing, in the mount's values."""
        return self.mount.carried(self.goal.guidance.carrier, self.goal.guidance.ideal)

    @cached_property
    def fixed_values(self) -> Floats:
        """The mount's values (n, k) at the fixed frames. The other rows mean nothing."""
        at = self.fixed.at
        values = np.zeros((len(at), len(self.mount.play)))
        values[at] = self.mount.following(self.fixed.poses[at, EYES], self.frames[at])
        return values

    def eyes(self, values: Floats, frames: Ints | int) -> Floats:
        return self.mount.cameras(values, frames).eyes

    def of_places(self, values: Floats, frames: Ints | int) -> Score:
        """The part of the score that needs no rays to the subject."""
        score = self.goal(self.mount.cameras(values, frames), frames)
        return Score(score.cost + WEIGHTS.overreach * self.mount.overreach(values, frames), score.faults)

    def of_moves(self, starts: Floats, values: Floats, frames: Ints, step: int = 1) -> Score:
        """The rest, for cameras that had the values `starts` so many frames before. Smoothness is not in it."""
        crossing, sight, nearness = (stage(starts, values, frames, step) for stage in self.stages_of_moves)
        return crossing + sight + nearness

    @property
    def stages_of_moves(self) -> tuple[MoveCost, ...]:
        """The parts of that score, quickest first. A try that one of them rules out is spared the others."""
        return self._of_crossing, self._of_sight, self._of_nearness

    def _of_crossing(self, starts: Floats, values: Floats, frames: Ints, step: int) -> Score:
        before = self.eyes(starts, np.maximum(frames - step, 0))
        eyes = self.eyes(values, frames)
        score = self.safety.of_moves(before, eyes, frames, step) + self.smoothness.of_speed(eyes - before, frames, step)
        return Score(score.cost + self.smoothness.of_panning(before, eyes, frames, step), score.faults)

    def _of_sight(self, starts: Floats, values: Floats, frames: Ints, step: int) -> Score:
        cameras = self.mount.cameras(values, frames)
        score = self.view(cameras, frames)
        return Score(score.cost + self.occlusion(cameras, frames), score.faults)

    def _of_nearness(self, starts: Floats, values: Floats, frames: Ints, step: int) -> Score:
        return self.safety.of_places(self.eyes(values, frames), frames)

    def occlusion(self, cameras: CameraStates, frames: Ints) -> Floats:
        return self.goal.emphasis[frames] * self.goal.occlusion(cameras, frames)

    def through(self, values: Floats, knots: Ints, stop: int) -> Floats:
        """The smoothest values at every frame from the first knot to before `stop`.

        They pass through the fixed frames, and through the values (m, k) at those knots that leave them room.
        """
        start = int(knots[0])
        fixed = start + np.flatnonzero(self.fixed.at[start:stop])
        kept = self.fixed.uncrowded(knots)
        values = np.vstack([values[kept], self.fixed_values[fixed]])
        knots = np.append(knots[kept], fixed)
        curve = self.carrier[start:stop] + spline(values - self.carrier[knots], knots - start, stop - start)
        curve[fixed - start] = self.fixed_values[fixed]
        return curve
