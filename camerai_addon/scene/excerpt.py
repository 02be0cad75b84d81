"""One shot's part of the scene, as plain arrays.

Excerpt space has its origin and heading at the target's first frame, and a unit that makes the target 1.8 long, so
the same metres serve a mouse and a truck.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..geometry.arrays import TINY, UP, Bools, Floats, Ints, blurred, ease, length
from ..geometry.lens import Lens
from ..geometry.obstacles import Obstacle
from ..geometry.reach import Reach
from ..geometry.track import between_cuts, blurred_between
from .frame_runs import frames_in, runs_of, starts_among
from .subject import TARGET, Subject

_FOOTSTEP = 0.1  # seconds
_JUMP = 0.4  # seconds
_STAIRS = 0.75  # the sine of the steepest slope that is walked
_SUSTAINED = 1.0  # seconds
_FASTEST = 7.0  # m/s: the most that a runner sustains
_BRISKEST = 3.5  # m/s²: the same, for acceleration
_LEAST_FPS = 3.0

PERSON = 1.8  # the longest side of the target's box, in excerpt units
TELEPORT = 5.0  # the shortest jump between two frames that is a cut
NEAR_PLANE_REACH = 0.14  # how far from the eye a baked camera lets the corners of its near plane reach
TOUCHING = 0.1  # a camera that is nearer than this to a surface collides with it
CLEARANCE = 0.16  # what a refined camera always keeps from surfaces, which is more than either
_SUDDEN = 3.0  # how many times longer than a step beside it that jump must be, since mere speed is no cut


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


@dataclass(frozen=True)
class Excerpt:
    """A shot's subjects and obstacles. `to_world` (4, 4) leads from excerpt space back to the scene.

    The first subject is the target. `roles` has the indices of each role's subjects, and `zones` says for each of the
    shot's zones which subjects (s, n) are in it. The obstacles are those within `reach`, or all where that is None,
    and the whole set lies within `horizon` of the origin. For a style, `events` counts each kind at each frame, and
    `breaks` are the indices at which a segment starts. `ceiling` (n,) is where the room round the target ends.

    A spliced excerpt has only some of the frames. `kept` (n,) then counts each from `first_frame`, which is where time
    and the obstacles' motion start, whether or not it is among them.
    """

    first_frame: int
    fps: float
    subjects: Sequence[Subject]
    obstacles: Sequence[Obstacle]
    to_world: Floats
    roles: Mapping[str, Sequence[int]] = field(default_factory=dict)
    zones: Sequence[Bools] = ()
    reach: Reach | None = None
    horizon: float = 0.0
    events: Mapping[str, Floats] = field(default_factory=dict)
    breaks: tuple[int, ...] = ()
    ceiling: Floats | None = None
    kept: Ints | None = None

    @property
    def target(self) -> Subject:
        return self.subjects[0]

    @cached_property
    def elapsed(self) -> Ints:
        """How many frames (n,) each comes after `first_frame`."""
        return np.arange(len(self.target.heading)) if self.kept is None else self.kept

    @cached_property
    def frames(self) -> Sequence[int]:
        """The scene's numbers for its frames. They are a range, unless there is a gap among them."""
        return frames_in(runs_of((self.first_frame + self.elapsed).tolist()))

    @cached_property
    def times(self) -> Floats:
        """Seconds from `first_frame`."""
        return self.elapsed / self.fps

    @property
    def unit(self) -> float:
        """The length in the scene of one excerpt unit."""
        return float(length(self.to_world[:3, 0]))

    @cached_property
    def joins(self) -> tuple[int, ...]:
        """The indices of the frames that follow a gap."""
        return tuple((np.flatnonzero(np.diff(self.elapsed) > 1) + 1).tolist())

    @cached_property
    def cuts(self) -> tuple[int, ...]:
        """The indices of the frames at which the target has teleported, or which follow a gap."""
        cuts = list(self.joins)
        for rows in between_cuts(self.joins, len(self.elapsed)):
            cuts += [rows.start + cut for cut in teleports(self.target.centres[rows])]
        return tuple(sorted(cuts))

    def numbered(self, number: int) -> Subject:
        """The first subject whose own obstacles have that number."""
        return next(subject for subject in self.subjects if subject.number[0] == number)

    def only(self, rows: Ints) -> "Excerpt":
        """The excerpt at some ascending frame indices. Its times stay as they were, so the same casters serve."""
        rows = np.asarray(rows)
        return replace(
            self,
            subjects=[subject.only(rows) for subject in self.subjects],
            zones=[members[:, rows] for members in self.zones],
            events={name: counts[rows] for name, counts in self.events.items()},
            breaks=starts_among(rows, self.breaks),
            ceiling=None if self.ceiling is None else self.ceiling[rows],
            kept=self.elapsed[rows],
        )

    def recast(self, target: int, roles: Mapping[str, Sequence[int]]) -> "Excerpt":
        """The excerpt with another target, and only the subjects that some roles name. Both are indices into its own.

        The space and the ceiling stay those of the old target, and each subject keeps its number.
        """
        roles = {**roles, TARGET: [target]}
        cast = list(dict.fromkeys([target, *(member for members in roles.values() for member in members)]))
        return replace(
            self,
            subjects=[self.subjects[member] for member in cast],
            roles={role: [cast.index(member) for member in members] for role, members in roles.items()},
            zones=[members[cast] for members in self.zones],
        )

    def ceiling_at(self, frames: Ints) -> Floats:
        return np.full(len(frames), np.inf) if self.ceiling is None else self.ceiling[frames]

    def whole(self, lens: Lens) -> Stretch:
        """All its frames, as they are filmed through a lens with a picture for each."""
        frames = np.arange(len(self.times))
        return Stretch(frames, self.times, self.fps, self.target, lens, self.ceiling_at(frames))

    def stretches(self, lens: Lens) -> list[Stretch]:
        """The parts between one cut and the next, each of which is planned by itself."""
        return [self.whole(lens).part(frames) for frames in between_cuts(self.cuts, len(self.times))]


def teleports(centres: Floats) -> tuple[int, ...]:
    steps = np.pad(length(np.diff(centres, axis=0)), 1, constant_values=np.inf)
    sudden = steps[1:-1] > _SUDDEN * np.nan_to_num(np.minimum(steps[:-2], steps[2:]), posinf=0)
    return tuple((np.flatnonzero(sudden & (steps[1:-1] > TELEPORT)) + 1).tolist())
