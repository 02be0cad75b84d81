"""A chase, as the planner sees it."""

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.pose import aim_along, around
from ...geometry.rays.boom import drawn_in
from ...geometry.rays.caster import Casters
from ...geometry.track import Track
from ...scene.stretch import Stretch
from ...shot.intent import Intent
from ...support.progress import Work
from ..goal import Goal
from . import flight
from .agent import BODY_RADIUS, RING_HEIGHT
from .goal import chase_goal, ring_of
from .lerp import LAG, trail
from .policy import Policy
from .ring import policy_scale


@dataclass(frozen=True)
class Chase:
    """Proposes the track that the policy flies.

    No mount could follow that, and it keeps to no bearing, so for either it is the plain ring.
    """

    policy: Policy
    intent: Intent
    casters: Casters

    def propose(self, stretch: Stretch) -> Work[Track]:
        if self.intent.is_mounted or self.intent.bearing is not None:
            return self._on_the_ring(stretch)
        fly = flight.sketch if self.intent.refine else flight.propose
        return fly(
            self.casters.exact, self.policy, replace(stretch, ceiling=self._ceiling(stretch)), policy_scale(self.intent)
        )

    def smoothed(self, stretch: Stretch, proposal: Track) -> Track:
        return trail(self.casters.exact, proposal, stretch.times, LAG * self.intent.smoothing, stretch.climb)

    def goal(self, stretch: Stretch, proposal: Track) -> Goal:
        ring = ring_of(policy_scale(self.intent), self.intent.side)
        return chase_goal(stretch, proposal.eyes, ring, self._ceiling(stretch), self.intent)

    def _on_the_ring(self, stretch: Stretch) -> Work[Track]:
        """At the bearing or else behind the target, or before any wall that is nearer."""
        scaling = policy_scale(self.intent)
        count = len(self.intent.side)
        radii = np.resize(scaling.radius, count)[stretch.frames]
        heights = np.resize(scaling.height, count)[stretch.frames]
        bearings = stretch.target.heading + np.pi
        if self.intent.bearing is not None:
            bearings = np.full(len(bearings), self.intent.bearing)
        offsets = around(bearings, radii, heights)
        target = stretch.target
        eyes, _ = drawn_in(self.casters.bulk, target.centres, offsets, BODY_RADIUS, stretch.times, target.number[0])
        yield 1.0
        return Track(eyes, aim_along(-offsets))

    def _ceiling(self, stretch: Stretch) -> Floats:
        """The room's ceiling (n,), except where a Height above the usual one asks for a look over the walls."""
        return np.where(self.intent.height[stretch.frames] > RING_HEIGHT, np.inf, stretch.ceiling)
