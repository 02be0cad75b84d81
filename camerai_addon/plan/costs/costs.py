"""Everything that a track is scored on."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.splines import spline
from ...goals.fixed_frames import EYES, Fixed
from ...goals.goal import Wish
from ...goals.pin_transition import Lure
from .safety import Safety
from .smoothness import Calm
from .view import View


@dataclass(frozen=True)
class Costs:
    """In falling order of weight. Each is a cost a second, and a track's cost is their sum over time."""

    safety: Safety
    view: View
    calm: Calm
    wish: Wish
    fps: float
    fixed: Fixed
    lure: Lure | None = None

    def of_places(self, eyes: Floats, frames: Ints) -> Floats:
        """What needs no rays."""
        wished = self.wish(eyes, frames)
        return self.lure(wished, eyes, frames) if self.lure else wished

    def here_and_ahead(self, eyes: Floats, frame: int, goals: Floats, later: int) -> tuple[Floats, Floats]:
        here, ahead = self.wish.here_and_ahead(eyes, frame, goals, later)
        return (self.lure(here, eyes, frame), self.lure(ahead, goals, later)) if self.lure else (here, ahead)

    def through(self, places: Floats, knots: Ints, stop: int) -> Floats:
        """The calmest eyes through places (k, 3) at the frames `knots`, from the first of those to before `stop`."""
        start, carrier = int(knots[0]), self.calm.carrier
        places, knots = self.fixed.among(places, knots, stop)
        eyes = carrier[start:stop] + spline(places - carrier[knots], knots - start, stop - start)
        return np.where(self.fixed.at[start:stop, None], self.fixed.poses[start:stop, EYES], eyes)

    def of_rays(self, starts: Floats, eyes: Floats, frames: Ints, step: int = 1) -> Floats:
        """What is scored last, after the places, for cameras that were at `starts` that many frames before."""
        safety = self.safety.crossing(starts, eyes, frames) + self.safety.nearness(eyes, frames)
        sight = self.view.hiding(eyes, frames) + self.wish.hindrance(eyes, frames)
        return (
            sight + safety + self.safety.racing(eyes - starts, step) + self.calm.speeding(eyes - starts, frames, step)
        )
