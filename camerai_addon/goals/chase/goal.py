"""A chase camera's wish: on the ring, on the chosen side, near the policy's track, and with room for its subject."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from ...geometry.arrays import UP, Floats, Ints, blurred, dot, length, split
from ...geometry.pose import around, yaw_matrices
from ...scene.stretch import Stretch
from ..aim import aim_at_target
from ..goal import FLAW, SWAY, TURNING, Brief, Wish
from .agent import RING_LENS, PolicyScale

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

# Each side's bearing from the subject's front, how much that matters, and how much the policy's track does.
_SIDES = {
    "behind": (np.pi, 2.5, _PROPOSAL),
    "left": (np.pi / 2, 8.0, 0),
    "right": (-np.pi / 2, 8.0, 0),
    "front": (0, 8.0, 0),
    "any": (np.pi, 0, _PROPOSAL),
}
_CHANGEOVER = 0.8  # seconds over which a keyframed setting is smoothed


def chase_brief(scaling: PolicyScale, sides: Iterable[str], smoothing: float) -> Brief:
    """The rig and the sides are for each frame of the excerpt, or one for all."""
    radii, heights = scaling.radius.ravel(), (scaling.height / scaling.radius).ravel()
    ring = np.column_stack(np.broadcast_arrays(radii, heights, *np.transpose([_SIDES[side] for side in sides])))
    return Brief(partial(ChaseWish, ring), partial(aim_at_target, smoothing))


class ChaseWish(Wish):
    def __init__(self, ring: Floats, stretch: Stretch, proposal: Floats) -> None:
        """`ring` has a radius, a height in radii and a row of `_SIDES` for each frame of the excerpt."""
        target = stretch.target
        super().__init__(stretch, target.centres)
        ring = ring.take(stretch.frames, axis=0, mode="clip")
        if np.ptp(ring, axis=0).any():
            ring[:, 2] = np.unwrap(ring[:, 2])
            ring = blurred(ring, _CHANGEOVER * stretch.fps).clip(ring.min(axis=0), ring.max(axis=0))
            self.stir = 1.0 * (length(np.gradient(ring, axis=0)) > 1e-6)
        self._radii, self._heights, bearing, self._side_weights, self._trust = ring.T.copy()
        self.radius, self._proposal = float(self._radii[0]), blurred(proposal, SWAY * stretch.fps)
        # Where the subject turns about, these shrink, and the preference with them.
        self._sides = blurred(around(target.heading + bearing, 1.0, 0.0), TURNING * stretch.fps)
        own_way = blurred(self._proposal - self.centres, TURNING * stretch.fps)
        bearings = self._sides if self._side_weights.any() else own_way
        places = self._radii[:, None] * (split(bearings * [1, 1, 0])[0] + self._heights[:, None] * UP)
        self.guides = np.stack([self._proposal, self.centres + blurred(places, TURNING * stretch.fps)])
        self.ideal = self.guides[1] if self.stir.any() else None
        self._steep = min(_STEEP, 0.8 / np.hypot(1, abs(self._heights).max()))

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
        radii = self._radii[frames]
        offsets = (eyes - self.centres[frames]) / radii[..., None]
        x, y, z = offsets[..., 0], offsets[..., 1], offsets[..., 2]
        out = np.sqrt(x * x + y * y) + 1e-6
        off_ring, off_height = (out - 1) ** 2, (z - self._heights[frames]) ** 2
        aside = eyes - self._proposal[frames]
        overhead = _OVERHEAD * np.maximum(1 - out / np.sqrt(out * out + z * z) / self._steep, 0) ** 2
        return overhead + self.emphasis[frames] * (
            _RADIUS * off_ring
            + _HEIGHT * off_height
            + _STRAYING * np.maximum(out - _LEASH, 0) ** 2
            + self._side_weights[frames] * (1 - dot(offsets, self._sides[frames]) / out)
            + self._trust[frames] * np.sqrt(dot(aside, aside) / radii**2 + 0.1)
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
