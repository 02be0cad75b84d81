"""What the two networks' environments have in common."""

from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..camerai_addon.geometry.arrays import Floats


class ManyChases(VectorEnv[Floats, Floats, np.ndarray]):
    """A natively vectorised Gymnasium environment. Each step's info has the share that was `fully_in_sight`."""

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.SAME_STEP}  # type: ignore[misc]

    def __init__(self, agents: int, inputs: int, actions: int) -> None:
        self.num_envs = agents
        self.single_observation_space = Box(-np.inf, np.inf, (inputs,), np.float32)
        self.single_action_space = Box(-1, 1, (actions,), np.float32)
        self.observation_space = batch_space(self.single_observation_space, agents)
        self.action_space = batch_space(self.single_action_space, agents)
