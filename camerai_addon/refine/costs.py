"""Everything that a track is scored on."""

from dataclasses import dataclass

from ..geometry.arrays import Floats, Ints
from .calm import Calm
from .safety import Safety
from .view import View
from .wish import ChaseWish


@dataclass(frozen=True)
class Costs:
    """In falling order of weight. Each is a cost a second, and a track's cost is their sum over time."""

    safety: Safety
    view: View
    calm: Calm
    wish: ChaseWish
    fps: float

    def of_place(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The part that needs no rays, and so is scored first."""
        return self.wish(eyes, frames) + self.view.cropping(eyes, frames)

    def of_rays(self, starts: Floats, eyes: Floats, frames: Ints) -> Floats:
        """The rest, for cameras that come from `starts`."""
        safety = self.safety
        return self.view.hiding(eyes, frames) + safety.crossing(starts, eyes, frames) + safety.nearness(eyes, frames)
