"""Where a camera would like to be, were nothing in the way. It is all that sets a chase and a composed shot apart."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, blurred
from ..scene.stretch import Stretch
from ..scene.subject import Subject

SWAY, TURNING = 0.25, 0.7  # seconds over which a subject's place, and its heading, are smoothed
RESTING_SPEED = 0.2  # metres a second
AT_REST = 0.5
FLAW = 1200.0  # anything at all hidden or cropped
_ENOUGH = 30.0  # the most that an unattainable wish should cost
_ENDS = 6.0  # times more at the first and last frame, or the camera would coast on past a subject that brakes


class Wish(ABC):
    """Costs are for a second, on the scale of `Calm`. Eyes are (..., 3), and frames index the stretch."""

    radius: float  # about how far from the centres the camera wants to be
    guides: Floats  # tracks (2, n, 3) that are worth steering for: the proposal, and the ideal one on an empty stage
    ideal: Floats | None = None  # that one, where it is worth going out of the way for
    minded: Bools | None = None  # the landmarks (n, 10) that should be seen, where that is not all

    def __init__(self, stretch: Stretch, centres: Floats, drive: Floats | float = 0.0) -> None:
        """The camera circles `centres` (n, 3). `drive` (n, 3) is motion that was asked for, and so costs nothing."""
        count = len(centres)
        self.centres, self.drive = blurred(centres, SWAY * stretch.fps), drive
        self.velocities = np.gradient(self.centres + drive, axis=0) * stretch.fps
        self.emphasis = 1 + _ENDS * np.exp(
            -np.minimum(np.arange(count), np.arange(count)[::-1]) / stretch.fps / TURNING
        )
        self.watched: Subject = stretch.target
        self.watchfulness = np.ones(count)  # how much it matters to see that subject
        self.lenience: Floats | float = 1.0  # the share of that which goes to its lower corners
        self.stir = np.zeros(count)  # metres a second of any reason to move, beside the target's own travel
        self.strides = np.full(count, np.inf)  # the most that the camera may move about the target in a frame

    @abstractmethod
    def __call__(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The cost that needs no rays."""

    @abstractmethod
    def here_and_ahead(self, eyes: Floats, frame: int, goals: Floats, later: int) -> tuple[Floats, Floats]:
        """Near enough the same, for cameras (m, 3) and for the places that they are heading for."""

    def carrier(self, slowing: float) -> Floats:
        """Motion (n, 3) that costs nothing, for a subject that is so many times too fast for a calm camera."""
        return (1 - slowing**-3) * self.centres + self.drive

    def settle_for(self, eyes: Floats, fps: float) -> None:
        """Given the best track (n, 3) that is allowed. A wish that cannot be had would press on the bounds."""
        self.emphasis = self.emphasis / (1 + blurred(self(eyes, np.arange(len(eyes))), TURNING * fps).clip(0) / _ENOUGH)

    def hindrance(self, eyes: Floats, frames: Ints) -> Floats | float:
        """What rays add, apart from those to the watched subject."""
        return 0.0


class Brief(NamedTuple):
    """The wish for a stretch and its proposed eyes, and the aims for a stretch, its final eyes and `Calm.rest`.

    The aims may come with banks, as (n, 3). A `detour` leaves a given track, and has to settle back on to it.
    """

    wish: Callable[[Stretch, Floats], Wish]
    aim: Callable[[Stretch, Floats, Floats], Floats]
    detour: bool = False
