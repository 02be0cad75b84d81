"""Turns a goal into a safe and calm track, for one stretch of a shot."""

from collections.abc import Mapping

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.bounds import Fence
from ..geometry.pose import angles_of
from ..geometry.rays.caster import Casters
from ..geometry.track import Track
from ..goals.fixed_frames import FixedFrames
from ..goals.goal import Goal
from ..shot.intent import Intent
from ..support.progress import Work, part
from .costs.costs import Costs
from .mounts import MOUNTS
from .recovery.corrections import last_check
from .recovery.loop import recover
from .recovery.trouble import Means
from .search.path import Path
from .search.search import EFFORTS, Search
from .search.stand import best_stand, stillest


def refine(
    goal: Goal, intent: Intent, casters: Casters, fence: Fence | None, kept: Floats, pins: Mapping[int, Floats]
) -> Work[Track]:
    """The track through the poses (n, 6) that are `kept`, where those are not NaN, and through what pins it can.

    The pins are by the frames of the stretch.
    """
    mount = MOUNTS[intent.mount](intent, goal)
    poses = kept.copy()
    for frame, pose in pins.items():
        poses[frame] = pose

    def costs_for(fixed: FixedFrames) -> Costs:
        return Costs.of(goal, mount, fixed, casters, fence, intent.smoothing)

    costs = costs_for(FixedFrames(poses, goal.stretch.fps))
    if len(poses) == 1:
        return _aimed(last_check(_standing_at_proposal(costs)))
    search = Search(EFFORTS[intent.quality], np.random.default_rng(intent.seed))
    stand = None
    if intent.mount == "auto":
        stand = yield from part(best_stand(costs, search.rng), 0, 0.1)
        if stand and stand.suffices:
            return _aimed(stand.path)
    path = yield from part(search.first_path(costs), 0.1, 0.75)
    path = yield from part(recover(path, Means(search, pins.keys(), costs_for)), 0.75, 0.95)
    yield from part(search.finish(path), 0.95, 1)
    path = last_check(path)
    return _aimed(stillest(stand, path) if stand else path)


def _standing_at_proposal(costs: Costs) -> Path:
    values = costs.mount.nearest(costs.goal.guidance.proposal, costs.frames)
    return Path(costs, costs.frames, costs.fixed.met(values, costs.fixed_values))


def _aimed(path: Path) -> Track:
    """The path's track. The goal aims the camera, unless the mount does."""
    costs = path.costs
    cameras = costs.mount.cameras(path.values, path.frames)
    if cameras.axes is None:
        angles = costs.goal.aim(cameras.eyes, costs.smoothness.rest)
    else:
        angles = angles_of(cameras.axes)
    return Track.of(np.hstack([cameras.eyes, angles]))
