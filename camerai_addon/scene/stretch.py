"""The frames of a shot from one teleport of its target to the next. Each such stretch is planned by itself."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import TINY, UP, Floats, Ints, blurred, ease, length
from ..geometry.lens import Lens
from .subject import Subject

_FOOTSTEP = 0.1  # seconds
_JUMP = 0.4  # seconds
_STAIRS = 0.75  # the sine of the steepest slope that is walked


@dataclass(frozen=True)
class Stretch:
    """Frames of an excerpt with no cut among them. `frames` index the excerpt, and `times` are the excerpt's own."""

    frames: Ints
    times: Floats
    fps: float
    target: Subject
    lens: Lens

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

    def part(self, frames: slice) -> "Stretch":
        return Stretch(self.frames[frames], self.times[frames], self.fps, self.target[frames], self.lens[frames])
