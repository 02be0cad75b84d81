"""Many cameras, each following a bot of its own, advanced one decision at a time."""

import numpy as np

from ...camerai_addon.geometry.arrays import Bools, Floats, Ints
from ...camerai_addon.geometry.lens import Lens
from ...camerai_addon.geometry.pose import axes_of, in_camera
from ...camerai_addon.goals.chase.agent import Agents, PolicyScale, Target, start
from ...camerai_addon.goals.chase.paper import STEPS_PER_DECISION, act, observe
from ...camerai_addon.picture.visibility import in_sight
from ..bot import SPEED
from ..world import World

_STEP_SHARES = np.arange(1, STEPS_PER_DECISION + 1)[:, None] / STEPS_PER_DECISION


class Game:
    """Cameras and bots. Agent i follows the bot `strides[i]` along walk `walks[i]`, with a lens of `millimetres[i]`."""

    def __init__(self, world: World, walks: Ints, strides: Floats, millimetres: Floats) -> None:
        self.world = world
        self.walks = walks
        self.strides = strides
        self.millimetres = millimetres
        self.speeds = np.full(len(walks), SPEED)
        self.scaling = PolicyScale.of(Lens.widescreen(millimetres))
        self.agents = start(world.rays, self.target(), self.scaling)

    def target(self, steps_ahead: Floats | float = 0.0) -> Target:
        return self.world.target(self.walks, self.strides + steps_ahead * self.speeds / SPEED)

    def observe(self) -> Floats:
        return observe(self.world.rays, self.agents, self.target(), self.scaling)

    def advance(self, actions: Floats) -> tuple[Agents, Target]:
        """Carries out one decision. Returns the cameras and bots at each of its time steps, (4, n, ...)."""
        before = self.agents
        self.agents = act(self.world.rays, self.agents, actions, self.scaling)
        shares = _STEP_SHARES[..., None]
        cameras = Agents(*(old + (new - old) * shares for old, new in zip(before, self.agents, strict=True)))
        bots = self.target(_STEP_SHARES * STEPS_PER_DECISION)
        self.strides = self.strides + STEPS_PER_DECISION * self.speeds / SPEED
        return cameras, bots

    def restart(self, chosen: Bools) -> None:
        """Puts the chosen cameras back behind their bots."""
        target = Target(*(values[chosen] for values in self.target()))
        fresh = start(self.world.rays, target, PolicyScale.of(Lens.widescreen(self.millimetres[chosen])))
        self.agents.eyes[chosen], self.agents.aims[chosen] = fresh

    def corner_tests(self, cameras: Agents, bots: Target) -> tuple[Bools, Bools]:
        """Which corners (..., n, 8) are in the picture, and which are unblocked."""
        framed = self.scaling.lens.frames(in_camera(axes_of(cameras.aims), bots.corners - cameras.eyes[..., None, :]))
        return framed, in_sight(self.world.rays, cameras.eyes, bots.corners)
