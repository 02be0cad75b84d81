"""The cost of coming near a surface, of passing through one, or of going out of bounds."""

import numpy as np

from ...geometry.arrays import Floats, Ints, length, split
from ...geometry.bounds import KEPT_FROM_VOLUMES, Fence
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.tree import MISS
from ...scene.excerpt import CLEARANCE

_COMFORT = 0.35  # metres kept where that comes cheap

# Costs are for a second, on the scale of `Calm`.
_NEAR = 40.0
TOUCHING = 40_000.0
_CROSSING = 400_000.0
_GRAZING = 4000.0

_CRUISING = 0.92  # the share of the speed limit that a route keeps to, since its curve is a little longer
_HEADROOM = 0.08  # metres that it keeps from the height limits, for the same reason
_OVERSHOOT = 0.005  # metres beyond those that can be cut off unnoticed

_TUBE_RADIUS = 0.19  # metres
_TUBE = _TUBE_RADIUS * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])  # beside and above the line of travel
_TUBE_COSTS = np.array([_CROSSING, *[_GRAZING] * 4])


class Safety:
    """`bulk` casts the rays, and `exact` gives the clearances. A move is from `starts` to `ends`, both (..., 3)."""

    def __init__(self, times: Floats, bulk: RayCaster, exact: RayCaster, fence: Fence | None) -> None:
        self._times, self._bulk, self._exact, self.fence = times, bulk, exact, fence
        # The share of a change in height that is worth trying.
        self.headroom = min(fence.bounds.highest - fence.bounds.lowest, 1.0) if fence else 1.0

    def crossing(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        return _CROSSING * self._bulk.blocked(starts, ends, self._times[frames]) + self._trespass(starts, ends, frames)

    def nearness(self, eyes: Floats, frames: Ints) -> Floats:
        gaps = self._exact.clearance(eyes, _COMFORT, self._times[frames]).distance
        return _intruding((_COMFORT - gaps) / (_COMFORT - CLEARANCE))

    def racing(self, moves: Floats, step: int) -> Floats | float:
        """For moves that took `step` frames."""
        if not self.fence:
            return 0.0
        return _intruding((length(moves) / (step * self.fence.bounds.stride) - _CRUISING) / (1 - _CRUISING))

    def squeezing(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        """A quick stand-in for both on a long move: a tube of rays round it, which can miss a thin thing."""
        along, lengths = split(ends - starts)
        beside = split(along[..., [1, 0, 2]] * [1, -1, 0] + [1e-6, 0, 0])[0]
        above = beside[..., [1, 2, 0]] * along[..., [2, 0, 1]] - beside[..., [2, 0, 1]] * along[..., [1, 2, 0]]
        origins = starts[..., None, :] + _TUBE @ np.stack([beside, above], axis=-2)
        hits = self._bulk.cast(origins, along[..., None, :], lengths[..., None], self._times[frames][..., None])
        return (hits.face != MISS) @ _TUBE_COSTS + self._trespass(starts, ends, frames)

    def in_bounds(self, eyes: Floats, frames: Ints) -> Floats:
        return self.fence.pushed_in(eyes, self._times[frames], _COMFORT) if self.fence else eyes

    def reined_in(self, starts: Floats, ends: Floats, step: int) -> Floats:
        """The ends of moves that take `step` frames, brought within the limits on speed and height."""
        if not self.fence:
            return ends
        along, lengths = split(self.fence.levelled(ends, _HEADROOM) - starts)
        return starts + along * np.minimum(lengths, _CRUISING * step * self.fence.bounds.stride)[..., None]

    def _trespass(self, starts: Floats, ends: Floats, frames: Ints) -> Floats | float:
        if not self.fence:
            return 0.0
        times, excess = self._times[frames], self.fence.excess(ends).clip(0)
        volumes = _intruding((self.fence.depth(ends, times) + _COMFORT) / (_COMFORT - KEPT_FROM_VOLUMES))
        return volumes + TOUCHING * (self.fence.crossed(starts, ends, times) + (excess > _OVERSHOOT) * (1 + excess))


def _intruding(intrusion: Floats) -> Floats:
    """It is uncomfortable from 0 on, and forbidden beyond 1."""
    intrusion = np.maximum(intrusion, 0)
    return _NEAR * intrusion**2 + TOUCHING * (intrusion > 1) * intrusion
