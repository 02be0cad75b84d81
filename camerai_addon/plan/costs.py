"""What a camera on its mount is scored on: safety, what it sees and smoothness, together with its goal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, blurred, length, split
from ..geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ..geometry.curves import spline
from ..geometry.lens import CameraStates
from ..geometry.rays.caster import Casters, RayCaster
from ..geometry.rays.tree import MISS
from ..geometry.track import EYES, slopes_of
from ..goals.fixed_frames import FixedFrames
from ..goals.goal import RESTING_SPEED, WORTH_A_FLAG, Fault, Goal, Score, Watch, flagged
from ..goals.pinned import PinnedGoal, pinned
from ..goals.weights import WEIGHTS
from ..picture import visibility
from ..picture.visibility import CORNERS, HEAD_AND_CENTRE, LANDMARKS, LOWER_CORNERS
from ..scene.excerpt import CLEARANCE, TOUCHING
from ..scene.subject import Subject
from .mounts import Mount

COMFORT = 0.35  # metres kept from surfaces and volumes, where that comes cheap
_CRUISING = 0.92  # the share of the speed limit that a route keeps to, since its curve is a little longer
_HEADROOM = 0.08  # metres that it keeps from the height limits, for the same reason
_OVERSHOOT = 0.005  # metres beyond those limits that the last check cuts off unnoticed
_ROUNDING = 1e-6

# Five parallel rays stand in for a ball on a long move. These are their places beside and above the line of travel.
TUBE = 0.2 * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])
_TUBE_COSTS = np.array([WEIGHTS.crossing, WEIGHTS.grazing, WEIGHTS.grazing, WEIGHTS.grazing, WEIGHTS.grazing])

_EACH = np.arange(LANDMARKS)

# Seconds before and after, at which the view must be clear.
_PAST_A_TREE = 0.3
_PAST_A_MOVER = 1.0
_RUNNING = 2.5  # metres a second, below which the set hides a subject for too long

_LEAST_SMOOTHING = 0.2
_BRISK = 0.88  # the share of a profile's speed from which on going faster costs
_HELD = 0.4  # seconds at each end of a move
_BRIEF = 2.0  # seconds under which a shot has no time both to hold its ends and to make its move
_AMBLING = 0.5  # metres a second, above which a subject is under way
_WHIP = 20.0  # metres a second, both in the world and about the subject

MoveCost = Callable[[Floats, Floats, Ints, int], Score]  # takes what `Costs.of_moves` does


@dataclass(frozen=True)
class SafetyCost:
    """The cost of coming near a surface, of passing through one, and of breaking the shot's bounds.

    Moves go from `starts` to `ends`, both (..., 3), arrive at `frames` and take `step` frames.
    """

    times: Floats
    casters: Casters
    fence: Fence

    def of_moves(self, starts: Floats, ends: Floats, frames: Ints, step: int) -> Score:
        """For passing through a surface, and for breaking a bound."""
        times = self.times[frames]
        crosses = self.casters.bulk.blocked(starts, ends, times)
        score = Score(WEIGHTS.crossing * crosses, flagged(Fault.COLLISION, crosses))
        if not self.fence.is_set:
            return score
        return score + _trespass(self.fence, starts, ends, times) + _racing(self.fence, starts, ends, step)

    def of_places(self, eyes: Floats, frames: Ints) -> Score:
        """For being near a surface."""
        gaps = self.casters.exact.clearance(eyes, COMFORT, self.times[frames]).distance
        faults = flagged(Fault.COLLISION, gaps < TOUCHING) | flagged(Fault.CLIPPING, gaps < CLEARANCE)
        return Score(_intruding((COMFORT - gaps) / (COMFORT - CLEARANCE)), faults)

    def of_heights(self, eyes: Floats) -> Floats:
        """The cost of being beyond the height limits, which needs no rays."""
        return WEIGHTS.forbidden * (self.fence.excess(eyes) > _OVERSHOOT)

    def roughly(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        """A quick stand-in for the cost of long moves. It can miss a thin thing."""
        times = self.times[frames]
        along, lengths = split(ends - starts)
        beside, _ = split(along[..., [1, 0, 2]] * [1, -1, 0] + [_ROUNDING, 0, 0])
        above = beside[..., [1, 2, 0]] * along[..., [2, 0, 1]] - beside[..., [2, 0, 1]] * along[..., [1, 2, 0]]
        origins = starts[..., None, :] + TUBE @ np.stack([beside, above], axis=-2)
        hits = self.casters.bulk.cast(origins, along[..., None, :], lengths[..., None], times[..., None])
        cost = (hits.face != MISS) @ _TUBE_COSTS
        if not self.fence.is_set:
            return cost
        return cost + _trespass(self.fence, starts, ends, times).cost

    def in_bounds(self, eyes: Floats, frames: Ints | int) -> Floats:
        """Each eye at the nearest place that is comfortably in bounds."""
        return self.fence.pushed_in(eyes, self.times[frames], COMFORT)

    def levelled(self, eyes: Floats) -> Floats:
        """Each eye brought within the limits on height."""
        return self.fence.levelled(eyes, _HEADROOM)

    def reined_in(self, starts: Floats, ends: Floats, step: int) -> Floats:
        """The ends of moves, brought within the limits on speed and height."""
        along, lengths = split(self.levelled(ends) - starts)
        longest = _CRUISING * step * self.fence.bounds.stride
        return starts + along * np.minimum(lengths, longest)[..., None]


def _trespass(fence: Fence, starts: Floats, ends: Floats, times: Floats) -> Score:
    depths = fence.depth(ends, times)
    crosses = fence.crossed(starts, ends, times)
    excess = fence.excess(ends)
    is_beyond_heights = excess > _OVERSHOOT
    cost = _intruding((depths + COMFORT) / (COMFORT - KEPT_FROM_VOLUMES))
    cost += WEIGHTS.forbidden * (crosses + np.where(is_beyond_heights, 1 + excess, 0))
    return Score(cost, flagged(Fault.OUT_OF_BOUNDS, crosses | is_beyond_heights | (depths > 0)))


def _racing(fence: Fence, starts: Floats, ends: Floats, step: int) -> Score:
    shares = length(ends - starts) / (step * fence.bounds.stride)
    return Score(_intruding((shares - _CRUISING) / (1 - _CRUISING)), flagged(Fault.TOO_FAST, shares > 1 + _ROUNDING))


def _intruding(intrusion: Floats) -> Floats:
    """The cost of an intrusion that is uncomfortable from 0 on, and forbidden beyond 1."""
    intrusion = np.maximum(intrusion, 0)
    return WEIGHTS.near * intrusion**2 + np.where(intrusion > 1, WEIGHTS.forbidden * intrusion, 0)


class Passers:
    """Tells what only passes in front of a subject from what stays there, as a wall or a closed door does.

    An actor always passes. So does any moving thing that is soon gone, and a tree that a runner is soon past.
    """

    def __init__(self, times: Floats, subject: Subject, rays: RayCaster) -> None:
        self._times = times
        self._subject = subject
        self._landmarks = subject.landmarks
        self._rays = rays
        moments = np.outer([_PAST_A_MOVER, _PAST_A_TREE], [-1, 1])
        self._moments = np.searchsorted(times, times[:, None, None] + moments).clip(max=len(times) - 1)
        before, after = subject.centres[self._moments[:, 1].T]
        self._is_running = length(after - before) > 2 * _PAST_A_TREE * _RUNNING

    def are_lasting(self, eyes: Floats, frames: Ints, faces: Ints) -> Bools:
        """Which cameras (...) are kept from a landmark for long. Eyes and frames broadcast against faces (..., 10)."""
        is_a_thing = (faces != MISS) & ~self._rays.is_of_an_actor(faces)
        is_of_the_set = self._rays.is_of_the_set(faces).any(axis=-1)
        is_lasting = is_a_thing.any(axis=-1)
        in_doubt = is_lasting & (~is_of_the_set | self._is_running[frames[..., 0]])
        if not in_doubt.any():
            return is_lasting

        # One landmark is asked, from a camera that keeps pace with it: the centre or the head, if that is hidden.
        landmarks = LANDMARKS - 1 - is_a_thing[in_doubt][:, ::-1].argmax(axis=1)
        rows = np.arange(len(landmarks))
        now = np.broadcast_to(frames, faces.shape)[in_doubt][rows, landmarks]
        offsets = np.broadcast_to(eyes, (*faces.shape, 3))[in_doubt][rows, landmarks] - self._landmarks[now, landmarks]
        then = self._moments[now, is_of_the_set[in_doubt].astype(int)]
        points = self._landmarks[then, landmarks[:, None]]
        numbers = self._subject.number[then]
        is_hidden = visibility.hidden(self._rays, points + offsets[:, None], points, self._times[then], numbers)
        is_lasting[in_doubt] = is_hidden.any(axis=1)
        return is_lasting


class ViewCost:
    """The cost of what cameras cannot see of the watched subject. Frames index the stretch, and broadcast."""

    def __init__(self, times: Floats, watch: Watch, rays: RayCaster) -> None:
        self._times = times
        self._watch = watch
        self._rays = rays
        self._points = watch.subject.landmarks.astype(np.float32)

        self._point_costs = np.full(LANDMARKS, float(WEIGHTS.hidden_corner))
        self._point_costs[LOWER_CORNERS] *= watch.legs
        self._point_costs[HEAD_AND_CENTRE] = WEIGHTS.flaw
        self._flaw_costs = np.full(LANDMARKS, float(WEIGHTS.flaw))
        self._flaw_costs[CORNERS] *= watch.legs

    def __call__(self, cameras: CameraStates, frames: Ints) -> Score:
        points = self._points.take(frames, axis=0)
        unseen, importance = self._hidden(cameras.eyes[..., None, :], points, frames[..., None])
        if cameras.axes is not None:
            unseen |= ~visibility.in_picture(cameras.lens, cameras.axes, cameras.eyes, points)
        grave = flagged(Fault.LOST, visibility.is_lost(unseen)) | flagged(Fault.HIDDEN, visibility.is_masked(unseen))
        is_partly_hidden = unseen.any(axis=-1)
        needs_it_whole = importance * self._watch.legs > WORTH_A_FLAG
        faults = np.where(importance > WORTH_A_FLAG, grave, 0)
        faults |= flagged(Fault.NOT_WHOLE, is_partly_hidden & needs_it_whole)
        faults |= flagged(Fault.PARTLY_HIDDEN, is_partly_hidden)
        return Score(importance * self._cost_of(unseen), faults)

    def roughly(self, eyes: Floats, frames: Ints) -> Floats:
        """A quick stand-in for the cost over a move: each landmark has one eye (..., 10, 3) and one frame (..., 10)."""
        unseen, importance = self._hidden(eyes, self._points[frames, _EACH], frames)
        return importance * self._cost_of(unseen)

    def at_a_glance(self, eyes: Floats, frames: Ints) -> Floats:
        """A stand-in for the cost that is quicker still: one ray, to the head."""
        head = self._points[frames, HEAD_AND_CENTRE.start]
        hidden = visibility.hidden(self._rays, eyes, head, self._times[frames], self._watch.subject.number[frames])
        return self._watch.importance[frames] * 2 * WEIGHTS.flaw * hidden

    @cached_property
    def _passers(self) -> Passers:
        return Passers(self._times, self._watch.subject, self._rays)

    def _hidden(self, eyes: Floats, points: Floats, frames: Ints) -> tuple[Bools, Floats]:
        """Which (..., 10) of the landmarks at `points` are hidden, and how much (...) that matters."""
        numbers = self._watch.subject.number[frames]
        faces = self._rays.between(eyes, points, self._times[frames], numbers).face
        hidden = faces != MISS
        if self._watch.landmarks is not None:
            hidden &= self._watch.landmarks[frames, _EACH]
        importance = self._watch.importance[frames[..., 0]]
        if self._watch.passing < 1:
            is_lasting = self._passers.are_lasting(eyes, frames, np.where(hidden, faces, MISS))
            importance = importance * np.where(is_lasting, 1, self._watch.passing)
        return hidden, importance

    def _cost_of(self, unseen: Bools) -> Floats:
        costs = unseen @ self._point_costs
        is_flawed = costs > 0
        unseen = unseen[is_flawed]
        costs[is_flawed] += (unseen * self._flaw_costs).max(axis=-1) + WEIGHTS.lost * visibility.is_lost(unseen)
        return costs


@dataclass(frozen=True)
class SmoothnessCost:
    """The cost of a camera's motion: acceleration, jerk, speeding, a whirling pan, and drift while the subjects rest.

    `drift` (n,), `acceleration` and `jerk` weigh the squares of the camera's velocity and its next two changes.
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
        rest = _rest(np.maximum(speeds, goal.guidance.ramp_activity), settling)
        drift = WEIGHTS.drift * np.maximum(rest, _rest(speeds, settling) / 2)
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
    directions, _ = split(guidance.ideal - guidance.centres)
    asked = np.where(guidance.ramp_activity > RESTING_SPEED, length(slopes_of(directions, ())), 0)
    return np.maximum(guidance.fastest_pan / goal.stretch.fps, asked)


def _waiting(goal: Goal) -> Bools:
    centres = goal.guidance.centres
    waiting = np.zeros(len(centres), bool)
    held = min(round(_HELD * goal.stretch.fps), len(centres) // 10)
    may_wait = goal.guidance.may_wait
    is_hurried = np.any(goal.guidance.ramp_activity > RESTING_SPEED) and len(centres) < _BRIEF * goal.stretch.fps
    if may_wait is not None and held > 1 and not is_hurried:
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
    def of(cls, goal: Goal, mount: Mount, fixed: FixedFrames, casters: Casters, fence: Fence, smoothing: float) -> Self:
        goal = pinned(goal, fixed, casters.bulk)
        safety = SafetyCost(goal.stretch.times, casters, fence)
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
