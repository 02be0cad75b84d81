"""The paper's network as a Stable-Baselines3 policy, and its export to ONNX."""

from typing import Any

import numpy as np
import onnx
import torch
from gymnasium.spaces import Box
from onnx import TensorProto, helper, numpy_helper
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import nn

from ..camerai_addon.goals.chase.agent import ACTIONS
from ..camerai_addon.goals.chase.observation import AIM, FAN, FAN_REACH, HEADING, INPUTS, POSITION
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.network import MODEL_FORMAT, MODEL_FORMAT_KEY
from .environment import HINTS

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


def take_weights(policy: Any, model: onnx.ModelProto) -> None:
    """Gives a new policy the actor of a model from `to_onnx`. The critic is not in a model, and is learned afresh."""
    constants = {one.name: numpy_helper.to_array(one) for one in model.graph.initializer}
    saved = [[constants[name] for name in node.input[1:]] for node in model.graph.node if node.op_type == "Gemm"]
    layers = [*policy.mlp_extractor.actor[::2], policy.action_net]
    has_same_shapes = [weight.shape for weight, _ in saved] == [layer.weight.shape for layer in layers]
    if not has_same_shapes or ("gain" in constants) != isinstance(policy.mlp_extractor.scaling, Scaling):
        raise CameraiError("the model to start from has other layers, or another --no-normalise, than this run")
    for layer, (weight, bias) in zip(layers, saved, strict=True):
        layer.load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})


def to_onnx(policy: Any, about: dict[str, str]) -> onnx.ModelProto:
    """The actor's mean action, with the scaling of its inputs and the clipping of its outputs inside the graph."""
    constants = {"least": np.array(-1, np.float32), "most": np.array(1, np.float32)}
    nodes: list[onnx.NodeProto] = []

    def apply(operation: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operation, inputs, [f"{operation.lower()}_{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def linear(values: str, layer: nn.Linear) -> str:
        weight = f"weight_{len(nodes)}"
        bias = f"bias_{len(nodes)}"
        constants.update({weight: layer.weight.detach().numpy(), bias: layer.bias.detach().numpy()})
        return apply("Gemm", values, weight, bias, transB=1)

    values = "observation"
    scaling = policy.mlp_extractor.scaling
    if isinstance(scaling, Scaling):
        constants.update({name: buffer.numpy() for name, buffer in scaling.named_buffers()})
        values = apply("Min", apply("Max", values, "low"), "high")
        values = apply("Where", "rooted", apply("Sqrt", apply("Abs", values)), values)
        values = apply("Add", apply("Mul", values, "gain"), "bias")
    for layer in policy.mlp_extractor.actor[::2]:
        values = linear(values, layer)
        values = apply("Mul", values, apply("Sigmoid", values))
    nodes.append(helper.make_node("Clip", [linear(values, policy.action_net), "least", "most"], ["action"]))

    graph = helper.make_graph(
        nodes,
        "chase",
        [helper.make_tensor_value_info("observation", TensorProto.FLOAT, ["agents", INPUTS])],
        [helper.make_tensor_value_info("action", TensorProto.FLOAT, ["agents", ACTIONS])],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)], producer_name="camerai")
    helper.set_model_props(model, {MODEL_FORMAT_KEY: str(MODEL_FORMAT), **about})
    return model
