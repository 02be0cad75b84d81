"""Either network's actor as an ONNX model, and back."""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from ..camerai_addon.goals.chase.policy import LOOK_AHEAD_FORMAT, PAPER_FORMAT
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.network import MODEL_FORMAT_KEY
from .network import ChasePolicy, Scaling


def take_weights(policy: Any, model: onnx.ModelProto) -> None:
    """Gives a new policy the actor of a model from `to_onnx`. The critic is not in a model, and is learned afresh."""
    constants = {one.name: numpy_helper.to_array(one) for one in model.graph.initializer}
    saved = [[constants[name] for name in node.input[1:]] for node in model.graph.node if node.op_type == "Gemm"]
    layers = _layers_of(policy)
    has_same_shapes = [weight.shape for weight, _ in saved] == [layer.weight.shape for layer in layers]
    if not has_same_shapes or ("gain" in constants) != bool(_scaling_of(policy)):
        raise CameraiError("the model to start from has other layers, or another --no-normalise, than this run")
    for layer, (weight, bias) in zip(layers, saved, strict=True):
        layer.load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})


def to_onnx(policy: Any, about: dict[str, str]) -> onnx.ModelProto:
    """The actor's mean action, with any scaling of its inputs and the clipping of its outputs inside the graph."""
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
    if scaling := _scaling_of(policy):
        constants.update({name: buffer.numpy() for name, buffer in scaling.named_buffers()})
        values = apply("Min", apply("Max", values, "low"), "high")
        values = apply("Where", "rooted", apply("Sqrt", apply("Abs", values)), values)
        values = apply("Add", apply("Mul", values, "gain"), "bias")
    *hidden, last = _layers_of(policy)
    for layer in hidden:
        values = linear(values, layer)
        values = apply("Mul", values, apply("Sigmoid", values))
    nodes.append(helper.make_node("Clip", [linear(values, last), "least", "most"], ["action"]))

    graph = helper.make_graph(
        nodes,
        "chase",
        [helper.make_tensor_value_info("observation", TensorProto.FLOAT, ["agents", hidden[0].in_features])],
        [helper.make_tensor_value_info("action", TensorProto.FLOAT, ["agents", last.out_features])],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)], producer_name="camerai")
    version = PAPER_FORMAT if isinstance(policy, ChasePolicy) else LOOK_AHEAD_FORMAT
    helper.set_model_props(model, {MODEL_FORMAT_KEY: version, **about})
    return model


def _layers_of(policy: Any) -> list[nn.Linear]:
    """The actor's layers. A SiLU follows each but the last."""
    hidden = policy.mlp_extractor.actor if isinstance(policy, ChasePolicy) else policy.mlp_extractor.policy_net
    return [*hidden[::2], policy.action_net]


def _scaling_of(policy: Any) -> Scaling | None:
    return next((module for module in policy.modules() if isinstance(module, Scaling)), None)
