"""The ways to set up a crane."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import UP, Floats, dot, length, split
from ...geometry.bounds import Bounds
from ...geometry.pose import aim_along, around
from ..costs.costs import Costs
from ..costs.safety import COMFORT
from ..mounts.crane import Crane
from ..mounts.mount import Mount
from .given import ON_THE_MOUNT, Given

LONGEST_ARM = 15.0  # metres
_ARMS = (1.2, LONGEST_ARM)  # from a jib to a large crane
_PIVOT = 1.7  # metres above the subject's feet


@dataclass(frozen=True)
class Cranes:
    """A layout is the pivot, and then a place that the arm reaches."""

    costs: Costs
    given: Given

    def through(self, starts: Floats, ends: Floats, rng: np.random.Generator) -> Floats:
        count = len(starts)
        chords, spans = split((ends - starts) * [1, 1, 0])
        arms = np.clip(np.maximum(spans / 2, _ARMS[0]) * np.exp(rng.uniform(0, 2, count)), *_ARMS)
        across = np.cross(chords, UP) * rng.choice([-1, 1], (count, 1))
        across = np.where(spans[:, None] > COMFORT, across, around(rng.uniform(0, 2 * np.pi, count), 1.0, 0.0))
        halves = np.minimum(spans / 2, arms)
        pivots = starts + chords * halves[:, None] + across * np.sqrt(arms**2 - halves**2)[:, None]
        feet = np.median(self.costs.goal.stretch.target.box[..., 2].min(axis=1))
        pivots[:, 2] = np.maximum(feet + _PIVOT, np.maximum(starts, ends)[:, 2] - arms / 2)
        return np.hstack([pivots, starts])

    def mounts(self, layouts: Floats) -> list[Crane]:
        pivots = layouts[:, :3]
        reached = layouts[:, 3:]
        arms = length(reached - pivots).clip(*_ARMS)
        if len(self.given.frames):
            pivots = _equally_far(pivots, self.given.eyes)
            reached = np.broadcast_to(self.given.eyes[0], reached.shape)
            arms = np.maximum(length(reached - pivots), ON_THE_MOUNT)
        safety = self.costs.safety
        bearings = aim_along(reached - pivots)[:, 0]
        bounds = safety.fence.bounds if safety.fence else Bounds()
        rises = np.arcsin((([bounds.lowest, bounds.highest] - pivots[:, 2:]) / arms[:, None]).clip(-1, 1))
        layouts_as_built = zip(pivots, arms, bearings, rises, strict=True)
        lens = self.costs.mount.lens
        target = self.costs.goal.stretch.target.number[0]
        return [Crane(lens, *built, safety.casters.bulk, safety.times, target) for built in layouts_as_built]

    def check(self, crane: Mount) -> None:
        assert isinstance(crane, Crane)
        if not self.given.is_on(crane) or crane.arm > 2 * LONGEST_ARM:
            raise self.given.conflict("not all within one arm's swing of a crane", "remove a pin, or use Free")


def _equally_far(pivots: Floats, eyes: Floats) -> Floats:
    """The nearest points to some pivots (m, 3) that are as far from each of the eyes (g, 3) as from any other."""
    middle = eyes.mean(axis=0)
    offsets = eyes - middle
    squares = dot(offsets, offsets)
    left, spreads, directions = np.linalg.svd(offsets, full_matrices=False)
    is_fixed = abs(left * spreads).max(axis=0) > ON_THE_MOUNT / 10  # along the others, the eyes leave it free
    wanted = left[:, is_fixed].T @ (squares - squares.mean()) / (2 * spreads[is_fixed])
    directions = directions[is_fixed]
    return pivots + (wanted - (pivots - middle) @ directions.T) @ directions
