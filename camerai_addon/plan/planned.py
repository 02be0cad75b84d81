"""What the planner hands on, and its notes on how the shot's mount did."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..audit.report import CLEAN, Report
from ..geometry.arrays import Floats, length
from ..geometry.track import Track
from ..shot.intent import Intent

_LEAST_MOVE = 0.1  # metres
_LEVEL = 0.001  # metres
_FROM_THE_STILLEST = ("tripod", "dolly", "crane", "free")


@dataclass(frozen=True, kw_only=True)
class Planned:
    """A track, and what carries the camera along it.

    At each frame, `mounts` (n,) has a mount's name or is empty, `marks` (n, 2, 3) has the two points that draw it, and
    `shake` (n, 6) is the part of the pose that a shake added. `better_mounts` look for one that would do better.
    `rerouted` is the per cent of a free chase's planned frames that the search routed again.
    """

    track: Track
    mounts: np.ndarray
    marks: Floats
    shake: Floats
    rerouted: float | None = None
    carriers: tuple[str, ...] = ()
    better_mounts: Sequence[Callable[[], str | None]] = ()
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, track: Track) -> Self:
        """A track that nothing more is known of."""
        count = len(track.eyes)
        marks = np.full((count, 2, 3), np.nan)
        return cls(track=track, mounts=np.full(count, "", "U8"), marks=marks, shake=np.zeros((count, 6)))

    @property
    def mount_names(self) -> list[str]:
        return [name for name in dict.fromkeys(self.mounts.tolist()) if name]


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
