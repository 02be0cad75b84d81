"""The cost of coming near a surface, or of passing through one."""

import numpy as np

from ..geometry.arrays import Floats, Ints, split
from ..geometry.rays import RayCaster
from ..geometry.tree import MISS

CLEARANCE = 0.16  # metres always kept from surfaces, which is more than the near plane reaches
_COMFORT = 0.35  # metres kept where that comes cheap

# Costs are for a second, on the scale of `Calm`.
_NEAR = 40.0
TOUCHING = 40_000.0
_CROSSING = 400_000.0
_GRAZING = 4000.0

_TUBE_RADIUS = 0.19  # metres
_TUBE = _TUBE_RADIUS * np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])  # beside and above the line of travel
_TUBE_COSTS = np.array([_CROSSING, *[_GRAZING] * 4])


class Safety:
    """`bulk` casts the rays, and `exact` gives the clearances. A move is from `starts` to `ends`, both (..., 3)."""

    def __init__(self, times: Floats, bulk: RayCaster, exact: RayCaster) -> None:
        self._times, self._bulk, self._exact = times, bulk, exact

    def crossing(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        return _CROSSING * self._bulk.blocked(starts, ends, self._times[frames])

    def nearness(self, eyes: Floats, frames: Ints) -> Floats:
        gaps = self._exact.clearance(eyes, _COMFORT, self._times[frames]).distance
        intrusion = (_COMFORT - gaps) / (_COMFORT - CLEARANCE)
        return _NEAR * intrusion**2 + TOUCHING * (intrusion > 1) * intrusion

    def squeezing(self, starts: Floats, ends: Floats, frames: Ints) -> Floats:
        """A quick stand-in for both on a long move: a tube of rays round it, which can miss a thin thing."""
        along, lengths = split(ends - starts)
        beside = split(along[..., [1, 0, 2]] * [1, -1, 0] + [1e-6, 0, 0])[0]
        above = beside[..., [1, 2, 0]] * along[..., [2, 0, 1]] - beside[..., [2, 0, 1]] * along[..., [1, 2, 0]]
        origins = starts[..., None, :] + _TUBE @ np.stack([beside, above], axis=-2)
        hits = self._bulk.cast(origins, along[..., None, :], lengths[..., None], self._times[frames][..., None])
        return (hits.face != MISS) @ _TUBE_COSTS
