"""A first guess at the path on each mount, for a live preview. It has the search's costs, and none of its polish."""

from functools import cached_property

import numpy as np

from ...goals.weights import WEIGHTS
from ...support.progress import Work
from ..mounts.tripod import LockedOff
from ..recovery.loop import needs_a_route
from ..search.path import Path
from ..search.route import Router
from .choice import Choice
from .places import Lookout
from .stand import look_out, standing

_WIDTH = 10  # cameras in the beam
_KNOT_SECONDS = 1.0
_LOOKS = 8  # frames at which places to stand are rated


class RoughChoice(Choice):
    def path_on(self, mount: str) -> Work[Path]:
        if mount == "auto":
            is_enough = self._may_stand and self._seen.at_best_stand < self._seen.attainable + WEIGHTS.moving
            mount = "tripod" if is_enough else "free"
        if mount == "free":
            return (yield from self._flown() if self.costs.goal.guidance.is_flown else self._routed())
        if mount in ("dolly", "crane"):
            sketch = yield from self._sketch(mount, self._seen, hopeless=-np.inf)
            frames = self.costs.frames
            return Path(self.costs.on(sketch.mount), frames, sketch.mount.following(sketch.eyes(frames), frames))
        if len(self.given.frames):
            return (yield from self._standing(mount, insists=False))
        if mount == "locked":
            costs = self.costs.on(LockedOff(self.costs.mount.lens))
            return standing(costs, look_out(costs, self._rng, _LOOKS).best_first[0])
        return standing(self._on_tripod, self._seen.best_first[0])

    @cached_property
    def _seen(self) -> Lookout:
        return look_out(self._on_tripod, self._rng, _LOOKS)

    def _flown(self) -> Work[Path]:
        """The flight or, in the open, the ideal track that a bake would swing it over to.

        As in a bake, a grave fault calls for a route.
        """
        guidance = self.costs.goal.guidance
        path = min(self._path_along(guidance.proposal), self._path_along(guidance.ideal), key=Path.rank)
        if not needs_a_route(path):
            return path
        routed = yield from self._routed()
        return min(path, routed, key=Path.rank)

    def _routed(self) -> Work[Path]:
        costs = self.costs
        guidance = costs.goal.guidance
        count = len(costs.frames)
        guides = costs.safety.in_bounds(np.stack([guidance.proposal, guidance.ideal]), costs.frames)
        router = Router(costs, _WIDTH, self._rng, guides)
        knots = costs.fixed.knots(0, count, _KNOT_SECONDS * costs.fps)
        route = yield from router.route(router.opening(0), knots)
        return Path(costs, costs.frames, costs.through(route, knots, count))
