"""A chase camera's wish: on the ring, on the chosen side, near the policy's track, and with room for its subject."""

from functools import partial

import numpy as np

from ..chase.agent import RING_LENS, Rig
from ..geometry.arrays import UP, Floats, Ints, blurred, dot, split
from ..geometry.pose import around, yaw_matrices
from ..shot import Shot
from ..take import Stretch
from .aim import aim_at_target
from .view import FLAW
from .wish import SWAY, TURNING, Brief, Wish

# Lengths are in ring radii.
_RADIUS, _HEIGHT, _STRAYING = 12.0, 12.0, 300.0
_PROPOSAL = 0.3
_OVERHEAD = 600.0
_LEASH = 1.35  # beyond which the camera is straying
_STEEP = 0.55  # the cosine of the elevation at which a pan starts to whirl

_CROPPING = 1200.0  # for each picture's height of overflow
_CROWDING, _PERSONAL_SPACE = 30_000.0, 0.7  # a camera against the subject's box; metres at which that has faded
_TIGHT = 40.0  # a subject that only just fits
_SNUG, _FULL = 0.78, 0.985  # shares of the picture at which it starts to feel tight, and at which it is cropped
_LEGS_FADE, _LEAST_LEGS = 4, 0.03  # how fast the legs stop mattering as the lens grows beyond 24 mm, and how far

# Each side's bearing from the subject's front, and how much it matters. Behind is only a mild preference.
_SIDES = {
    "behind": (np.pi, 2.5),
    "left": (np.pi / 2, 8.0),
    "right": (-np.pi / 2, 8.0),
    "front": (0, 8.0),
    "any": (0, 0),
}


def chase_brief(rig: Rig, shot: Shot) -> Brief:
    return Brief(partial(ChaseWish, rig, shot.side), partial(aim_at_target, shot.smoothing))


class ChaseWish(Wish):
    def __init__(self, rig: Rig, side: str, stretch: Stretch, proposal: Floats) -> None:
        target = stretch.target
        super().__init__(stretch, target.centres)
        self.radius, self._height = float(rig.radius[0]), float(rig.height[0] / rig.radius[0])
        self._proposal = blurred(proposal, SWAY * stretch.fps)
        bearing, self._side_weight = _SIDES[side]
        # Where the subject turns about, these shrink, and the preference with them.
        self._sides = blurred(around(target.heading + bearing, 1.0, 0.0), TURNING * stretch.fps)
        bearings = self._sides if self._side_weight else blurred(self._proposal - self.centres, TURNING * stretch.fps)
        ring = self.radius * (split(bearings * [1, 1, 0])[0] + self._height * UP)
        self.guides = np.stack([self._proposal, self.centres + blurred(ring, TURNING * stretch.fps)])
        self._trust = _PROPOSAL if side in ("behind", "any") else 0.0
        self._steep = min(_STEEP, 0.8 / np.hypot(1, self._height))

        # A long lens often has no room for the legs. It should let them go, and not swing about to keep them.
        self.lenience = np.clip((RING_LENS / stretch.lens.typical().millimetres) ** _LEGS_FADE, _LEAST_LEGS, 1)
        own = (target.corners - target.centres[:, None]) @ yaw_matrices(target.heading)
        outline = [np.cos(target.heading), np.sin(target.heading), *abs(own[..., :2]).max(axis=1).T]
        heights, angles = [own[..., 2].min(axis=1), own[..., 2].max(axis=1)], 2 * np.arctan(stretch.lens.half_size)
        self._shape = np.array([*outline, *heights, *angles.T])

    def __call__(self, eyes: Floats, frames: Ints | int) -> Floats:
        return self._placing(eyes, frames) + self._cropping(eyes, frames)

    def here_and_ahead(self, eyes: Floats, frame: int, goals: Floats, later: int) -> tuple[Floats, Floats]:
        return self(eyes, frame), self._placing(goals, later)

    def _placing(self, eyes: Floats, frames: Ints | int) -> Floats:
        offsets = (eyes - self.centres[frames]) / self.radius
        x, y, z = offsets[..., 0], offsets[..., 1], offsets[..., 2]
        out = np.sqrt(x * x + y * y) + 1e-6
        off_ring, off_height = (out - 1) ** 2, (z - self._height) ** 2
        aside = eyes - self._proposal[frames]
        return self.emphasis[frames] * (
            _RADIUS * off_ring
            + _HEIGHT * off_height
            + _STRAYING * np.maximum(out - _LEASH, 0) ** 2
            + _OVERHEAD * np.maximum(1 - out / np.sqrt(out * out + z * z) / self._steep, 0) ** 2
            + self._side_weight * (1 - dot(offsets, self._sides[frames]) / out)
            + self._trust * np.sqrt(dot(aside, aside) / self.radius**2 + 0.1)
        )

    def _cropping(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The cost of being too near for the lens, however the camera is aimed."""
        cos, sin, half_depth, half_width, bottom, top, picture_width, picture_height = self._shape[:, frames]
        offsets = eyes - self.watched.centres[frames]
        x, y, z = offsets[..., 0], offsets[..., 1], offsets[..., 2]
        out = np.sqrt(x * x + y * y) + 1e-6
        ahead, aside = abs(x * cos + y * sin) / out, abs(y * cos - x * sin) / out
        deep, wide = half_depth * ahead + half_width * aside, half_depth * aside + half_width * ahead
        over, under = top - z, bottom - z
        tall = np.arctan2(over, out - np.copysign(deep, over)) - np.arctan2(under, out + np.copysign(deep, under))
        broad = 2 * np.arctan2(wide, np.sqrt(out * out + z * z) - deep)
        fill = np.maximum(tall / picture_height, broad / picture_width)
        tightness = (np.minimum(np.maximum(fill, _SNUG), 1) - _SNUG) / (1 - _SNUG)
        cropped = (fill > _FULL) * (FLAW + self.lenience * _CROPPING * (fill - _FULL))
        gap = np.maximum(out - deep, np.maximum(under, -over))
        crowding = _CROWDING * np.maximum(1 - gap / _PERSONAL_SPACE, 0) ** 2
        return self.lenience * (_TIGHT * tightness**2 + cropped) + crowding
