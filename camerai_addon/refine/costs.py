"""Everything that a track is scored on."""

from dataclasses import dataclass

from ..geometry.arrays import Floats, Ints
from .calm import Calm
from .safety import Safety
from .view import View
from .wish import Wish


@dataclass(frozen=True)
class Costs:
    """In falling order of weight. Each is a cost a second, and a track's cost is their sum over time."""

    safety: Safety
    view: View
    calm: Calm
    wish: Wish
    fps: float

    def of_rays(self, starts: Floats, eyes: Floats, frames: Ints, step: int = 1) -> Floats:
        """What is scored last, after the wish, for cameras that were at `starts` that many frames before."""
        safety = self.safety.crossing(starts, eyes, frames) + self.safety.nearness(eyes, frames)
        sight = self.view.hiding(eyes, frames) + self.wish.hindrance(eyes, frames)
        return sight + safety + self.calm.speeding(eyes - starts, frames, step)
