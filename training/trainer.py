"""Carries a training run through, from its start or from its last checkpoint."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from tqdm import tqdm

from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.files import replacing
from .curriculum import LOOK_AHEAD_MIX, PAPER_MIX, WALK_METRES, lessons
from .export import take_weights, to_onnx
from .levels.level import Level
from .look_ahead.environment import LookAheadEnv
from .look_ahead.shots import Practice, random_practice
from .look_ahead.teaching import teach
from .paper.environment import ChaseEnv
from .ppo import AGENTS, FROM_A_MODEL, FROM_SCRATCH, Adapter, look_ahead_ppo, paper_ppo
from .run import CHECKPOINT, MODEL, Point, Run
from .world import World, build_world

_ROLLOUTS_PER_CHECKPOINT = 30
_SHOTS_ON_A_WALK = 6
_DECISIONS_PER_TAUGHT_SHOT = 200_000  # so that teaching takes a small share of any run's time


def train(run: Run, levels: Sequence[str | Level], folder: Path, model: Path | None = None) -> None:
    """Trains until `run.steps`, and keeps the folder up to date.

    A run with a curve goes on from its checkpoint. A new one starts from the `model`, if there is one.
    """
    torch.set_num_threads(1)  # more threads gain little on a network this small, and would change the result
    rng = np.random.default_rng(run.seed)
    walked = lessons(levels, LOOK_AHEAD_MIX if run.looks_ahead else PAPER_MIX, rng)
    world = build_world(tqdm(walked, "Laying out", unit=" levels", disable=None), WALK_METRES, rng)
    if run.looks_ahead:
        shots = [random_practice(world, walk, rng) for walk in np.arange(len(world.counts)).repeat(_SHOTS_ON_A_WALK)]
        env = Adapter(LookAheadEnv(world.rays, tqdm(shots, "Looking ahead", unit=" shots", disable=None), AGENTS))
    else:
        env = Adapter(ChaseEnv(world, AGENTS))

    if run.curve:
        ppo = _resumed(folder, env, run)
    elif model:
        ppo = _new(env, run, FROM_A_MODEL)
        take_weights(ppo.policy, onnx.load(model))
    else:
        ppo = _new(env, run, FROM_SCRATCH)
        if run.looks_ahead:
            _teach(ppo, world, shots, run.steps, rng)
    with tqdm(desc="Training", total=run.steps, initial=ppo.num_timesteps, unit=" decisions", unit_scale=True) as bar:
        recorder = _Recorder(run, folder, env, bar)
        ppo.learn(run.steps - ppo.num_timesteps, recorder, reset_num_timesteps=False)


def _new(env: Adapter, run: Run, learning_rate: float) -> PPO:
    if run.looks_ahead:
        return look_ahead_ppo(env, run.seed)
    return paper_ppo(env, run.seed, run.normalise, learning_rate)


def _teach(ppo: PPO, world: World, shots: Sequence[Practice], steps: int, rng: np.random.Generator) -> None:
    count = steps // _DECISIONS_PER_TAUGHT_SHOT + 1
    chosen = [shots[index] for index in rng.permutation(len(shots))[:count]]
    teach(ppo.policy, world.rays, tqdm(chosen, "Teaching", unit=" shots", disable=None), rng)


def _resumed(folder: Path, env: Adapter, run: Run) -> PPO:
    try:
        ppo = PPO.load(folder / CHECKPOINT, env, device="cpu")
    except ValueError as error:
        raise CameraiError(f"{folder / CHECKPOINT} is damaged: {error}") from error
    ppo.set_random_seed(run.seed + len(run.curve))
    return ppo


class _Recorder(BaseCallback):
    """Adds to the curve after each rollout, and saves the run now and then, and at its end."""

    def __init__(self, run: Run, folder: Path, env: Adapter, bar: tqdm) -> None:
        super().__init__()
        self._run = run
        self._folder = folder
        self._env = env
        self._bar = bar
        self._began = time.monotonic() - (run.curve[-1].seconds if run.curve else 0)

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        reward, in_sight = self._env.pop_means()
        self._run.curve.append(Point(self.num_timesteps, round(time.monotonic() - self._began, 1), reward, in_sight))
        self._bar.set_postfix_str(f"reward {reward:.3f}, in sight {in_sight:.1%}", refresh=False)
        self._bar.update(min(self.num_timesteps, self._run.steps) - self._bar.n)

    def _on_rollout_start(self) -> None:
        if len(self._run.curve) % _ROLLOUTS_PER_CHECKPOINT == 1:
            self._save()

    def _on_training_end(self) -> None:
        self._save()

    def _save(self) -> None:
        with replacing(self._folder / CHECKPOINT) as path:
            self.model.save(path)
        self._run.save(self._folder)
        about = {"seed": self._run.seed, "steps": self.model.num_timesteps, "seconds": self._run.curve[-1].seconds}
        with replacing(self._folder / MODEL) as path:
            onnx.save(to_onnx(self.model.policy, {name: str(value) for name, value in about.items()}), path)
