"""Teaches a new network to fly as the search would, so that PPO starts from a camera that already follows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

from ...camerai_addon.geometry.arrays import Floats, batches, resample
from ...camerai_addon.geometry.bounds import Bounds, Fence
from ...camerai_addon.geometry.pose import around
from ...camerai_addon.geometry.rays.caster import Casters, RayCaster
from ...camerai_addon.geometry.rays.walls import slide
from ...camerai_addon.goals.chase.agent import BODY_RADIUS, RING_HEIGHT, RING_RADIUS
from ...camerai_addon.goals.chase.look_ahead import (
    AHEAD,
    DECISION,
    FIRST,
    TOP_ACCELERATION,
    Motion,
    decision_frames,
    facing,
    forecast_of,
    observe,
)
from ...camerai_addon.goals.chase.proposer import chase_goal
from ...camerai_addon.goals.chase.ring import ring_of
from ...camerai_addon.goals.fixed_frames import FixedFrames
from ...camerai_addon.plan.costs import Costs
from ...camerai_addon.plan.mounts import FreeMount
from ...camerai_addon.plan.search.search import EFFORTS, Search
from ...camerai_addon.support.progress import finish
from .shots import Practice

_COPIES = 4  # of each moment of the search's path
# How far each copy is put astray, as the deviation of its place, velocity and acceleration.
_ASTRAY = np.array([0.3, 0.5, 2.0])[:, None, None] * [1, 1, 0.5]
_SPRING = 2.0  # m/s² back towards the path, for each metre from it
_DAMPING = 2.2  # m/s² for each metre a second
_EPOCHS = 6
_BATCH = 512
_LEARNING_RATE = 1e-3


def teach(policy: Any, rays: RayCaster, shots: Iterable[Practice], rng: np.random.Generator) -> None:
    """Fits the actor of a Stable-Baselines3 policy to what the search does in some shots."""
    examples = [_examples(rays, shot, rng) for shot in shots]
    inputs, actions = (torch.tensor(np.concatenate(part), dtype=torch.float32) for part in zip(*examples, strict=True))
    actor = torch.nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)
    optimiser = torch.optim.Adam(actor.parameters(), _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _EPOCHS)
    for _ in range(_EPOCHS):
        order = rng.permutation(len(inputs))
        for some in batches(len(order), _BATCH):
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(actor(inputs[order[some]]), actions[order[some]]).backward()
            optimiser.step()
        schedule.step()


def _searched(rays: RayCaster, shot: Practice, rng: np.random.Generator) -> Floats:
    """The search's eyes (m, 3) at each row of the shot's forecast."""
    stretch, intent = shot
    behind = stretch.target.centres - around(stretch.target.heading, RING_RADIUS, -RING_HEIGHT)
    goal = chase_goal(stretch, behind, intent)
    free = FixedFrames(np.full((len(stretch.frames), 6), np.nan), stretch.fps)
    costs = Costs.of(goal, FreeMount(stretch.lens), free, Casters(rays, rays), Fence(Bounds(), rays), intent.smoothing)
    path = finish(Search(EFFORTS["final"], rng).first_path(costs))
    return resample(path.eyes, path.frames, decision_frames(stretch))


def _examples(rays: RayCaster, shot: Practice, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Observations from near the search's path, and the actions that go along it and lead back to it."""
    forecast = forecast_of(rays, shot.stretch, ring_of(*shot))
    eyes = _searched(rays, shot, rng)
    velocities = np.diff(eyes, axis=0, prepend=eyes[:1]) / DECISION
    accelerations = np.diff(velocities, axis=0, prepend=velocities[:1]) / DECISION
    rows = np.arange(FIRST + 2, len(eyes) - AHEAD - 1).repeat(_COPIES)
    aside, faster, harder = _ASTRAY * rng.normal(size=(3, len(rows), 3))
    places = slide(rays, eyes[rows], eyes[rows] + aside, BODY_RADIUS)
    motion = Motion(rows, places, velocities[rows] + faster, accelerations[rows] + harder)
    wanted = accelerations[rows + 1] + _SPRING * (eyes[rows] - places) - _DAMPING * faster
    actions = (wanted[:, None] @ facing(forecast, motion))[:, 0] / TOP_ACCELERATION
    return observe(rays, forecast, motion), actions.clip(-1, 1)
