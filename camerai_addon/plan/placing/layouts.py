"""The ways to lay a dolly's rails, and to set up a crane."""

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import UP, Floats, dot, length, split
from ...geometry.bounds import Bounds
from ...geometry.curves import Polyline
from ...geometry.pose import aim_along, around
from ...geometry.rays.tree import MISS
from ..costs.costs import Costs
from ..costs.safety import COMFORT, TUBE
from ..mounts import Crane, CurvedDolly, Dolly, Mount
from .given import ON_THE_MOUNT, Given
from .stands import FIRST_LOOK

_LONGEST = 1000.0  # metres either way
_STEEPEST = 0.1  # the slope that rails take on, between two pins that are not quite level
_ON_THE_FLOOR = 0.2  # metres

LONGEST_ARM = 15.0  # metres
_ARMS = (1.2, LONGEST_ARM)  # from a jib to a large crane
_PIVOT = 1.7  # metres above the subject's feet


@dataclass(frozen=True)
class StraightRails:
    """A layout is a place on the rails, and then the x and y of the way that they go."""

    costs: Costs
    given: Given

    def through(self, starts: Floats, ends: Floats, rng: np.random.Generator) -> Floats:
        ways, lengths = split((ends - starts)[:, :2])
        any_ways = around(rng.uniform(0, np.pi, len(starts)), 1.0, 0.0)[:, :2]
        ways = np.where(lengths[:, None] > COMFORT, ways, any_ways)  # a camera that hardly moves may point anywhere
        origins = np.column_stack([starts[:, :2], (starts[:, 2] + ends[:, 2]) / 2])
        return np.hstack([origins, 2 * self.costs.goal.guidance.radius * ways])

    def mounts(self, layouts: Floats) -> list[Dolly]:
        fence = self.costs.safety.fence
        origins = fence.levelled(layouts[:, :3]) if fence else layouts[:, :3]
        if len(self.given.frames):
            origins = np.broadcast_to(self.given.eyes[0], origins.shape)
        ways, _ = split(np.pad(layouts[:, 3:], [(0, 0), (0, 1)]))
        behind = self._room(origins, -ways)
        ahead = self._room(origins, ways)
        lens = self.costs.mount.lens
        return [Dolly(lens, *rails) for rails in zip(origins, ways, -behind, ahead, strict=True)]

    def _room(self, origins: Floats, ways: Floats) -> Floats:
        """How far (m,) a camera can go. What is only in the way at some times does not count."""
        safety = self.costs.safety
        starts = origins[:, None] + TUBE[:, :1] * np.cross(ways, UP)[:, None] + TUBE[:, 1:] * UP
        times = safety.times[[0, len(safety.times) // 2, -1], None, None]
        target = self.costs.goal.stretch.target.number[0]
        hits = safety.casters.bulk.cast(np.stack([starts] * len(times)), ways[:, None], _LONGEST, times, target)
        return np.maximum(hits.distance.min(axis=2).max(axis=0) - COMFORT, 0)


def rails_through(costs: Costs, given: Given) -> Dolly:
    """The one dolly on straight rails through poses that are not all in one place."""
    origin = given.eyes[length(given.eyes - given.eyes[0]).argmax()]
    offsets = given.eyes - origin
    way, _ = split(offsets[length(offsets).argmax()])
    if abs(way[2]) > _STEEPEST:
        raise given.conflict("at different heights, but a dolly's track is level", "pin them alike, or use a crane")
    dolly = Dolly(costs.mount.lens, origin, way, -_LONGEST, _LONGEST)
    if not given.is_on(dolly):
        raise given.conflict("not in a straight line, as a dolly's track is", "remove a pin, or use a crane")
    return dolly


def own_rails(costs: Costs, rails: Polyline, given: Given) -> CurvedDolly:
    """A dolly on the user's curve. Where that lies on the floor, the camera rides above it at one height."""
    marks = rails.at(np.linspace(0, rails.length, FIRST_LOOK))
    floors = costs.safety.casters.bulk.cast(marks + _ON_THE_FLOOR * UP, -UP, 2 * _ON_THE_FLOOR, costs.safety.times[0])
    if (floors.face != MISS).mean() > 0.5:
        wanted = given.eyes if len(given.frames) else costs.safety.in_bounds(costs.goal.guidance.ideal, costs.frames)
        height = np.median(wanted[:, 2] - rails.at(rails.nearest(wanted))[:, 2])
        rails = replace(rails, points=rails.points + max(height, _ON_THE_FLOOR) * UP)
    dolly = CurvedDolly(costs.mount.lens, rails)
    if not given.is_on(dolly):
        raise given.conflict("not on the Track", "remove what is off it, or clear the Track")
    return dolly


@dataclass(frozen=True)
class Cranes:
    """A layout is the pivot, and then a place that the arm reaches."""

    costs: Costs
    given: Given

    def through(self, starts: Floats, ends: Floats, rng: np.random.Generator) -> Floats:
        count = len(starts)
        chords, widths = split((ends - starts) * [1, 1, 0])
        arms = np.clip(np.maximum(widths / 2, _ARMS[0]) * np.exp(rng.uniform(0, 2, count)), *_ARMS)
        across = np.cross(chords, UP) * rng.choice([-1, 1], (count, 1))
        across = np.where(widths[:, None] > COMFORT, across, around(rng.uniform(0, 2 * np.pi, count), 1.0, 0.0))
        halves = np.minimum(widths / 2, arms)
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
