"""A first guess at the path on each mount, for a live preview. It has the search's costs, and none of its polish."""

from functools import cached_property

import numpy as np

from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..mounts.tripod import LockedOff
from ..recovery.loop import needs_a_route
from ..search.path import Path
from ..search.search import Effort, Search
from .choice import Choice
from .places import Stands
from .stand import rate_stands, standing

_WIDTH = 10  # cameras in the beam
_KNOT_SECONDS = 1.0
_LOOKS = 8  # frames at which places to stand are rated


class RoughChoice(Choice):
    def path_on(self, mount: str) -> Work[Path]:
        if mount == "auto":
            is_enough = self._may_stand and self._stands.at_best_stand < self._stands.attainable + WEIGHTS.moving
            mount = "tripod" if is_enough else "free"
        if mount == "free":
            return (yield from self._flown() if self.costs.goal.guidance.is_flown else self._routed())
        if mount in ("dolly", "crane"):
            sketch = yield from self._sketch(mount, hopeless=-np.inf)
            return Path.along(self.costs.on(sketch.mount), sketch.eyes(self.costs.frames))
        if len(self.given.frames):
            return (yield from self._standing(mount, insists=False))
        if mount == "locked":
            costs = self.costs.on(LockedOff(self.costs.mount.lens))
            return standing(costs, rate_stands(costs, self._rng, _LOOKS).values[0])
        return standing(self._on_tripod, self._stands.values[0])

    @cached_property
    def _stands(self) -> Stands:
        return rate_stands(self._on_tripod, self._rng, _LOOKS)

    def _flown(self) -> Work[Path]:
        """The flight or, in the open, the ideal track that a bake would swing it over to.

        As in a bake, a grave fault calls for a route.
        """
        guidance = self.costs.goal.guidance
        tracks = self.costs.safety.levelled(np.stack([guidance.proposal, guidance.ideal]))
        path = min((Path.along(self.costs, eyes) for eyes in tracks), key=Path.rank)
        if not needs_a_route(path):
            return path
        routed = yield from self._routed()
        return min(path, routed, key=Path.rank)

    def _routed(self) -> Work[Path]:
        costs = self.costs
        search = Search(Effort(_WIDTH, calming=0, clearing=0), self._rng)
        values = yield from search.route(costs, costs.goal.guidance.proposal, _KNOT_SECONDS)
        return Path(costs, costs.frames, values)
