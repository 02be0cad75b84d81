"""A chase's goal: on the ring, on the chosen side, near the policy's track, and with room for the subject."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, blurred, dot, length, split
from ...geometry.camera_states import CameraStates
from ...geometry.pose import around, in_camera, unbanked
from ...geometry.track import slopes_of
from ...scene.stretch import Stretch
from ...shot.intent import Intent
from ..aim import aim_at_target
from ..climbing import climbing, highest_allowed
from ..closeness import crowding, overhead
from ..goal import SWAY, TURNING, Goal, Guidance, Rating, Watch, end_emphasis, unavoidable_motion
from ..weights import WEIGHTS
from .agent import RING_LENS, RING_RADIUS, PolicyScale
from .outline import Outline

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
_NORMAL_LENS = 50.0  # millimetres, beyond which a lens magnifies the camera's every move
_AT_HEAD_HEIGHT = ("locked", "tripod", "dolly")  # the mounts that a longer lens takes further off, and no higher
_CHANGEOVER = 0.8  # seconds over which a keyed setting is smoothed


class Ring(NamedTuple):
    """Where a chase wants its camera, at each frame (n,). The height is in radii, and the bearing is from the front."""

    radius: Floats
    height: Floats
    bearing: Floats
    side_weight: Floats
    proposal_weight: Floats


# The last three of those, for each side.
_SIDES = {
    "behind": (np.pi, WEIGHTS.behind, WEIGHTS.proposal),
    "left": (np.pi / 2, WEIGHTS.chosen_side, 0),
    "right": (-np.pi / 2, WEIGHTS.chosen_side, 0),
    "front": (0, WEIGHTS.chosen_side, 0),
    "any": (np.pi, 0, WEIGHTS.proposal),
}


@dataclass(frozen=True, kw_only=True)
class ChaseGoal(Goal):
    """`sides` (n, 3) point to the chosen side. They shrink where the subject turns about, and the preference too.

    `highest` (n,) is how high the camera may go. `closeness` (n,) is how many times larger than would fit the subject
    is asked to be. A camera that `is_mounted` cannot follow it everywhere, so being far off counts for less.
    """

    ring: Ring
    sides: Floats
    outline: Outline
    steep: float
    highest: Floats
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
        aside = cameras.eyes - self.guidance.proposal[frames]
        away = np.minimum(out, 1 + np.log(np.maximum(out, 1)) / 2) if self.is_mounted else out
        preference = (
            WEIGHTS.ring * ((away - 1) ** 2 + (up - ring.height[frames]) ** 2)
            + WEIGHTS.straying * np.maximum(away - _LEASH, 0) ** 2
            + ring.side_weight[frames] * (1 - dot(offsets, self.sides[frames]) / out)
            + ring.proposal_weight[frames] * np.sqrt(dot(aside, aside) / radius**2 + 0.1)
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
            + climbing(cameras.eyes, self.highest[frames])
        )
        return Rating(preference, penalty, is_cropped)

    def _off_centre(self, cameras: CameraStates, axes: Floats, frames: Ints | int) -> Floats:
        """How far out in each picture the subject reaches, where 1 is the edge."""
        corners = in_camera(axes, self.stretch.target.corners[frames] - cameras.eyes[..., None, :])
        return np.minimum(abs(cameras.lens.places(corners)).max(axis=(-1, -2)), _FAR_OUTSIDE)

    def aim(self, eyes: Floats, rest: Floats) -> Floats:
        return unbanked(aim_at_target(self.smoothing, self.stretch, eyes, rest, self.would_hold))


def ring_of(scale: PolicyScale, sides: Iterable[str]) -> Floats:
    """A table with a row for each frame of the excerpt, and the columns of a `Ring`."""
    radii = scale.radius.ravel()
    heights = scale.height.ravel() / radii
    by_side = np.array([_SIDES[side] for side in sides])
    return np.column_stack(np.broadcast_arrays(radii, heights, *by_side.T))


def chase_goal(stretch: Stretch, proposal: Floats, ring_table: Floats, ceiling: Floats, intent: Intent) -> ChaseGoal:
    """The goal for a stretch, given the policy's eyes (n, 3), the table of `ring_of`, and the room's ceiling (n,)."""
    target = stretch.target
    fps = stretch.fps
    table = _eased(ring_table[stretch.frames], fps)
    ring = Ring(*table.T.copy())
    if intent.bearing is not None:
        ring = _at_a_bearing(ring, intent.bearing - target.heading)
    is_changing = length(slopes_of(table, ())) > 1e-6

    if intent.mount in _AT_HEAD_HEIGHT:
        ring = ring._replace(height=np.minimum(ring.height, intent.height[stretch.frames] / ring.radius))

    centres = stretch.smoothed(target.centres, SWAY)
    ideal_heights = centres[:, 2] + ring.radius * ring.height
    highest = highest_allowed(ideal_heights, ring.radius, ceiling, intent.bounds, fps)
    ring = ring._replace(height=ring.height - blurred((ideal_heights - highest).clip(0), TURNING * fps) / ring.radius)
    proposal = blurred(proposal, SWAY * fps)
    sides = stretch.smoothed(around(target.heading + ring.bearing, 1.0, 0.0), TURNING)
    bearings = sides if ring.side_weight.any() else blurred(proposal - centres, TURNING * fps)
    outwards, _ = split(bearings * [1, 1, 0])
    offsets = ring.radius[:, None] * (outwards + ring.height[:, None] * UP)
    lens = stretch.lens.typical()
    fastest_pan = _FASTEST_PAN_ON_A_MOUNT if intent.is_mounted else _FASTEST_PAN
    guidance = Guidance(
        centres=centres,
        radius=float(ring.radius[0]),
        proposal=proposal,
        ideal=centres + blurred(offsets, TURNING * fps),
        is_ideal_worth_a_swing=bool(is_changing.any()),
        may_wait=~is_changing if intent.prefers_rest else None,
        pacer=centres,
        carrier=unavoidable_motion(stretch, centres),
        activity=is_changing.astype(float),
        strides=np.full(len(centres), np.inf),
        fastest_pan=fastest_pan * 2 * float(np.arctan(lens.half_size[0])),
        steadiness=max(float(lens.millimetres) / _NORMAL_LENS, 1) ** 2,
    )

    # A long lens often has no room for the legs. It should let them go, and not swing about to keep them.
    legs = np.clip((RING_LENS / lens.millimetres) ** 4, _LEAST_LEGS_ON_A_MOUNT if intent.is_mounted else _LEAST_LEGS, 1)
    passing = WEIGHTS.passing if intent.prefers_rest else 1.0
    outline = Outline.of(target)
    fill, _ = outline.seen_by(CameraStates(guidance.ideal, stretch.lens), np.arange(len(centres)))
    nearness = blurred(RING_RADIUS / intent.distance[stretch.frames], _CHANGEOVER * fps)
    closeness = np.maximum(np.minimum(blurred(fill, TURNING * fps) / _SNUG, nearness), 1)
    steepest_asked_for = 1 / np.hypot(1, abs(ring.height).max())
    return ChaseGoal(
        stretch=stretch,
        guidance=guidance,
        watch=Watch(target, np.ones(len(centres)), float(legs), passing=passing),
        emphasis=end_emphasis(stretch),
        ring=ring,
        sides=sides,
        outline=outline,
        steep=min(_STEEP, 0.8 * steepest_asked_for),
        highest=highest,
        closeness=closeness,
        is_mounted=intent.is_mounted,
        would_hold=intent.prefers_rest,
        smoothing=intent.smoothing,
    )


def _at_a_bearing(ring: Ring, bearings: Floats) -> Ring:
    weights = np.full(len(bearings), WEIGHTS.bearing)
    return ring._replace(bearing=bearings, side_weight=weights, proposal_weight=np.zeros(len(bearings)))


def _eased(table: Floats, fps: float) -> Floats:
    """The ring's table with each step smoothed out. A change of side goes the short way round."""
    if not np.ptp(table, axis=0).any():
        return table
    ring = Ring(*table.T)
    table = np.column_stack(ring._replace(bearing=np.unwrap(ring.bearing)))
    return blurred(table, _CHANGEOVER * fps).clip(table.min(axis=0), table.max(axis=0))
