"""What a camera is after, apart from safety and calm. A chase, a profile and a repair are each a goal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntFlag, auto
from typing import NamedTuple, Protocol

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.lens import CameraStates
from ..geometry.pose import aim_along
from ..geometry.track import Track
from ..scene.excerpt import Stretch
from ..scene.subject import Subject
from ..support.progress import Work

SWAY = 0.25  # seconds over which a subject's place is smoothed
TURNING = 0.7  # seconds over which its heading is smoothed
SETTLING = 0.35  # seconds that it takes to come to rest
RESTING_SPEED = 0.2  # metres a second
WORTH_A_FLAG = 0.5  # the importance below which not seeing a subject, or its legs, is no grave fault
_END_EMPHASIS = 6.0  # times more at the first and last frame


class Fault(IntFlag):
    """What can be wrong with a camera at one frame, gravest first. Nothing infers a fault from the size of a cost."""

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
    OVER_THE_WALLS = auto()  # it has left the room by the top, and was not asked to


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


def flagged(fault: Fault, where: Bools | np.bool_) -> Ints:
    """The fault's bit wherever it occurs, and 0 elsewhere."""
    return np.where(where, fault.value, 0)


def has(faults: Ints, wanted: Fault) -> Bools:
    """Where any of the wanted faults occurs."""
    return faults & wanted.value != 0


@dataclass(frozen=True, kw_only=True)
class Guidance:
    """What a goal tells the search about where to look. Tracks are (n, 3), over the frames of a stretch."""

    centres: Floats  # what the camera circles
    radius: float  # about how far from those it starts
    proposal: Floats
    is_flown: bool = False  # whether the proposal is a network's flight, which is the path to start from
    ideal: Floats  # the best track on an empty stage
    is_detour: bool = False  # whether the camera leaves a track and must settle back on to it
    is_a_move: bool = False  # whether the camera is asked to move, as in a push-in
    may_wait: Bools | None = None  # (n,) where no move is asked for, if it should start and end at rest
    settling: float = SETTLING  # seconds over which the subject's motion is smoothed, to tell whether it rests
    steadiness: float = 1.0  # how many times more than usual the camera's acceleration costs
    carrier: Floats  # motion that costs nothing, because it was asked for or no camera could avoid it
    activity: Floats  # (n,) metres a second of any reason to move, beside the target's own travel
    ramp_activity: Floats | float = 0.0  # (n,) the same, of a move that is asked for and should be the only one
    strides: Floats  # (n,) the most that the camera should move about the target in a frame
    fastest_pan: float = np.inf  # radians a second at which it may turn to follow the centres


@dataclass(frozen=True)
class Watch:
    """Whom the camera must keep in sight, and how much that matters at each frame (n,), from 0 to 1.

    `legs` is the share of that which goes to the lower corners. `landmarks` (n, 10) flags those that count, where not
    all do. `passing` is the share that counts where what is in the way only passes.
    """

    subject: Subject
    importance: Floats
    legs: float = 1.0
    landmarks: Bools | None = None
    passing: float = 1.0


class Rating(NamedTuple):
    """A goal's view of some cameras. A `preference` may give way, as it does to a pin, and a `penalty` may not."""

    preference: Floats
    penalty: Floats
    is_cropped: Bools
    is_over_the_walls: Bools | np.bool_ = np.False_


@dataclass(frozen=True, kw_only=True)
class Goal(ABC):
    """A function from camera states and frames to a score. Frames index the stretch, and broadcast against cameras.

    `emphasis` (n,) scales the preferences at each frame.
    """

    stretch: Stretch
    guidance: Guidance
    watch: Watch
    emphasis: Floats

    def __call__(self, cameras: CameraStates, frames: Ints | int) -> Score:
        rating = self.rate(cameras, frames)
        cost = self.emphasis[frames] * rating.preference + rating.penalty
        return Score(
            cost, flagged(Fault.CROPPED, rating.is_cropped) | flagged(Fault.OVER_THE_WALLS, rating.is_over_the_walls)
        )

    @abstractmethod
    def rate(self, cameras: CameraStates, frames: Ints | int) -> Rating:
        """All that can be said without casting a ray."""

    def occlusion(self, cameras: CameraStates, frames: Ints) -> Floats | float:
        """What rays to subjects other than the watched one add to the preference."""
        return 0.0

    def blemishes(self, eyes: Floats, frames: Ints) -> Floats:
        """What the set adds (m,) to the pictures from eyes (m, 3). It takes many rays, so it is for stands alone."""
        return np.zeros(len(eyes))

    def best_aims(self, eyes: Floats, frames: Ints) -> Floats:
        """The yaw and pitch (m, 2) that frame the subject best from eyes (m, 3), each at its own frame (m,)."""
        return aim_along(self.guidance.centres[frames] - eyes)

    @abstractmethod
    def aim(self, eyes: Floats, rest: Floats) -> Floats:
        """Yaw, pitch and bank (n, 3) for the final eyes (n, 3). `rest` (n,) goes from 0 to 1 as the subject stops."""


class Proposer(Protocol):
    """One kind of shot. It proposes a track, and then says what the search should improve."""

    def propose(self, stretch: Stretch) -> Work[Track]: ...

    def smoothed(self, stretch: Stretch, proposal: Track) -> Track:
        """The bake where Refine is off."""

    def goal(self, stretch: Stretch, proposal: Track) -> Goal: ...


def end_emphasis(stretch: Stretch) -> Floats:
    """An emphasis (n,) that rises at both ends. Without it, the camera would coast on past a subject that brakes."""
    frames = np.arange(len(stretch.frames))
    from_nearer_end = np.minimum(frames, frames[::-1]) / stretch.fps
    return 1 + _END_EMPHASIS * np.exp(-from_nearer_end / TURNING)


def unavoidable_motion(stretch: Stretch, centres: Floats) -> Floats:
    """The share of a racing subject's motion (n, 3) that no calm camera could avoid."""
    return (1 - stretch.slowing**-3) * centres
