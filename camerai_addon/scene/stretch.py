"""The frames of a shot from one teleport of its target to the next. Each such stretch is planned by itself."""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import TINY, UP, Floats, Ints, blurred, ease, length
from ..geometry.lens import Lens
from ..geometry.track import blurred_between
from .subject import Subject

_FOOTSTEP = 0.1  # seconds
_JUMP = 0.4  # seconds
_STAIRS = 0.75  # the sine of the steepest slope that is walked
_SUSTAINED = 1.0  # seconds
_FASTEST = 7.0  # m/s: the most that a runner sustains
_BRISKEST = 3.5  # m/s²: the same, for acceleration
_LEAST_FPS = 3.0


@dataclass(frozen=True)
class Stretch:
    """Frames of an excerpt with no cut among them. `frames` index the excerpt, and `times` are the excerpt's own.

    `ceiling` (n,) is where the room round the target ends, or infinity.

    In slow motion, `fps` is lower than the excerpt's, and `slowing` says by how many times the target needed that.
    A shake may take the camera `tremor` radians off its aim.

    One that serves only to choose a place may have gaps. `joins` are the indices of the frames that follow those.
    """

    frames: Ints
    times: Floats
    fps: float
    target: Subject
    lens: Lens
    ceiling: Floats
    slowing: float = 1.0
    tremor: float = 0.0
    joins: tuple[int, ...] = ()

    @property
    def frame_seconds(self) -> float:
        """How long a frame lasts when it is played, whatever the slow motion."""
        return float(self.times[1] - self.times[0]) if len(self.times) > 1 else 1 / self.fps

    @property
    def course(self) -> Floats:
        """The target's centres (n, 3) without its footsteps. A camera's speed is measured against these."""
        return blurred(self.target.centres, _FOOTSTEP * self.fps)

    @property
    def climb(self) -> Floats:
        """How far (n, 3) the target has gone straight up or down, as in a lift or a dive, and not on stairs."""
        steps = np.diff(blurred(self.target.centres, _JUMP * self.fps), axis=0)
        steepness = abs(steps[:, 2]) / (length(steps) + TINY)
        rises = steps[:, 2] * ease((steepness - _STAIRS) / (1 - _STAIRS) * 2)
        return np.outer(np.append(0, rises).cumsum(), UP)

    def smoothed(self, values: Floats, seconds: float) -> Floats:
        """Values (n, ...) blurred over some seconds, but never across a gap."""
        return blurred_between(self.joins, values, seconds * self.fps)

    def in_slow_motion(self) -> "Stretch":
        """The stretch at a frame rate that slows a racing target to a runner's pace, so that the same costs serve."""
        velocities = np.diff(blurred(self.target.centres, _SUSTAINED * self.fps), axis=0) * self.fps
        surges = length(np.diff(velocities, axis=0)) * self.fps
        too_brisk = np.sqrt(surges.max(initial=0) / _BRISKEST)
        too_fast = length(velocities).max(initial=0) / _FASTEST
        slowing = float(max(too_brisk, too_fast, 1))
        return replace(self, fps=max(self.fps / slowing, min(self.fps, _LEAST_FPS)), slowing=slowing)

    def part(self, frames: slice) -> "Stretch":
        target = self.target[frames]
        return Stretch(
            self.frames[frames], self.times[frames], self.fps, target, self.lens[frames], self.ceiling[frames]
        )
