"""Where a chase camera would like to be, were nothing in the way."""

import numpy as np

from ..chase.agent import Rig
from ..geometry.arrays import UP, Floats, Ints, blurred, dot, split
from ..geometry.pose import around
from ..take import Stretch

# Weights are on the scale of `Calm`: 1 is as bad as an acceleration of 1 m/s². Lengths are in ring radii.
_RADIUS, _HEIGHT, _STRAYING = 12.0, 12.0, 300.0
_PROPOSAL = 0.3
_OVERHEAD = 600.0
_ENDS = 6.0  # times more at the first and last frame, or the camera would coast on past a subject that brakes
_LEASH = 1.35  # ring radii beyond which the camera is straying
_STEEP = 0.55  # the cosine of the elevation at which a pan starts to whirl

# Each side's bearing from the subject's front, and how much it matters. Behind is only a mild preference.
_SIDES = {
    "behind": (np.pi, 2.5),
    "left": (np.pi / 2, 8.0),
    "right": (-np.pi / 2, 8.0),
    "front": (0, 8.0),
    "any": (0, 0),
}
_SWAY, _TURNING = 0.25, 0.7  # seconds over which the subject's place, and its heading, are smoothed


class ChaseWish:
    """On the ring, on the chosen side, and near the policy's own track."""

    def __init__(self, stretch: Stretch, proposal: Floats, rig: Rig, side: str) -> None:
        self.radius, self._height = float(rig.radius[0]), float(rig.height[0] / rig.radius[0])
        self.centres = blurred(stretch.target.centres, _SWAY * stretch.fps)
        self.velocities = np.gradient(self.centres, axis=0) * stretch.fps
        self._proposal = blurred(proposal, _SWAY * stretch.fps)
        bearing, self._side_weight = _SIDES[side]
        # Where the subject turns about, these shrink, and the preference with them.
        self._sides = blurred(around(stretch.target.heading + bearing, 1.0, 0.0), _TURNING * stretch.fps)
        bearings = self._sides if self._side_weight else blurred(self._proposal - self.centres, _TURNING * stretch.fps)
        ring = self.radius * (split(bearings * [1, 1, 0])[0] + self._height * UP)
        # Tracks (2, n, 3) that are worth steering for: the policy's, and the ideal one on an empty stage.
        self.guides = np.stack([self._proposal, self.centres + blurred(ring, _TURNING * stretch.fps)])
        self._trust = _PROPOSAL if side in ("behind", "any") else 0.0
        from_ends = np.minimum(np.arange(len(ring)), np.arange(len(ring))[::-1]) / stretch.fps
        self._emphasis = 1 + _ENDS * np.exp(-from_ends / _TURNING)
        self._steep = min(_STEEP, 0.8 / np.hypot(1, self._height))

    def __call__(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The cost a second of eyes (..., 3) at their frames."""
        offsets = (eyes - self.centres[frames]) / self.radius
        x, y, z = offsets[..., 0], offsets[..., 1], offsets[..., 2]
        out = np.sqrt(x * x + y * y) + 1e-6
        off_ring, off_height = (out - 1) ** 2, (z - self._height) ** 2
        aside = eyes - self._proposal[frames]
        return self._emphasis[frames] * (
            _RADIUS * off_ring
            + _HEIGHT * off_height
            + _STRAYING * np.maximum(out - _LEASH, 0) ** 2
            + _OVERHEAD * np.maximum(1 - out / np.sqrt(out * out + z * z) / self._steep, 0) ** 2
            + self._side_weight * (1 - dot(offsets, self._sides[frames]) / out)
            + self._trust * np.sqrt(dot(aside, aside) / self.radius**2 + 0.1)
        )
