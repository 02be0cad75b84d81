"""A chase, as the planner sees it."""

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.pose import aim_along, around
from ...geometry.rays.boom import drawn_in
from ...geometry.rays.caster import Casters
from ...geometry.track import Track
from ...scene.excerpt import Stretch
from ...shot.intent import Intent
from ...support.progress import Work
from ..goal import Goal
from .agent import BODY_RADIUS
from .goal import chase_goal
from .lerp import LAG, lerp_on_time, slerp_on_time, trail
from .look_ahead import flight as look_ahead
from .paper import flight as paper
from .policy import Policy
from .ring import ceiling_of, policy_scale, ring_of


@dataclass(frozen=True)
class Chase:
    """Proposes the track that the policy flies or, where that is of no use, the plain ring."""

    policy: Policy
    intent: Intent
    casters: Casters

    def propose(self, stretch: Stretch) -> Work[Track]:
        if not self._is_flown:
            return self._on_the_ring(stretch)
        if self.policy.looks_ahead:
            slowed = stretch.in_slow_motion()
            return look_ahead.fly(self.casters, self.policy, slowed, ring_of(slowed, self.intent))
        roofed = replace(stretch, ceiling=ceiling_of(stretch, self.intent))
        return paper.propose(self.casters.exact, self.policy, roofed, policy_scale(self.intent))

    def smoothed(self, stretch: Stretch, proposal: Track) -> Track:
        """The Lerp camera. It trails the paper's network, but a lag would undo the timing of one that looks ahead."""
        if self.policy.looks_ahead:
            return Track(self._lerped(stretch, proposal), slerp_on_time(proposal.aims, stretch.times, self._lag))
        return trail(self.casters.exact, proposal, stretch.times, self._lag, stretch.climb)

    def goal(self, stretch: Stretch, proposal: Track) -> Goal:
        eyes = self._lerped(stretch, proposal) if self._is_flown else proposal.eyes
        return chase_goal(stretch, eyes, self.intent, self._is_flown)

    def _lerped(self, stretch: Stretch, flight: Track) -> Floats:
        return lerp_on_time(self.casters.exact, flight.eyes, stretch.times, self._lag)

    @property
    def _lag(self) -> float:
        return LAG * self.intent.smoothing

    @property
    def _is_flown(self) -> bool:
        """No mount could follow a flight. The paper's network knows no side or bearing, so a route must find it."""
        intent = self.intent
        if intent.is_mounted:
            return False
        has_a_side = intent.bearing is not None or not np.isin(intent.side, ("behind", "any")).all()
        return self.policy.looks_ahead or not (has_a_side and intent.refine)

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
