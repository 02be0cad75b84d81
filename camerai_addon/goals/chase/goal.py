"""A chase's goal: on the ring, on the chosen side, and with room for the subject."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, blurred, dot, split
from ...geometry.camera_states import CameraStates
from ...geometry.pose import in_camera, unbanked
from ...scene.excerpt import Stretch
from ...shot.intent import Intent
from ..aim import aim_limits, calm_aims, held_aims
from ..climbing import climbing
from ..closeness import crowding, overhead
from ..goal import TURNING, WORTH_A_FLAG, Goal, Guidance, Rating, Watch, end_emphasis, unavoidable_motion
from ..weights import WEIGHTS
from .agent import RING_LENS, RING_RADIUS
from .lerp import LAG, slerp_on_time
from .outline import Outline
from .ring import CHANGEOVER, Ring, ring_of

_LEASH = 1.35  # ring radii beyond which the camera is straying
_STEEP = 0.55  # the cosine of the elevation at which a pan starts to whirl
_LOOKING_DOWN = np.radians(15)  # as a mounted camera may, even where less was asked for
_FASTEST_PAN = 1.5  # picture widths a second
_FASTEST_PAN_ON_A_MOUNT = 0.6  # which cannot go with a subject that passes close by
_PERSONAL_SPACE = 0.7  # metres from the subject's box
_SNUG = 0.78  # the share of the picture at which the subject starts to feel tight in it
_FULL = 0.985  # the share at which it is cropped
_FAR_OUTSIDE = 10.0
_LEAST_LEGS = 0.03  # how much the legs still matter to the longest lens
_LEAST_LEGS_ON_A_MOUNT = 0.3  # which can stand back, and need not swing about
_OFTEN_CROPPED = 0.5  # the share of a flight's frames at which there is taken to be no room for them
_NORMAL_LENS = 50.0  # millimetres, beyond which a lens magnifies the camera's every move


@dataclass(frozen=True, kw_only=True)
class ChaseGoal(Goal):
    """`closeness` (n,) is how many times larger than would fit the subject is asked to be.

    A camera that `is_mounted` cannot follow it everywhere, so being far off counts for less.
    """

    ring: Ring
    outline: Outline
    steep: float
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
        preference = (
            WEIGHTS.ring * ((away - 1) ** 2 + (up - ring.height[frames]) ** 2)
            + WEIGHTS.straying * np.maximum(away - _LEASH, 0) ** 2
            + ring.side_weight[frames] * (1 - dot(offsets, ring.sides[frames]) / out)
        )

        if self.is_mounted:
            steepness = np.arctan2(up, out) - np.maximum(np.arctan(ring.height[frames]), _LOOKING_DOWN)
            preference += WEIGHTS.looking_down * np.maximum(steepness, 0) ** 2

        fill, gaps = self.outline.seen_by(cameras, frames)
        fill = fill / self.closeness[frames]
        if cameras.axes is not None:
            fill = np.maximum(fill, self._off_centre(cameras, cameras.axes, frames))
        is_cropped = fill > _FULL
        tightness = (fill.clip(_SNUG, 1) - _SNUG) / (1 - _SNUG)
        cropping = np.where(is_cropped, WEIGHTS.flaw + self.watch.legs * WEIGHTS.cropping * (fill - _FULL), 0)
        penalty = (
            self.watch.legs * (WEIGHTS.tight * tightness**2 + cropping)
            + crowding(gaps, _PERSONAL_SPACE)
            + overhead(out / np.sqrt(out * out + up * up), self.steep)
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
    outwards, _ = split(bearings * [1, 1, 0])
    offsets = ring.radius[:, None] * (outwards + ring.height[:, None] * UP)
    lens = stretch.lens.typical()
    fastest_pan = _FASTEST_PAN_ON_A_MOUNT if intent.is_mounted else _FASTEST_PAN
    guidance = Guidance(
        centres=centres,
        radius=float(ring.radius[0]),
        proposal=proposal,
        is_flown=is_flown,
        ideal=centres + blurred(offsets, TURNING * fps),
        is_ideal_worth_a_swing=is_flown or bool(ring.is_changing.any()),
        may_wait=~ring.is_changing if intent.prefers_rest else None,
        pacer=centres,
        carrier=unavoidable_motion(stretch, centres),
        activity=ring.is_changing.astype(float),
        strides=np.full(len(centres), np.inf),
        fastest_pan=fastest_pan * 2 * float(np.arctan(lens.half_size[0])),
        steadiness=max(float(lens.millimetres) / _NORMAL_LENS, 1) ** 2,
    )

    passing = WEIGHTS.passing if intent.prefers_rest else 1.0
    outline = Outline.of(target)
    legs = _worth_of_the_legs(stretch, outline, guidance, intent)
    fill, _ = outline.seen_by(CameraStates(guidance.ideal, stretch.lens), np.arange(len(centres)))
    nearness = blurred(RING_RADIUS / intent.distance[stretch.frames], CHANGEOVER * fps)
    closeness = np.maximum(np.minimum(blurred(fill, TURNING * fps) / _SNUG, nearness), 1)
    steepest_asked_for = 1 / np.hypot(1, abs(ring.height).max())
    return ChaseGoal(
        stretch=stretch,
        guidance=guidance,
        watch=Watch(target, np.ones(len(centres)), legs, passing=passing),
        emphasis=end_emphasis(stretch),
        ring=ring,
        outline=outline,
        steep=min(_STEEP, 0.8 * steepest_asked_for),
        closeness=closeness,
        is_mounted=intent.is_mounted,
        would_hold=intent.prefers_rest,
        smoothing=intent.smoothing,
    )


def _worth_of_the_legs(stretch: Stretch, outline: Outline, guidance: Guidance, intent: Intent) -> float:
    """From 0 to 1. A long lens often has no room for the legs, and should let them go sooner than swing about.

    A flight that mostly fits the whole subject in shows that there is room.
    """
    least = _LEAST_LEGS_ON_A_MOUNT if intent.is_mounted else _LEAST_LEGS
    worth = float(np.clip((RING_LENS / stretch.lens.typical().millimetres) ** 4, least, 1))
    if guidance.is_flown:
        fill, _ = outline.seen_by(CameraStates(guidance.proposal, stretch.lens), np.arange(len(stretch.frames)))
        worth = max(worth, 1 - float(np.mean(fill > _FULL)) / _OFTEN_CROPPED)
    return worth
