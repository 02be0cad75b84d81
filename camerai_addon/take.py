"""What was captured from the scene, and the camera track that is planned for it. Both are plain arrays.

Take space has its origin and heading at the target's first frame, and a unit that makes the target 1.8 long, so
the same metres serve a mouse and a truck.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from .direction import Direction
from .geometry.arrays import TINY, UP, Bools, Floats, Ints, blurred, ease, length
from .geometry.bounds import Fence
from .geometry.lens import Lens
from .geometry.obstacles import Obstacle
from .geometry.rays import RayCaster
from .geometry.reach import Reach
from .subject import Subject

PERSON = 1.8  # the longest side of the target's box, in take units
TELEPORT = 5.0  # the shortest jump between two frames that is a cut
NEAR_PLANE_REACH = 0.14  # how far from the eye a baked camera lets the corners of its near plane reach
CLEARANCE = 0.16  # what a refined camera always keeps from surfaces, which is more than that
_FOOTSTEP, _JUMP = 0.1, 0.4  # seconds
_STAIRS = 0.75  # the sine of the steepest slope that is walked
_SUDDEN = 3.0  # how many times longer than a step beside it that jump must be, since mere speed is no cut


@dataclass(frozen=True)
class Take:
    """The lens has one picture for each frame. `to_world` (4, 4) leads from take space back to the scene.

    The first subject is the target. `roles` has the indices of each role's subjects, and `zones` says for each of the
    shot's zones which subjects (s, n) are in it. The obstacles are those within `reach`, or all where that is None,
    and the whole set lies within `horizon` of the origin. For a style, `events` counts each kind at each frame, and
    `breaks` are the indices at which a segment starts.
    """

    first_frame: int
    fps: float
    subjects: Sequence[Subject]
    lens: Lens
    obstacles: Sequence[Obstacle]
    to_world: Floats
    roles: Mapping[str, Sequence[int]] = field(default_factory=dict)
    zones: Sequence[Bools] = ()
    reach: Reach | None = None
    horizon: float = 0.0
    direction: Direction = field(default_factory=Direction)
    events: Mapping[str, Floats] = field(default_factory=dict)
    breaks: tuple[int, ...] = ()

    @property
    def target(self) -> Subject:
        return self.subjects[0]

    @cached_property
    def times(self) -> Floats:
        """Seconds from the first frame."""
        return np.arange(len(self.target.heading)) / self.fps

    @property
    def unit(self) -> float:
        """The length in the scene of one take unit."""
        return float(length(self.to_world[:3, 0]))

    @cached_property
    def cuts(self) -> tuple[int, ...]:
        """The indices of the frames at which the target has teleported."""
        return teleports(self.target.centres)

    def unburied(self, rays: RayCaster) -> Self:
        return replace(self, subjects=[subject.unburied(rays, self.times) for subject in self.subjects])

    @property
    def whole(self) -> "Stretch":
        return Stretch(np.arange(len(self.times)), self.times, self.fps, self.target, self.lens)

    def stretches(self) -> list["Stretch"]:
        """The parts between one cut and the next, each of which is planned by itself."""
        return [self.whole.part(frames) for frames in between_cuts(self.cuts, len(self.times))]


@dataclass(frozen=True)
class Stretch:
    """Frames of a take with no cut among them. `frames` index the take, and `times` are the take's own."""

    frames: Ints
    times: Floats
    fps: float
    target: Subject
    lens: Lens

    @property
    def course(self) -> Floats:
        """The target's centres without its footsteps. A camera's speed is measured against these."""
        return blurred(self.target.centres, _FOOTSTEP * self.fps)

    @property
    def climb(self) -> Floats:
        """How far (n, 3) the target has gone straight up or down, as in a lift or a dive, and not on stairs."""
        steps = np.diff(blurred(self.target.centres, _JUMP * self.fps), axis=0)
        steepness = abs(steps[:, 2]) / (length(steps) + TINY)
        return np.outer(np.append(0, steps[:, 2] * ease((steepness - _STAIRS) / (1 - _STAIRS) * 2)).cumsum(), UP)

    def part(self, frames: slice) -> "Stretch":
        return Stretch(self.frames[frames], self.times[frames], self.fps, self.target[frames], self.lens[frames])


@dataclass(frozen=True)
class Track:
    """A camera's eyes (n, 3), aims (n, 2) and banks (n,), and the indices of the frames that start with a cut."""

    eyes: Floats
    aims: Floats
    cuts: tuple[int, ...] = ()
    banks: Floats | float = 0.0

    @classmethod
    def of(cls, poses: Floats, cuts: tuple[int, ...] = ()) -> Self:
        return cls(poses[:, :3], poses[:, 3:5], cuts, poses[:, 5])

    @property
    def poses(self) -> Floats:
        """(n, 6), with angles that never take the long way round."""
        angles = np.column_stack([self.aims, np.broadcast_to(self.banks, len(self.aims))])
        return np.hstack([self.eyes, np.unwrap(angles, axis=0)])


def fence_of(take: Take, rays: RayCaster) -> Fence | None:
    return Fence(take.direction.bounds, rays.build, take.fps) if take.direction.bounds else None


def between_cuts(cuts: Sequence[int], count: int) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise([0, *cuts, count])]


def slopes_of(values: Floats, cuts: Sequence[int]) -> Floats:
    """How much values (n, k) change in a frame, without the jumps at cuts."""
    parts = [values[part] for part in between_cuts(cuts, len(values))]
    return np.concatenate([np.gradient(part, axis=0) if len(part) > 1 else 0 * part for part in parts])


def teleports(centres: Floats) -> tuple[int, ...]:
    steps = np.pad(length(np.diff(centres, axis=0)), 1, constant_values=np.inf)
    sudden = steps[1:-1] > _SUDDEN * np.nan_to_num(np.minimum(steps[:-2], steps[2:]), posinf=0)
    return tuple((np.flatnonzero(sudden & (steps[1:-1] > TELEPORT)) + 1).tolist())
