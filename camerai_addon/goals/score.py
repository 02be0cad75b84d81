"""What cameras cost, and what is wrong with them. Nothing infers a fault from the size of a cost."""

from dataclasses import dataclass
from enum import IntFlag, auto

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints


class Fault(IntFlag):
    """What can be wrong with a camera at one frame, gravest first."""

    COLLISION = auto()  # it touches a surface, or has passed through one
    CLIPPING = auto()  # it is so close to one that the near plane may cut it
    OUT_OF_BOUNDS = auto()
    TOO_FAST = auto()  # it breaks the shot's Speed Limit
    WHIP = auto()  # it moves so fast that the move reads as a cut
    LOST = auto()  # the whole top of the subject is hidden
    HIDDEN = auto()  # its head or its centre is hidden
    NOT_WHOLE = auto()  # a part of it is hidden, in a shot that should show it all
    PARTLY_HIDDEN = auto()
    CROPPED = auto()
    HURRIED = auto()  # it is about to go over the profile's speed


ANY_FAULT = ~Fault(0)
UNSAFE = Fault.COLLISION | Fault.CLIPPING
BREACH = Fault.OUT_OF_BOUNDS | Fault.TOO_FAST


@dataclass(frozen=True)
class Score:
    """For each camera: its cost for one second, and its faults as bits."""

    cost: Floats
    faults: Ints

    def __add__(self, other: "Score") -> "Score":
        return Score(self.cost + other.cost, self.faults | other.faults)

    def __getitem__(self, chosen: slice | Ints | Bools) -> "Score":
        return Score(self.cost[chosen], self.faults[chosen])

    def __setitem__(self, chosen: slice | Ints, other: "Score") -> None:
        self.cost[chosen] = other.cost
        self.faults[chosen] = other.faults


def flagged(fault: Fault, where: Bools) -> Ints:
    """The fault's bit wherever it occurs, and 0 elsewhere."""
    return np.where(where, fault.value, 0)


def has(faults: Ints, wanted: Fault) -> Bools:
    """Where any of the wanted faults occurs."""
    return faults & wanted.value != 0
