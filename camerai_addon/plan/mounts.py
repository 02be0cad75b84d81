"""What carries the camera: a free mount, a tripod, a dolly or a crane.

To add a mount:

1. Name it in `MOUNTS` of shot/mounts.py. It is then a setting, a flag, a job key and a profile's default.
2. Write a subclass of `Mount` here.
3. Say in plan/placing/choice.py how its place is found, and how the viewport draws it in blender/ui/overlay.py.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..geometry.arrays import Floats, Ints, dot, length
from ..geometry.curves import Polyline
from ..geometry.lens import CameraStates, Lens
from ..geometry.pose import aim_along, around, axes_of, wrap
from ..geometry.rays.caster import RayCaster
from ..goals.goal import Goal

_GEARING = 5.0  # the most that a mount moves for each metre of a track that it follows

_VERTICAL_PLAY = 0.6  # sets are wider than they are high

_AIM_PLAY = 0.25

_STEEPEST = np.radians(65)  # that an arm rises or dips


@dataclass(frozen=True)
class Mount(ABC):
    """Turns k values at each frame into camera states. What is chosen once for the shot is held by the mount itself.

    The search runs over those values alone, so a camera cannot leave its mount. Each is in metres of the camera's
    travel, since smoothness is measured on them. Frames index the stretch, and broadcast against the values.
    """

    name: ClassVar[str]
    lens: Lens

    @property
    @abstractmethod
    def play(self) -> Floats:
        """For each value (k,), the share of a random change in it that is worth trying, from 0 to 1."""

    @abstractmethod
    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        """The cameras that values (..., k) give. A mount that cannot pan or tilt gives their axes too."""

    @abstractmethod
    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        """The values (..., k) that bring the camera nearest to each of the eyes (..., 3)."""

    def following(self, tracks: Floats, frames: Ints) -> Floats:
        """The values (..., n, k) that stay nearest to tracks (..., n, 3), from one frame to the next."""
        return self.nearest(tracks, frames)

    def carried(self, motion: Floats, track: Floats) -> Floats:
        """The part (n, k) of a motion (n, 3) that the mount can make, while it keeps near a track (n, 3)."""
        steps = np.diff(motion, axis=0, prepend=motion[:1])
        frames = np.arange(len(track))
        own_steps = self.nearest(track + steps / 2, frames) - self.nearest(track - steps / 2, frames)
        is_a_jump = length(own_steps) > _GEARING * length(steps)  # from one part of the mount to another
        return np.where(is_a_jump[:, None], 0, own_steps).cumsum(axis=0)

    def overreach(self, values: Floats, frames: Ints | int) -> Floats | float:
        """How many metres the values ask of the mount beyond what it can do."""
        return 0.0

    def marks(self, values: Floats) -> Floats:
        """Two points (2, 3) from which the mount of a path with these values (n, k) is drawn, or NaN."""
        return np.full((2, 3), np.nan)


@dataclass(frozen=True)
class FreeMount(Mount):
    """A camera that may go anywhere, as on a drone.

    Its values are its x, y and z. `headroom` is the metres between the shot's height limits.
    """

    name = "free"
    headroom: float = np.inf

    @property
    def play(self) -> Floats:
        return np.array([1, 1, min(self.headroom, _VERTICAL_PLAY)])

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(values, self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return eyes

    def carried(self, motion: Floats, track: Floats) -> Floats:
        return motion


@dataclass(frozen=True)
class Tripod(Mount):
    """A mount that stands in one place, and only pans and tilts. Its values are the camera's x, y and z."""

    name = "tripod"

    @property
    def play(self) -> Floats:
        return np.ones(3)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(values, self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return eyes

    def standing_at(self, places: Floats, goal: Goal, frames: Ints) -> Floats:
        """The values (m, k) for some places (m, 3), which serve a goal at some frames."""
        return places

    def marks(self, values: Floats) -> Floats:
        return np.tile(values[0, :3], (2, 1))


@dataclass(frozen=True)
class LockedOff(Tripod):
    """A tripod that does not even pan or tilt. Its values are the camera's place, and then a point that it looks at."""

    name = "locked"

    @property
    def play(self) -> Floats:
        return np.repeat([1, _AIM_PLAY], 3)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        eyes = values[..., :3]
        return CameraStates(eyes, self.lens[frames], axes_of(aim_along(values[..., 3:] - eyes)))

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return np.concatenate([eyes, eyes], axis=-1)

    def standing_at(self, places: Floats, goal: Goal, frames: Ints) -> Floats:
        """Each is aimed midway between the furthest that an operator would pan and tilt."""
        aims = goal.best_aims(places.repeat(len(frames), axis=0), np.tile(frames, len(places)))
        to_action = goal.guidance.centres[frames].mean(axis=0) - places
        ahead = aim_along(to_action)
        turns = wrap(aims.reshape(len(places), -1, 2) - ahead[:, None])
        midway = ahead + (turns.min(axis=1) + turns.max(axis=1)) / 2
        return np.hstack([places, places + axes_of(midway)[:, 2] * length(to_action)[:, None]])


@dataclass(frozen=True)
class Dolly(Mount):
    """A dolly, whose one value is how far along its straight rails it is.

    They go through `origin` (3,) in the direction `way` (3,), and are clear from `start` to `end` metres.
    """

    name = "dolly"
    origin: Floats
    way: Floats
    start: float
    end: float

    @property
    def play(self) -> Floats:
        return np.ones(1)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(self.origin + values * self.way, self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return dot(eyes - self.origin, self.way).clip(self.start, self.end)[..., None]

    def carried(self, motion: Floats, track: Floats) -> Floats:
        return dot(motion, self.way)[:, None]

    def marks(self, values: Floats) -> Floats:
        return self.origin + np.outer([values.min(), values.max()], self.way)


@dataclass(frozen=True)
class CurvedDolly(Mount):
    """A dolly on the user's own curve."""

    name = "dolly"
    rails: Polyline

    @property
    def play(self) -> Floats:
        return np.ones(1)

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(self.rails.at(values[..., 0]), self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        return self.rails.nearest(eyes)[..., None]

    def following(self, tracks: Floats, frames: Ints) -> Floats:
        values = self.nearest(tracks, frames)
        return np.unwrap(values, period=self.rails.length, axis=-2) if self.rails.is_closed else values

    def overreach(self, values: Floats, frames: Ints | int) -> Floats | float:
        if self.rails.is_closed:
            return 0.0
        return np.maximum(abs(values[..., 0] - self.rails.length / 2) - self.rails.length / 2, 0)


@dataclass(frozen=True)
class Crane(Mount):
    """An arm of one length, which swings and rises about a pivot.

    Its values are the arm's swing from the bearing `ahead`, and its rise, each times the arm's length.
    `rises` are the least and most that keep it within the shot's height limits, in radians.
    The arm should not pass through anything either, so it has the `rays` and the `times` of the stretch.
    The body of the subject whose number is `target` does not count.
    """

    name = "crane"
    pivot: Floats
    arm: float
    ahead: float
    rises: Floats
    rays: RayCaster
    times: Floats
    target: int = 0

    @property
    def play(self) -> Floats:
        return np.array([1, 0.6])

    def cameras(self, values: Floats, frames: Ints | int) -> CameraStates:
        return CameraStates(self.pivot + self.arm * self._directions(values), self.lens[frames])

    def nearest(self, eyes: Floats, frames: Ints | int) -> Floats:
        turns = wrap(aim_along(eyes - self.pivot) - [self.ahead, 0])
        turns[..., 1] = turns[..., 1].clip(*self.rises)
        return self.arm * turns

    def following(self, tracks: Floats, frames: Ints) -> Floats:
        return np.unwrap(self.nearest(tracks, frames), period=2 * np.pi * self.arm, axis=-2)

    def overreach(self, values: Floats, frames: Ints | int) -> Floats:
        rays = self.rays.stopped_by_glass()
        clear = rays.cast(self.pivot, self._directions(values), self.arm, self.times[frames], self.target).distance
        too_steep = np.maximum(abs(values[..., 1]) - _STEEPEST * self.arm, 0)
        return too_steep + np.clip(self.arm - clear, 0, 1)

    def marks(self, values: Floats) -> Floats:
        return np.tile(self.pivot, (2, 1))

    def _directions(self, values: Floats) -> Floats:
        rises = np.clip(values[..., 1] / self.arm, *self.rises)
        return around(self.ahead + values[..., 0] / self.arm, np.cos(rises), np.sin(rises))
