"""The look-ahead network's training environment, with one step to a decision."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...camerai_addon.geometry.arrays import Bools, Floats, Ints, resample
from ...camerai_addon.geometry.rays.caster import RayCaster
from ...camerai_addon.goals.chase.look_ahead import (
    ACTIONS,
    AHEAD,
    DECISION,
    FIRST,
    INPUTS,
    Forecast,
    Motion,
    act,
    decision_frames,
    fan_distances,
    forecast_of,
    observe,
    start,
)
from ...camerai_addon.goals.chase.ring import ring_of
from ...camerai_addon.scene.excerpt import Stretch
from ..vector_env import ManyChases
from .reward import reward, sightings
from .shots import FPS, Practice

_SHUT_OUT = 10  # decisions without any sight of the target, after which a camera starts afresh
_SHORTEST = 30  # decisions that are left of a shot where a camera starts
_FRAMES = round(DECISION * FPS)  # in a decision


class LookAheadEnv(ManyChases):
    """Each camera flies one shot from some moment to its end, and then another. The shots are equally long."""

    def __init__(self, rays: RayCaster, shots: Iterable[Practice], agents: int) -> None:
        super().__init__(agents, INPUTS, ACTIONS)
        forecasts = []
        points = []
        for shot in shots:
            forecasts.append(forecast_of(rays, shot.stretch, ring_of(*shot)))
            points.append(_points_to_see(shot.stretch))
        self.rays = rays
        self.forecast = Forecast(*map(np.concatenate, zip(*forecasts, strict=True)))
        self._points = np.concatenate(points)
        self._shots = len(forecasts)
        self._rows = len(forecasts[0].times)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.motion = start(self.rays, self.forecast, np.sort(self._first_rows(self.num_envs)))
        self._unseen = np.zeros(self.num_envs, int)
        return observe(self.rays, self.forecast, self.motion), {}

    def step(self, actions: Floats) -> tuple[Floats, Floats, Bools, Bools, dict[str, Any]]:
        before = self.motion
        after = self.motion = act(self.rays, self.forecast, before, actions)
        observations = observe(self.rays, self.forecast, after)
        seen = sightings(self.rays, self._points[after.rows], before, after)
        rewards, whole = reward(self.forecast, before, after, seen, fan_distances(observations).min(axis=1))
        info: dict[str, Any] = {"fully_in_sight": whole}

        self._unseen = np.where(seen[:, -1].any(axis=-1), 0, self._unseen + 1)
        over = (self._unseen >= _SHUT_OUT) | (after.rows % self._rows == self._rows - AHEAD - 1)
        if over.any():
            info["final_obs"] = observations.copy()
            fresh = start(self.rays, self.forecast, self._first_rows(over.sum()))
            observations[over] = observe(self.rays, self.forecast, fresh)
            self._put(over, fresh)
        return observations, rewards, np.zeros(self.num_envs, bool), over, info

    def _first_rows(self, count: int) -> Ints:
        shots = self.np_random.integers(self._shots, size=count)
        return shots * self._rows + self.np_random.integers(FIRST, self._rows - AHEAD - _SHORTEST, count)

    def _put(self, chosen: Bools, fresh: Motion) -> None:
        self._unseen[chosen] = 0
        for column, values in zip(self.motion, fresh, strict=True):
            column[chosen] = values


def _points_to_see(stretch: Stretch) -> Floats:
    """The target's corners and centre (m, frames, 9, 3), at the frames that lead up to each row of its forecast."""
    target = stretch.target
    points = np.concatenate([target.corners, target.centres[:, None]], axis=1)
    frames = decision_frames(stretch)[:, None] + np.arange(1 - _FRAMES, 1)
    return resample(points, stretch.frames, frames).astype(np.float32)
