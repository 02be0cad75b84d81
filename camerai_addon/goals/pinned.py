"""A goal with pins. It wraps any other goal, and changes nothing in that one."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, Ints, blurred, dot, ease, length
from ..geometry.lens import CameraStates
from ..geometry.pose import BEARING, DISTANCE, from_orbits, orbits_of, whole_turns, wrap
from ..geometry.rays.caster import RayCaster
from ..geometry.track import ANGLES, EYES, slopes_of
from ..picture import visibility
from .fixed_frames import FixedFrames
from .goal import RESTING_SPEED, SWAY, Goal, Rating
from .weights import WEIGHTS

_BRISKNESS = 2.0  # m/s²: the most that the trip to a pin should need
_EASE_PEAK = 5.8  # the greatest second derivative of `ease`
_SHORTEST_TRIP = 2.0  # seconds
LONGEST_TRIP = 6.0
_YIELDING = 0.8  # how far the wrapped goal's preference gives way; the rest keeps the subject in the picture
_DELIBERATE = 60.0  # a pin that still costs more than this is meant to be so near or so far

_HANDOVER = 0.05  # the share of the trip by which the camera counts as wholly on its way


class _Run(NamedTuple):
    """The first and last of some fixed frames, and the seconds that the trip to them or from them takes."""

    first: int
    last: int
    seconds: float


@dataclass(frozen=True)
class PinTransition:
    """Blends a goal's track into each pin over a few seconds, so that the camera reaches the pin smoothly.

    `trips` has the seconds that the way to each fixed run takes, on the `clock` (n,). That clock stops while nothing
    moves, so that a pin holds for as long as its subject rests.
    """

    fixed: FixedFrames
    clock: Floats
    trips: Floats

    def blend(self, own: Floats, given: Floats) -> Floats:
        """Values (n, k) that ease from their own to those given at the fixed frames, and back.

        The first column is an angle, which goes the short way round.
        """
        values = np.where(self.fixed.at[:, None], given, own)
        runs = [_Run(start, stop - 1, trip) for (start, stop), trip in zip(self.fixed.runs, self.trips, strict=True)]
        for before, after in pairwise([None, *runs, None]):
            gap = np.arange(before.last + 1 if before else 0, after.first if after else len(own))
            if before and after and self._overlap(before, after):
                progress = ease((gap - before.last) / (after.first - before.last))
                change = _short_way(given[after.first] - given[before.last])
                values[gap] = given[before.last] + progress[:, None] * change
                continue
            if before:
                values[gap] += self._pull(own, given, gap, before.last, before.seconds)
            if after:
                values[gap] += self._pull(own, given, gap, after.first, after.seconds)
        return values

    def on_the_way(self, pins: Ints) -> Floats:
        """From 0 to 1 (n,): whether the camera is on its way to or from one of these pins."""
        nowhere = np.zeros((len(self.clock), 1))
        chosen = nowhere.copy()
        chosen[pins] = 1
        return ease(self.blend(nowhere, chosen)[:, 0] / _HANDOVER)

    def _overlap(self, before: _Run, after: _Run) -> bool:
        """Whether two runs are so close that the camera goes straight from one to the other."""
        return bool(self.clock[after.first] - self.clock[before.last] < before.seconds + after.seconds)

    def _pull(self, own: Floats, given: Floats, gap: Ints, frame: int, seconds: float) -> Floats:
        """What one fixed frame adds to the values of the free frames beside it."""
        shares = ease(1 - abs(self.clock[gap] - self.clock[frame]) / seconds)
        wanted = own[frame] + _short_way(given[frame] - own[frame])
        return shares[:, None] * (wanted - own[gap])


def _short_way(change: Floats) -> Floats:
    """A change (k,) without the whole turns in its first column."""
    change = change.copy()
    change[BEARING] -= whole_turns(change[BEARING])
    return change


@dataclass(frozen=True, kw_only=True)
class PinnedGoal(Goal):
    """A goal whose ideal track swings round the subject and through the fixed frames.

    `pull` (n,) draws the camera to that `track` (n, 3). `heed` (n,) is the share of the wrapped goal that counts.
    """

    wrapped: Goal
    transition: PinTransition
    track: Floats
    pull: Floats
    heed: Floats

    def rate(self, cameras: CameraStates, frames: Ints | int) -> Rating:
        rating = self.wrapped.rate(cameras, frames)
        centres = self.guidance.centres[frames]
        aside = cameras.eyes - self.track[frames]
        nearer = np.maximum(length(self.track[frames] - centres) - length(cameras.eyes - centres), 0)
        straying = self.pull[frames] * (dot(aside, aside) + WEIGHTS.pin_short_cut * nearer**2)
        heed = self.heed[frames]
        return Rating(heed * rating.preference, heed * rating.penalty + straying, rating.is_cropped & (heed > 0.5))

    def occlusion(self, cameras: CameraStates, frames: Ints) -> Floats | float:
        return self.wrapped.occlusion(cameras, frames)

    def best_aims(self, eyes: Floats, frames: Ints) -> Floats:
        return self.wrapped.best_aims(eyes, frames)

    def aim(self, eyes: Floats, rest: Floats) -> Floats:
        """Angles that take up each fixed frame's framing on the way to it, and are exact there."""
        fixed = self.transition.fixed
        wanted = fixed.poses[:, ANGLES]
        angles = self.wrapped.aim(eyes, rest)
        turns = self.transition.blend(np.zeros_like(angles), wrap(wanted - angles))
        angles = angles + blurred(np.unwrap(turns, axis=0), SWAY * fixed.fps)
        return fixed.met(angles, wanted - whole_turns(wanted - angles))


def pinned(goal: Goal, fixed: FixedFrames, rays: RayCaster) -> Goal:
    """The goal, made to glide through the fixed frames. Without any, it is the goal itself."""
    if not fixed.runs:
        return goal
    guidance = goal.guidance
    pins = fixed.pins
    own = _unwrapped_orbits(guidance.ideal - guidance.centres)
    given = orbits_of(fixed.poses[:, EYES] - guidance.centres)
    transition = PinTransition(fixed, _clock(goal), _trip_seconds(fixed, own, given))
    orbits = transition.blend(own, given)
    track = guidance.centres + from_orbits(orbits)

    if guidance.is_flown:
        flown = transition.blend(_unwrapped_orbits(guidance.proposal - guidance.centres), given)
        guidance = replace(guidance, proposal=guidance.centres + from_orbits(flown))

    on_the_way = transition.on_the_way(pins)
    guidance = replace(
        guidance,
        ideal=track,
        may_wait=None if fixed.margins else guidance.may_wait,  # a partial bake joins a move
        is_detour=guidance.is_detour or len(pins) > 0,
    )
    emphasis = goal.emphasis * (1 - _YIELDING * on_the_way)

    # A pin that hides the subject, or frames it oddly, was put there on purpose. The way to it may do the same.
    cameras = CameraStates(fixed.poses[pins, EYES], goal.stretch.lens[pins])
    hidden = visibility.hidden_landmarks(rays, cameras.eyes, goal.watch.subject[pins], goal.stretch.times[pins])
    importance = goal.watch.importance * (1 - transition.on_the_way(pins[visibility.is_masked(hidden)]))
    is_odd = replace(goal, emphasis=emphasis)(cameras, pins).cost > _DELIBERATE

    pull = WEIGHTS.pin_trip * on_the_way + WEIGHTS.pin_arrival * (1 - abs(fixed.freedom))
    return PinnedGoal(
        stretch=goal.stretch,
        guidance=guidance,
        watch=replace(goal.watch, importance=importance),
        emphasis=emphasis,
        wrapped=goal,
        transition=transition,
        track=track,
        pull=pull / (orbits[:, DISTANCE] + 0.5) ** 2,
        heed=1 - transition.on_the_way(pins[is_odd]),
    )


def _unwrapped_orbits(offsets: Floats) -> Floats:
    orbits = orbits_of(offsets)
    orbits[:, BEARING] = np.unwrap(orbits[:, BEARING])
    return orbits


def _clock(goal: Goal) -> Floats:
    """Seconds (n,) in which the camera has had a reason to move."""
    guidance = goal.guidance
    fps = goal.stretch.fps
    speeds = np.maximum(length(slopes_of(guidance.centres, ())) * fps, guidance.activity + guidance.ramp_activity)
    return (speeds > RESTING_SPEED).cumsum() / fps


def _trip_seconds(fixed: FixedFrames, own: Floats, given: Floats) -> Floats:
    """How long the way to each fixed run takes, from the goal's orbits (n, 3) and those of the fixed frames."""
    starts = [start for start, _ in fixed.runs]
    changes = given[starts] - own[starts]
    outwards = changes[:, DISTANCE]
    roundwards = length(wrap(changes[:, :DISTANCE])) * (own[starts, DISTANCE] + outwards / 2)
    metres = np.where(np.isin(starts, fixed.pins), np.hypot(roundwards, outwards), 0)
    return np.sqrt(_EASE_PEAK * metres / _BRISKNESS).clip(_SHORTEST_TRIP, LONGEST_TRIP)
