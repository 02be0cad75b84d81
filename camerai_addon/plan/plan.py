"""The order of planning: each stretch of a shot is proposed, and then either refined or merely smoothed."""

import numpy as np

from ..geometry.bounds import fence_of
from ..geometry.rays.caster import Casters
from ..geometry.track import Track
from ..goals.goal import Proposer
from ..scene.excerpt import Excerpt
from ..shot.intent import Intent
from ..support.progress import Work, part
from .open_frames import open_stretches
from .pins import usable_pins
from .refine import refine


def plan(excerpt: Excerpt, intent: Intent, casters: Casters, proposer: Proposer) -> Work[Track]:
    """The camera's pose at each frame of the excerpt. Frames that the intent does not free keep the poses they have."""
    poses = np.full((len(excerpt.times), 6), np.nan)
    if intent.existing is not None and intent.free is not None:
        poses[~intent.free] = intent.existing[~intent.free]
    fence = fence_of(intent.bounds, casters.exact)
    pins = usable_pins(excerpt, intent, poses, casters.exact, fence)

    stretches = list(open_stretches(excerpt, intent))
    ends = np.cumsum([0, *(len(stretch.frames) for stretch in stretches)])
    for stretch, start, stop in zip(stretches, ends[:-1] / ends[-1], ends[1:] / ends[-1], strict=True):
        proposed = start + 0.3 * (stop - start) if intent.refine else stop
        proposal = yield from part(proposer.propose(stretch), start, proposed)
        if intent.refine:
            goal = proposer.goal(stretch.in_slow_motion(), proposal)
            first, last = stretch.frames[[0, -1]]
            own_pins = {frame - first: pose for frame, pose in pins.items() if first <= frame <= last}
            refining = refine(goal, intent, casters, fence, poses[stretch.frames], own_pins)
            track = yield from part(refining, proposed, stop)
        else:
            track = proposer.smoothed(stretch, proposal)
        poses[stretch.frames] = track.poses
    return Track.of(poses, excerpt.cuts)
