"""The cost of coming near a surface, of passing through one, and of breaking the shot's bounds."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Ints, length, split
from ...geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ...geometry.rays.caster import Casters
from ...geometry.rays.tree import MISS
from ...goals.goal import Fault, Score, flagged
from ...goals.weights import WEIGHTS
from ...scene.excerpt import CLEARANCE, TOUCHING

COMFORT = 0.35  # metres kept from surfaces and volumes, where that comes cheap
_CRUISING = 0.92  # the share of the speed limit that a route keeps to, since its curve is a little longer
_HEADROOM = 0.08  # metres that it keeps from the height limits, for the same reason
_OVERSHOOT = 0.005  # metres beyond those limits that the last check cuts off unnoticed
_ROUNDING = 1e-6

# Five parallel rays stand in for a ball on a long move. These are their places beside and above the line of travel.
TUBE = 0.2 * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])
_TUBE_COSTS = np.array([WEIGHTS.crossing, WEIGHTS.grazing, WEIGHTS.grazing, WEIGHTS.grazing, WEIGHTS.grazing])


@dataclass(frozen=True)
class SafetyCost:
    """Scores moves from `starts` to `ends`, both (..., 3), which arrive at `frames` and take `step` frames.

    `sway` is the metres by which a shake may take the camera off its path.
    """

    times: Floats
    casters: Casters
    fence: Fence | None
    sway: float = 0.0

    def of_moves(self, starts: Floats, ends: Floats, frames: Ints, step: int) -> Score:
        """For passing through a surface, and for breaking a bound."""
        times = self.times[frames]
        crosses = self.casters.bulk.blocked(starts, ends, times)
        score = Score(WEIGHTS.crossing * crosses, flagged(Fault.COLLISION, crosses))
        if not self.fence:
            return score
        return score + _trespass(self.fence, starts, ends, times) + _racing(self.fence, starts, ends, step)

    def of_places(self, eyes: Floats, frames: Ints) -> Score:
        """For being near a surface."""
        gaps = self.casters.exact.clearance(eyes, COMFORT + self.sway, self.times[frames]).distance
        faults = flagged(Fault.COLLISION, gaps < TOUCHING) | flagged(Fault.CLIPPING, gaps < CLEARANCE)
        cost = _intruding((COMFORT - gaps) / (COMFORT - CLEARANCE))
        if self.sway:
            cost += WEIGHTS.near * np.clip((CLEARANCE + 2 * self.sway - gaps) / self.sway, 0, 2) ** 2
        return Score(cost, faults)

    def of_heights(self, eyes: Floats) -> Floats | float:
        """The cost of being beyond the height limits, which needs no rays."""
        return WEIGHTS.forbidden * (self.fence.excess(eyes) > _OVERSHOOT) if self.fence else 0.0

    def roughly(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        """A quick stand-in for the cost of long moves. It can miss a thin thing."""
        times = self.times[frames]
        along, lengths = split(ends - starts)
        beside, _ = split(along[..., [1, 0, 2]] * [1, -1, 0] + [_ROUNDING, 0, 0])
        above = beside[..., [1, 2, 0]] * along[..., [2, 0, 1]] - beside[..., [2, 0, 1]] * along[..., [1, 2, 0]]
        origins = starts[..., None, :] + TUBE @ np.stack([beside, above], axis=-2)
        hits = self.casters.bulk.cast(origins, along[..., None, :], lengths[..., None], times[..., None])
        cost = (hits.face != MISS) @ _TUBE_COSTS
        if not self.fence:
            return cost
        return cost + _trespass(self.fence, starts, ends, times).cost

    def in_bounds(self, eyes: Floats, frames: Ints | int) -> Floats:
        """Each eye at the nearest place that is comfortably in bounds."""
        if not self.fence:
            return eyes
        return self.fence.pushed_in(eyes, self.times[frames], COMFORT)

    def levelled(self, eyes: Floats) -> Floats:
        """Each eye brought within the limits on height."""
        return self.fence.levelled(eyes, _HEADROOM) if self.fence else eyes

    def reined_in(self, starts: Floats, ends: Floats, step: int) -> Floats:
        """The ends of moves, brought within the limits on speed and height."""
        if not self.fence:
            return ends
        along, lengths = split(self.levelled(ends) - starts)
        longest = _CRUISING * step * self.fence.bounds.stride
        return starts + along * np.minimum(lengths, longest)[..., None]


def _trespass(fence: Fence, starts: Floats, ends: Floats, times: Floats) -> Score:
    depths = fence.depth(ends, times)
    crosses = fence.crossed(starts, ends, times)
    excess = fence.excess(ends)
    is_beyond_heights = excess > _OVERSHOOT
    cost = _intruding((depths + COMFORT) / (COMFORT - KEPT_FROM_VOLUMES))
    cost += WEIGHTS.forbidden * (crosses + np.where(is_beyond_heights, 1 + excess, 0))
    return Score(cost, flagged(Fault.OUT_OF_BOUNDS, crosses | is_beyond_heights | (depths > 0)))


def _racing(fence: Fence, starts: Floats, ends: Floats, step: int) -> Score:
    shares = length(ends - starts) / (step * fence.bounds.stride)
    return Score(_intruding((shares - _CRUISING) / (1 - _CRUISING)), flagged(Fault.TOO_FAST, shares > 1 + _ROUNDING))


def _intruding(intrusion: Floats) -> Floats:
    """The cost of an intrusion that is uncomfortable from 0 on, and forbidden beyond 1."""
    intrusion = np.maximum(intrusion, 0)
    return WEIGHTS.near * intrusion**2 + np.where(intrusion > 1, WEIGHTS.forbidden * intrusion, 0)
