"""What a strategy is given."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...geometry.arrays import Bools
from ...goals.fixed_frames import FixedFrames
from ...goals.score import Fault, has
from ...support.progress import Work
from ..costs.costs import Costs
from ..search.path import Path
from ..search.search import Search


@dataclass(frozen=True)
class Means:
    """What strategies may draw on: the search, the frames of the user's pins, and the costs for other fixed frames."""

    search: Search
    pins: Collection[int]
    costs_for: Callable[[FixedFrames], Costs]


@dataclass(frozen=True)
class Trouble:
    """Some faults of a path that has every frame. The span from `start` to before `stop` has them, and a run-up."""

    path: Path
    faults: Fault
    start: int
    stop: int

    def frames_of(self, path: Path) -> Bools:
        """Which frames of the span have one of the faults, on this or another path."""
        return has(path.faults[self.start : self.stop], self.faults)


# It returns a better path, or the same one where it found none.
Strategy = Callable[[Trouble, Means], Work[Path]]
