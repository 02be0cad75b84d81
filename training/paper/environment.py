"""The training environment of the paper's network, with one step to a decision."""

from typing import Any

import numpy as np

from ...camerai_addon.geometry.arrays import Bools, Floats
from ...camerai_addon.geometry.pose import axes_of, in_camera
from ...camerai_addon.goals.chase.paper import ACTIONS, DECISION, FAN, INPUTS, STEP, STEPS_PER_DECISION, ring_distance
from ..vector_env import ManyChases
from ..world import World
from .game import Game
from .reward import reward

INTERVAL = 500 // STEPS_PER_DECISION  # decisions in a training interval
PAPER_LENS = 10.125  # millimetres: 90° from top to bottom

_LENSES = {PAPER_LENS: 0.55, 14.0: 0.1, 18.0: 0.1, 24.0: 0.17, 35.0: 0.04, 50.0: 0.04}  # millimetres: share
_SPEEDS = {0.0: 0.06, 0.7: 0.05, 1.4: 0.2, 2.5: 0.14, 3.5: 0.3, 5.0: 0.2, 7.0: 0.05}  # metres a second: share
_PACE_SECONDS = 5.0  # how long a bot keeps one speed, on average
_FORESIGHT = np.array([[0.2], [0.7], [1.5]])  # seconds

# After the policy's inputs come hints that only the critic reads: where the bot will be, the lens, the collision
# radius and the bot's speed. They make its estimates less noisy, and it is not part of the exported model.
HINTS = 3 * len(_FORESIGHT) + 3


class ChaseEnv(ManyChases):
    """Many chases at once. An episode is one of the paper's intervals; after it, a camera in trouble is put back."""

    def __init__(self, world: World, agents: int) -> None:
        super().__init__(agents, INPUTS + HINTS, ACTIONS)
        self.world = world

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        walks = np.arange(self.num_envs) * len(self.world.counts) // self.num_envs
        strides = self.np_random.random(self.num_envs) * self.world.counts[walks]
        self.game = Game(self.world, walks, strides, self._draw(_LENSES))
        self.game.speeds = self._draw(_SPEEDS)
        self._decisions = 0
        return self._observe(), {}

    def step(self, actions: Floats) -> tuple[Floats, Floats, Bools, Bools, dict[str, Any]]:
        game = self.game
        cameras, bots = game.advance(actions)
        changing = self.np_random.random(self.num_envs) < DECISION / _PACE_SECONDS
        game.speeds = np.where(changing, self._draw(_SPEEDS), game.speeds)
        observations = self._observe()
        framed, unblocked = game.corner_tests(cameras, bots)
        colliding = observations[:, FAN].min(axis=1) * game.scaling.scale < self.world.collision_radii[game.walks]
        rewards = reward(colliding, framed, unblocked, ring_distance(cameras.eyes, bots.centre, game.scaling))
        whole = (framed & unblocked).all(axis=-1)
        info: dict[str, Any] = {"fully_in_sight": whole.mean(axis=0)}

        self._decisions += 1
        over = np.full(self.num_envs, self._decisions % INTERVAL == 0)
        if over.any():
            info["final_obs"] = observations
            game.restart(colliding | ~whole[-1])
            observations = self._observe()
        return observations, rewards.mean(axis=0), np.zeros(self.num_envs, bool), over, info

    def _draw(self, shares: dict[float, float]) -> Floats:
        return self.np_random.choice(list(shares), self.num_envs, p=list(shares.values()))

    def _observe(self) -> Floats:
        game = self.game
        ahead = (game.target(_FORESIGHT / STEP).centre - game.target().centre).swapaxes(0, 1)
        pace = in_camera(axes_of(game.agents.aims), ahead) / _FORESIGHT / 4
        others = [np.log(game.millimetres / 16), self.world.collision_radii[game.walks], game.speeds / 4]
        return np.column_stack([game.observe(), pace.reshape(self.num_envs, -1), *others]).astype(np.float32)
