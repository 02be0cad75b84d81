"""Turns a goal into a safe and calm track on a mount, for one stretch of a shot."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import UP, Bools, Floats
from ..geometry.bounds import Fence
from ..geometry.pose import angles_of
from ..geometry.rays.caster import Casters
from ..geometry.track import ANGLES, Track
from ..goals.fixed_frames import FixedFrames
from ..goals.goal import Goal
from ..shot.intent import Intent
from ..shot.mounts import STANDING
from ..support.progress import Work
from .costs import Costs
from .mounts import FreeMount
from .placing.choice import Choice, RoughChoice
from .placing.given import Given
from .placing.scouting import own_rails
from .recovery import last_check
from .search.path import Path
from .search.search import EFFORTS, Search

TALLEST = 3.0  # metres of a tripod's legs, or of a crane's column


class Refined(NamedTuple):
    """A track, the name of its mount, and the marks (2, 3) that draw that.

    `better_mount` looks for the name of one that would do better, which takes some time. `rerouted` (n,)
    flags the frames that are the search's own route.
    """

    track: Track
    mount: str
    marks: Floats
    rerouted: Bools
    better_mount: Callable[[], str | None]


def refine(
    goal: Goal, intent: Intent, casters: Casters, fence: Fence, fixed: FixedFrames, given: Given
) -> Work[Refined]:
    """The track through the stretch's fixed frames. The mount must reach all that is `given`, beyond it too."""
    free = FreeMount(goal.stretch.lens, intent.bounds.highest - intent.bounds.lowest)
    costs = Costs.of(goal, free, fixed, casters, fence, intent.smoothing)
    search = Search(EFFORTS[intent.quality], np.random.default_rng(intent.seed))
    kind = RoughChoice if intent.is_rough else Choice
    choice = kind(costs, search, given, intent.rails)
    stands_already = intent.mount in STANDING and len(given.frames) > 0 and not fixed.runs
    if len(costs.frames) == 1 and not stands_already:
        on_mount = costs.on(own_rails(costs, intent.rails, given)) if intent.rails else costs
        path = last_check(Path.along(on_mount, costs.goal.guidance.proposal))
        mount = "locked" if intent.mount == "auto" else intent.mount
        return Refined(_aimed(path), mount, _marks(path), path.rerouted, lambda: None)

    path = yield from choice.path_on(intent.mount)
    track = _aimed(path)
    mount = path.costs.mount.name
    if intent.mount == "locked" and len(given.frames):
        track = Track.of(np.hstack([track.eyes, np.tile(given.poses[0, ANGLES], (len(costs.frames), 1))]))
    if mount == "tripod" and intent.mount in ("auto", "locked") and not np.ptp(track.poses, axis=0).any():
        mount = "locked"
    return Refined(track, mount, _marks(path), path.rerouted, partial(choice.better_than, path, intent.mount))


def _aimed(path: Path) -> Track:
    """The path's track. The goal aims the camera, unless the mount does."""
    costs = path.costs
    cameras = costs.mount.cameras(path.values, path.frames)
    if cameras.axes is None:
        angles = costs.goal.aim(cameras.eyes, costs.smoothness.rest)
    else:
        angles = angles_of(cameras.axes)
    return Track.of(np.hstack([cameras.eyes, angles]))


def _marks(path: Path) -> Floats:
    """The mount's marks. Where both are one point, the second goes down to the floor."""
    safety = path.costs.safety
    marks = path.costs.mount.marks(path.values)
    if path.costs.mount.name != "dolly" and not np.isnan(marks).any():
        target = path.costs.goal.stretch.target.number[0]
        rays = safety.casters.bulk.stopped_by_glass()
        marks[1] -= UP * rays.cast(marks[1], -UP, TALLEST, safety.times[0], past=target).distance
    return marks
