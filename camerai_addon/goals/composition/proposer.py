"""A composed shot, as the planner sees it."""

from dataclasses import dataclass

import numpy as np

from ...geometry.pose import aim_along
from ...geometry.rays.caster import Casters
from ...geometry.track import Track
from ...scene.excerpt import Stretch
from ...shot.intent import Intent
from ...support.progress import Work
from ..chase.lerp import LAG, trail
from ..goal import Goal
from . import tracking
from .goal import profile_goal
from .objective import Objective
from .solver import Solver


@dataclass(frozen=True)
class Composition:
    """Proposes the places that the solver finds for the shot's profiles."""

    objective: Objective
    intent: Intent
    casters: Casters

    def solver(self) -> Solver:
        rng = np.random.default_rng(self.intent.seed)
        return Solver(self.objective, self.casters.bulk, self.casters.exact, rng, self.intent.is_rough)

    def propose(self, stretch: Stretch) -> Work[Track]:
        if self.intent.is_rough and self.intent.is_mounted:  # the search for the mount looks all round anyway
            return self._ideal(stretch)
        return tracking.propose(self.solver(), stretch, is_sketch=self.intent.refine)

    def smoothed(self, stretch: Stretch, proposal: Track) -> Track:
        """The camera is carried along with the target, since a lag would spoil the framing."""
        return trail(self.casters.exact, proposal, stretch.times, LAG * self.intent.smoothing, stretch.course)

    def goal(self, stretch: Stretch, proposal: Track) -> Goal:
        return profile_goal(self.solver(), stretch, proposal.eyes, self.intent.smoothing)

    def _ideal(self, stretch: Stretch) -> Work[Track]:
        eyes = self.objective.ideal[stretch.frames]
        yield 1.0
        return Track(eyes, aim_along(self.objective.pivots[stretch.frames] - eyes))
