"""The paper's network as a Stable-Baselines3 policy. A checkpoint names this module and that class."""

from typing import Any

import torch
from gymnasium.spaces import Box
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import nn

from ..camerai_addon.goals.chase.paper import AIM, FAN, FAN_REACH, HEADING, INPUTS, POSITION
from .paper.environment import HINTS

HIDDEN = 128
_POSITION_LIMIT = 12.0  # metres: a target farther off looks the same as one this far


class Scaling(nn.Module):
    """Brings each input to about -1..1: clip, take the root of the ray lengths, then scale and shift.

    The root spends the range on near surfaces, where a hand's breadth matters.
    """

    low: torch.Tensor
    high: torch.Tensor
    rooted: torch.Tensor
    gain: torch.Tensor
    bias: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        high = torch.full((INPUTS,), 360.0)
        gain = torch.ones(INPUTS)
        bias = torch.full((INPUTS,), -1.0)
        rooted = torch.zeros(INPUTS, dtype=torch.bool)
        gain[AIM] = torch.tensor([1 / 1800, 1 / 30])
        bias[AIM] = torch.tensor([0, 0.7])
        rooted[FAN] = True
        gain[FAN] = 3 / FAN_REACH**0.5
        bias[FAN] = -1.8
        high[POSITION] = _POSITION_LIMIT
        gain[POSITION] = 1.0
        bias[POSITION] = torch.tensor([0, 0, -3.5])
        gain[HEADING] = 1 / 60
        bias[HEADING] = 0
        for name, values in {"low": -high, "high": high, "rooted": rooted, "gain": gain, "bias": bias}.items():
            self.register_buffer(name, values)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs.clamp(self.low, self.high)
        return torch.where(self.rooted, inputs.abs().sqrt(), inputs) * self.gain + self.bias


def _hidden_layers(inputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, HIDDEN), nn.SiLU())


class _ActorAndCritic(nn.Module):
    latent_dim_pi = latent_dim_vf = HIDDEN

    def __init__(self, normalise: bool) -> None:
        super().__init__()
        self.scaling = Scaling() if normalise else nn.Identity()
        self.actor = _hidden_layers(INPUTS)
        self.critic = _hidden_layers(INPUTS + HINTS)

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        inputs = self.scaling(features[:, :INPUTS])
        return self.actor(inputs), self.critic(torch.cat([inputs, features[:, INPUTS:]], dim=1))

    def forward_actor(self, features: torch.Tensor) -> torch.Tensor:
        return self(features)[0]

    def forward_critic(self, features: torch.Tensor) -> torch.Tensor:
        return self(features)[1]


class ChasePolicy(ActorCriticPolicy):
    """The actor reads the 48 inputs alone. The critic also reads the environment's hints."""

    mlp_extractor: Any

    def __init__(self, observation_space: Box, *args: Any, normalise: bool = True, **kwargs: Any) -> None:
        self._normalise = normalise
        super().__init__(observation_space, *args, **kwargs)

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = _ActorAndCritic(self._normalise)
