"""Which frames are planned, where a repair or a re-bake keeps the rest of a camera."""

from collections.abc import Iterator

import numpy as np

from ..audit.judge import Audit
from ..audit.report import BREACHES
from ..geometry.arrays import Bools, Floats, runs, widened
from ..geometry.rays.tree import MISS
from ..goals.repair import framed_landmarks
from ..scene.excerpt import Excerpt, Stretch
from ..scene.frame_runs import rows_between
from ..shot.intent import Intent

RUN_UP = 2.0  # seconds that may change on either side of a fault, for a calm way round it
_MARGIN = 0.25  # seconds
_LEAST_MARGIN = 3  # frames


def margin(fps: float) -> int:
    """How many of the frames that stay, on either side of those that are planned, set the velocity there."""
    return max(round(_MARGIN * fps), _LEAST_MARGIN)


def open_stretches(excerpt: Excerpt, intent: Intent) -> Iterator[Stretch]:
    """The stretches that have frames to plan, each with a margin of the frames that stay."""
    for stretch in excerpt.stretches(intent.lens):
        if intent.free is None:
            yield stretch
            continue
        for start, stop in runs(widened(intent.free[stretch.frames], margin(excerpt.fps))):
            yield stretch.part(slice(start, stop))


def frames_to_repair(excerpt: Excerpt, intent: Intent, poses: Floats, audit: Audit) -> Bools:
    """The frames at which poses (n, 6) are blocked, collide or break a pin or a bound, and a run-up on either side."""
    findings = audit.findings
    framed = framed_landmarks(excerpt.whole(intent.lens), poses)
    blocked = np.hstack([findings.before_corners, findings.before_body[:, :2]]) != MISS
    faulty = (blocked & framed).any(axis=1) | (findings.mostly_hidden & framed[:, -1]) | findings.in_contact
    for problem in audit.report.problems:
        if problem.kind in BREACHES:
            faulty[rows_between(excerpt.frames, problem.first, problem.last)] = True
    return widened(faulty, round(RUN_UP * excerpt.fps))
