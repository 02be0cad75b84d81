"""The cost of a camera's motion: acceleration, jerk, speeding, a whirling pan, and drift while the subjects rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, blurred, length, split
from ...geometry.track import slopes_of
from ...goals.goal import RESTING_SPEED, Fault, Goal, Score, flagged
from ...goals.weights import WEIGHTS

_LEAST_SMOOTHING = 0.2
_BRISK = 0.88  # the share of a profile's speed from which on going faster costs
_HELD = 0.4  # seconds at each end of a move
_AMBLING = 0.5  # metres a second, above which a subject is under way
_WHIP = 20.0  # metres a second, both in the world and about the subject


@dataclass(frozen=True)
class SmoothnessCost:
    """`drift` (n,), `acceleration` and `jerk` weigh the squares of the camera's velocity and its next two changes.

    `rest` (n,) goes from 0 while the subject travels to 1 once it has stopped. `waiting` (n,) flags the frames at the
    ends in which the camera should be at rest whatever its move. `strides` (n,) is the most that the camera should
    move in a frame, about the target's `course` (n, 3). A frame lasts `frame_seconds`.
    The camera looks at `centres` (n, 3). It should turn by at most `fastest_pan` (n,) radians in a frame to do so.
    Nobody sees it turn at the `joins`, which follow a gap.
    """

    rest: Floats
    waiting: Bools
    drift: Floats
    acceleration: float
    jerk: float
    strides: Floats
    course: Floats
    frame_seconds: float
    centres: Floats
    fastest_pan: Floats
    joins: tuple[int, ...] = ()

    @classmethod
    def of(cls, goal: Goal, smoothing: float) -> Self:
        stretch = goal.stretch
        settling = goal.guidance.settling * stretch.fps
        centres = blurred(stretch.target.centres, settling)
        speeds = np.maximum(length(slopes_of(centres, ())) * stretch.fps, goal.guidance.activity)
        rest = _rest(speeds, settling)
        drift = WEIGHTS.drift * rest
        if goal.guidance.ramp_activity is not None:
            subject_rest = rest
            rest = _rest(np.maximum(speeds, goal.guidance.ramp_activity), settling)
            drift = np.maximum(WEIGHTS.drift * rest, WEIGHTS.drift * subject_rest / 2)
        waiting = _waiting(goal)
        weight = max(smoothing, _LEAST_SMOOTHING) ** 2 * goal.guidance.steadiness
        return cls(
            rest=rest,
            waiting=waiting,
            drift=np.where(waiting, WEIGHTS.held_end, drift),
            acceleration=weight,
            jerk=weight * WEIGHTS.jerk,
            strides=goal.guidance.strides,
            course=stretch.course,
            frame_seconds=stretch.frame_seconds,
            centres=goal.guidance.centres,
            fastest_pan=_fastest_pan(goal),
            joins=stretch.joins,
        )

    @cached_property
    def has_top_speed(self) -> bool:
        return bool(np.isfinite(self.strides).any())

    def of_speed(self, moves: Floats, frames: Ints | int, step: int) -> Score:
        """For moves (..., 3) that took `step` frames to arrive at `frames`."""
        own = self.course[frames] - self.course[np.maximum(frames - step, 0)]
        in_the_world = length(moves)
        about_the_subject = length(moves - own)
        shares = about_the_subject / (step * self.strides[frames])
        has_moved = in_the_world > 0  # a path's first sample has not
        excess = np.where(has_moved, np.maximum(shares - _BRISK, 0), 0)
        cost = WEIGHTS.forbidden * excess**2 / (1 + 2 * excess**2)  # which stays below that of a broken bound
        whips = is_whip(in_the_world, about_the_subject, step * self.frame_seconds)
        return Score(cost, flagged(Fault.HURRIED, excess > (1 - _BRISK) / 4) | flagged(Fault.WHIP, whips))

    def of_panning(self, starts: Floats, ends: Floats, frames: Ints | int, step: int) -> Floats | float:
        """For moves (..., 3) that pass the subject so closely that the pan whirls to follow it.

        Straight over the subject, the direction to it hardly changes, but a level camera spins round.
        """
        if np.isinf(self.fastest_pan[0]):
            return 0.0
        before = starts - self.centres[np.maximum(frames - step, 0)]
        after = ends - self.centres[frames]
        turns = np.maximum(_turn(before, after), _turn(before[..., :2], after[..., :2]))
        if self.joins:
            turns = np.where(np.isin(frames, self.joins), 0, turns)
        shares = turns / (step * self.fastest_pan[frames])
        return WEIGHTS.whirling * np.maximum(shares - 1, 0) ** 2


def _fastest_pan(goal: Goal) -> Floats:
    """Radians a frame (n,). A pan that a ramp asks for, as in an orbit, is never too fast."""
    guidance = goal.guidance
    fastest = np.full(len(guidance.centres), guidance.fastest_pan / goal.stretch.fps)
    if guidance.ramp_activity is None:
        return fastest
    directions, _ = split(guidance.ideal - guidance.centres)
    asked = np.where(guidance.ramp_activity > RESTING_SPEED, length(slopes_of(directions, ())), 0)
    return np.maximum(fastest, asked)


def _waiting(goal: Goal) -> Bools:
    centres = goal.guidance.centres
    waiting = np.zeros(len(centres), bool)
    held = min(round(_HELD * goal.stretch.fps), len(centres) // 10)
    may_wait = goal.guidance.may_wait
    if may_wait is not None and held > 1:
        for end in (slice(held), slice(-held, None)):
            is_under_way = length(np.ptp(centres[end], axis=0)) > _AMBLING * held / goal.stretch.fps
            waiting[end] = may_wait[end].all() and not is_under_way
    return waiting


def _rest(speeds: Floats, settling: float) -> Floats:
    """The blur keeps the instant of an about-turn from passing for a rest."""
    return np.exp(-blurred((speeds / RESTING_SPEED) ** 2, settling / 2).clip(0))


def _turn(before: Floats, after: Floats) -> Floats:
    """About the radians between two directions."""
    return length(split(after)[0] - split(before)[0])


def is_whip(in_the_world: Floats, about_the_subject: Floats, seconds: float) -> Bools:
    """Whether moves are too fast to read as moves, given their metres in the world and about the subject."""
    return np.minimum(in_the_world, about_the_subject) > _WHIP * seconds
