"""Stable-Baselines3's PPO, set up for the chase environment."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from .network import ChasePolicy
from .vector_env import ManyChases

AGENTS = 1024
DECISIONS_PER_ROLLOUT = 32
FROM_SCRATCH = 1e-3  # the first learning rate of a new network
FROM_A_MODEL = 5e-4  # and of one that has been trained before
_REWARD_SCALE = 0.2  # keeps returns near 1, where the critic starts out


class Adapter(VecEnv):
    """A Gymnasium vector environment behind Stable-Baselines3's own vector interface."""

    def __init__(self, env: ManyChases) -> None:
        self.env = env
        self._means: list[tuple[float, float]] = []
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def pop_means(self) -> list[float]:
        """The mean reward and share fully in sight since this was last asked."""
        means = self._means
        self._means = []
        return np.mean(means, axis=0).round(5).tolist()

    def reset(self) -> np.ndarray:
        return self.env.reset(seed=self._seeds[0])[0]

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        observations, rewards, _, truncated, info = self.env.step(self._actions)
        self._means.append((rewards.mean(), info["fully_in_sight"].mean()))
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        for agent in np.flatnonzero(truncated):
            infos[agent] = {"terminal_observation": info["final_obs"][agent], "TimeLimit.truncated": True}
        return observations, _REWARD_SCALE * rewards, truncated, infos

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: int | Iterable[int] | None = None, **kwargs: Any
    ) -> list[Any]:
        return [getattr(self.env, method_name)(*args, **kwargs)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def paper_ppo(env: Adapter, seed: int, normalise: bool, learning_rate: float = FROM_SCRATCH) -> PPO:
    return PPO(
        ChasePolicy,
        env,
        n_steps=DECISIONS_PER_ROLLOUT,
        batch_size=2048,
        n_epochs=3,
        gamma=0.97,
        gae_lambda=0.9,
        learning_rate=LinearSchedule(learning_rate, 1e-5, 1.0),
        ent_coef=0.005,
        policy_kwargs={"log_std_init": -1.0, "normalise": normalise},
        seed=seed,
        device="cpu",
    )


def look_ahead_ppo(env: Adapter, seed: int) -> PPO:
    """Its network has been taught or trained already, so it explores less and learns more gently."""
    return PPO(
        "MlpPolicy",
        env,
        n_steps=DECISIONS_PER_ROLLOUT,
        batch_size=2048,
        n_epochs=2,
        gamma=0.93,
        gae_lambda=0.85,
        learning_rate=LinearSchedule(4e-4, 1e-5, 1.0),
        policy_kwargs={
            "log_std_init": -1.9,
            "net_arch": {"pi": [256, 128], "vf": [128, 128]},
            "activation_fn": nn.SiLU,
        },
        seed=seed,
        device="cpu",
    )
