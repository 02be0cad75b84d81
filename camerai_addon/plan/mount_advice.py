"""Notes on how a shot's mount did."""

from collections.abc import Iterator

import numpy as np

from ..audit.report import CLEAN, Report
from ..geometry.arrays import length
from ..shot.intent import Intent
from .planned import Planned

_LEAST_MOVE = 0.1  # metres
_LEVEL = 0.001  # metres
_FROM_THE_STILLEST = ("tripod", "dolly", "crane", "free")


def mount_advice(planned: Planned, intent: Intent, report: Report) -> Iterator[str]:
    yield from planned.notes
    asked = intent.mount
    if not (intent.is_mounted and planned.mount_names):
        return
    if report.verdict != CLEAN:
        better = {name for search in planned.better_mounts if (name := search())}
        if better:
            name = max(better, key=_FROM_THE_STILLEST.index)
            if name == "free" and intent.periods:  # which goes anywhere too, and more calmly
                name = "auto"
            yield f"This is the best that was found with Mount at {asked.title()}. {name.title()} can get more of it."
    if not planned.notes and any(problem.kind in ("out_of_bounds", "too_fast") for problem in report.problems):
        yield f"No way was found to keep to the bounds with Mount at {asked.title()}."
    if planned.carriers or intent.free is not None or len(planned.mounts) == 1:
        return
    steady = planned.track.eyes - planned.shake[:, :3]
    if asked in ("dolly", "crane") and report.verdict == CLEAN and length(np.ptp(steady, axis=0)) < _LEAST_MOVE:
        yield f"The {asked} has no reason to move. Pin its start and its end, or choose a preset such as Push-In."
    elif asked == "dolly" and not intent.rails and not planned.track.cuts and np.ptp(steady[:, 2]) > _LEVEL:
        yield "The pins are not quite level, so the dolly's track slopes."
