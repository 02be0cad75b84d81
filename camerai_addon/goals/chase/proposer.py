"""A chase as the planner sees it: the flight that is proposed, and a goal on the ring with room for the subject."""

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats, Ints, blurred, dot
from ...geometry.lens import CameraStates
from ...geometry.pose import aim_along, in_camera, unbanked
from ...geometry.rays.caster import Casters
from ...geometry.rays.walls import drawn_in
from ...geometry.track import Track
from ...scene.excerpt import Stretch
from ...shot.intent import Intent
from ...support.progress import Work
from ..aim import aim_limits, calm_aims, held_aims
from ..goal import TURNING, WORTH_A_FLAG, Goal, Guidance, Rating, Watch, end_emphasis, unavoidable_motion
from ..penalties import climbing, crowding, overhead
from ..weights import WEIGHTS
from . import look_ahead, paper
from .agent import BODY_RADIUS, RING_LENS, RING_RADIUS
from .lerp import LAG, lerp_on_time, slerp_on_time, trail
from .outline import Outline
from .policy import Policy
from .ring import CHANGEOVER, Ring, ceiling_of, policy_scale, ring_of

_LOOKING_DOWN = np.radians(15)  # as a mounted camera may, even where less was asked for
_FASTEST_PAN = 1.5  # picture widths a second
_FASTEST_PAN_ON_A_MOUNT = 0.6  # which cannot go with a subject that passes close by
_PERSONAL_SPACE = 0.7  # metres from the subject's box
_SNUG = 0.78  # the share of the picture at which the subject starts to feel tight in it
_FULL = 0.985  # the share at which it is cropped
_FAR_OUTSIDE = 10.0
_LEAST_LEGS = 0.03  # how much the legs still matter to the longest lens
_LEAST_LEGS_ON_A_MOUNT = 0.3  # which can stand back, and need not swing about
_NORMAL_LENS = 50.0  # millimetres, beyond which a lens magnifies the camera's every move


@dataclass(frozen=True)
class Chase:
    """Proposes the track that the policy flies or, where that is of no use, the plain ring."""

    policy: Policy
    intent: Intent
    casters: Casters

    def propose(self, stretch: Stretch) -> Work[Track]:
        if not self._is_flown:
            return self._on_the_ring(stretch)
        if self.policy.looks_ahead:
            slowed = stretch.in_slow_motion()
            return look_ahead.fly(self.casters, self.policy, slowed, ring_of(slowed, self.intent))
        roofed = replace(stretch, ceiling=ceiling_of(stretch, self.intent))
        return paper.propose(self.casters.exact, self.policy, roofed, policy_scale(self.intent))

    def smoothed(self, stretch: Stretch, proposal: Track) -> Track:
        """The Lerp camera. It trails the paper's network, but a lag would undo the timing of one that looks ahead."""
        if self.policy.looks_ahead:
            return Track(self._lerped(stretch, proposal), slerp_on_time(proposal.aims, stretch.times, self._lag))
        return trail(self.casters.exact, proposal, stretch.times, self._lag, stretch.climb)

    def goal(self, stretch: Stretch, proposal: Track) -> Goal:
        eyes = self._lerped(stretch, proposal) if self._is_flown else proposal.eyes
        return chase_goal(stretch, eyes, self.intent, self._is_flown)

    def _lerped(self, stretch: Stretch, flight: Track) -> Floats:
        return lerp_on_time(self.casters.exact, flight.eyes, stretch.times, self._lag)

    @property
    def _lag(self) -> float:
        return LAG * self.intent.smoothing

    @property
    def _is_flown(self) -> bool:
        """No mount could follow a flight. The paper's network knows no side or bearing, so a route must find it."""
        intent = self.intent
        if intent.is_mounted:
            return False
        has_a_side = intent.bearing is not None or not np.isin(intent.side, ("behind", "any")).all()
        return self.policy.looks_ahead or not (has_a_side and intent.refine)

    def _on_the_ring(self, stretch: Stretch) -> Work[Track]:
        """On the ring's chosen side, or before any wall that is nearer."""
        ring = ring_of(stretch, self.intent)
        offsets = ring.offsets(ring.sides)
        eyes = drawn_in(self.casters.bulk, ring.centres, offsets, BODY_RADIUS, stretch.times, stretch.target.number[0])
        yield 1.0
        return Track(eyes, aim_along(-offsets))


@dataclass(frozen=True, kw_only=True)
class ChaseGoal(Goal):
    """To be on the ring, on the chosen side, and with room for the subject.

    `closeness` (n,) is how many times larger than would fit the subject is asked to be.
    A camera that `is_mounted` cannot follow it everywhere, so being far off counts for less.
    """

    ring: Ring
    outline: Outline
    closeness: Floats
    is_mounted: bool
    would_hold: bool
    smoothing: float

    def rate(self, cameras: CameraStates, frames: Ints | int) -> Rating:
        ring = self.ring
        radius = ring.radius[frames]
        offsets = (cameras.eyes - self.guidance.centres[frames]) / radius[..., None]
        out = np.hypot(offsets[..., 0], offsets[..., 1]) + 1e-6
        up = offsets[..., 2]
        away = np.minimum(out, 1 + np.log(np.maximum(out, 1)) / 2) if self.is_mounted else out
        preference = WEIGHTS.ring * ((away - 1) ** 2 + (up - ring.height[frames]) ** 2)
        preference += ring.side_weight[frames] * (1 - dot(offsets, ring.sides[frames]) / out)

        if self.is_mounted:
            steepness = np.arctan2(up, out) - np.maximum(np.arctan(ring.height[frames]), _LOOKING_DOWN)
            preference += WEIGHTS.looking_down * np.maximum(steepness, 0) ** 2

        fill, gaps = self.outline.seen_by(cameras, frames)
        fill = fill / self.closeness[frames]
        if cameras.axes is not None:
            fill = np.maximum(fill, self._off_centre(cameras, cameras.axes, frames))
        is_cropped = fill > _FULL
        tightness = (fill.clip(_SNUG, 1) - _SNUG) / (1 - _SNUG)
        cropping = np.where(is_cropped, WEIGHTS.flaw * (1 + self.watch.legs * (fill - _FULL)), 0)
        penalty = (
            self.watch.legs * (WEIGHTS.tight * tightness**2 + cropping)
            + crowding(gaps, _PERSONAL_SPACE)
            + overhead(offsets, self.guidance.ideal[frames] - self.guidance.centres[frames])
            + climbing(cameras.eyes, ring.highest[frames])
        )
        is_a_fault = self.is_mounted or self.watch.legs > WORTH_A_FLAG
        return Rating(preference, penalty, is_cropped & is_a_fault)

    def _off_centre(self, cameras: CameraStates, axes: Floats, frames: Ints | int) -> Floats:
        """How far out in each picture the subject reaches, where 1 is the edge."""
        corners = in_camera(axes, self.stretch.target.corners[frames] - cameras.eyes[..., None, :])
        return np.minimum(abs(cameras.lens.places(corners)).max(axis=(-1, -2)), _FAR_OUTSIDE)

    def aim(self, eyes: Floats, rest: Floats) -> Floats:
        """A flight's aim is smoothed by Slerp, before it is calmed as any other is."""
        stretch = self.stretch
        wanted, safe, allowed = aim_limits(stretch, eyes)
        if self.guidance.is_flown:
            wanted = slerp_on_time(wanted, stretch.times, LAG * self.smoothing)
        if self.would_hold:
            return unbanked(held_aims(wanted, safe, allowed, stretch.fps, eyes, self.smoothing))
        return unbanked(calm_aims(wanted, safe, allowed, stretch.fps, rest, self.smoothing))


def chase_goal(stretch: Stretch, proposal: Floats, intent: Intent, is_flown: bool = False) -> ChaseGoal:
    """The goal for a stretch, given the proposal's eyes (n, 3)."""
    target = stretch.target
    fps = stretch.fps
    ring = ring_of(stretch, intent)
    centres = ring.centres
    bearings = ring.sides if ring.side_weight.any() else blurred(proposal - centres, TURNING * fps)
    lens = stretch.lens.typical()
    fastest_pan = _FASTEST_PAN_ON_A_MOUNT if intent.is_mounted else _FASTEST_PAN
    guidance = Guidance(
        centres=centres,
        radius=float(ring.radius[0]),
        proposal=proposal,
        is_flown=is_flown,
        ideal=centres + blurred(ring.offsets(bearings), TURNING * fps),
        may_wait=~ring.is_changing if intent.prefers_rest else None,
        carrier=unavoidable_motion(stretch, centres),
        activity=ring.is_changing.astype(float),
        strides=np.full(len(centres), np.inf),
        fastest_pan=fastest_pan * 2 * float(np.arctan(lens.half_size[0])),
        steadiness=max(float(lens.millimetres) / _NORMAL_LENS, 1) ** 2,
    )

    passing = WEIGHTS.passing if intent.prefers_rest else 1.0
    outline = Outline.of(target)
    # A long lens often has no room for the legs, and should let them go sooner than swing about.
    least_legs = _LEAST_LEGS_ON_A_MOUNT if intent.is_mounted else _LEAST_LEGS
    legs = float(np.clip((RING_LENS / lens.millimetres) ** 4, least_legs, 1))
    if is_flown:  # a flight that mostly fits the whole subject in shows that there is room
        fill, _ = outline.seen_by(CameraStates(proposal, stretch.lens), np.arange(len(centres)))
        legs = max(legs, 1 - 2 * float(np.mean(fill > _FULL)))
    fill, _ = outline.seen_by(CameraStates(guidance.ideal, stretch.lens), np.arange(len(centres)))
    nearness = blurred(RING_RADIUS / intent.distance[stretch.frames], CHANGEOVER * fps)
    closeness = np.maximum(np.minimum(blurred(fill, TURNING * fps) / _SNUG, nearness), 1)
    return ChaseGoal(
        stretch=stretch,
        guidance=guidance,
        watch=Watch(target, np.ones(len(centres)), legs, passing=passing),
        emphasis=end_emphasis(stretch),
        ring=ring,
        outline=outline,
        closeness=closeness,
        is_mounted=intent.is_mounted,
        would_hold=intent.prefers_rest,
        smoothing=intent.smoothing,
    )
