"""Predicts the next segment's behaviour from the earlier ones: forward selection, then a search over topologies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import comb

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ..geometry.arrays import Floats, Ints
from ..support.progress import Work, part
from .history import owners_of
from .networks import Layer, outputs
from .selection import STARTS, Trials, select_features, select_topology

FEWEST_TAKES = 4
FEWEST_ROWS = 24
_UNSEEN = 0.3  # the share of takes that neither training nor selection sees
_FOLDS = 3
_FITTED = 5000  # rows at most
_SEARCHED = 400  # rows at most, in the search over topologies
_SIGNIFICANCE = 0.1  # the highest p-value at which a predictor beats the majority guess


@dataclass(frozen=True)
class Predictor:
    """A network that picks a cluster from raw inputs. Without features it names the commonest; `verdict` says why."""

    verdict: str
    accuracy: float | None = None
    majority: float | None = None
    features: Sequence[str] = ()
    layers: Sequence[Layer] = field(default=(), repr=False)

    def to_onnx(self, classes: int) -> bytes:
        layers = self.layers or [(np.zeros((0, classes)), np.eye(classes)[0])]
        nodes = []
        constants = []
        last = "inputs"
        for depth, layer in enumerate(layers):
            names = [f"weights_{depth}", f"biases_{depth}"]
            constants += [
                numpy_helper.from_array(one.astype("f4"), name) for one, name in zip(layer, names, strict=True)
            ]
            nodes.append(helper.make_node("Gemm", [last, *names], [f"sums_{depth}"]))
            last = "scores" if depth == len(layers) - 1 else f"neurons_{depth}"
            nodes.append(helper.make_node("Sigmoid", [f"sums_{depth}"], [last]))
        inputs = helper.make_tensor_value_info("inputs", TensorProto.FLOAT, ["segments", len(layers[0][0])])
        scores = helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["segments", classes])
        graph = helper.make_graph(nodes, "predictor", [inputs], [scores], constants)
        model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
        return model.SerializeToString()


def fit(features: Sequence[str], inputs: Floats, labels: Ints, takes: Ints, classes: int, seed: int) -> Work[Predictor]:
    """Fits a predictor to the segments that have a history. Cluster 0 is the commonest."""
    rng = np.random.default_rng(seed)
    numbers = np.unique(takes, return_inverse=True)[1]
    if len(np.unique(takes)) < FEWEST_TAKES or len(labels) < FEWEST_ROWS:
        return Predictor(f"a predictor needs {FEWEST_ROWS} segments that follow another, from {FEWEST_TAKES} takes")
    places = rng.permutation(numbers.max() + 1)[numbers]
    is_unseen = places < max(round(_UNSEEN * (places.max() + 1)), 1)
    majority = float(np.mean(labels[is_unseen] == 0))
    seen = rng.permutation(np.flatnonzero(~is_unseen))[:_FITTED]
    mean = inputs[seen].mean(axis=0)
    spread = inputs[seen].std(axis=0)
    owners = np.array(owners_of(features))
    scale = np.where(spread > 0, spread, np.inf)
    trials = Trials((inputs[seen] - mean) / scale, labels[seen], places[seen] % _FOLDS, classes, seed)

    chosen = yield from part(select_features(trials, owners, list(dict.fromkeys(owners[spread > 0]))), 0, 0.2)
    if not chosen:
        return Predictor("no event or count predicts better than the majority guess", majority, majority)
    used = np.isin(owners, chosen)
    hidden = yield from part(select_topology(trials.narrowed(used, _SEARCHED)), 0.2, 1)
    (weights, biases), *later = min(trials.run([(used, hidden)], STARTS)[0], key=lambda one: one.loss).layers
    layers = [(weights / scale[used, None], biases - (mean / scale)[used] @ weights), *later]

    guesses = outputs(layers, inputs[is_unseen][:, used]).argmax(axis=1)
    is_right = guesses == labels[is_unseen]
    was_right = labels[is_unseen] == 0
    accuracy = float(is_right.mean())
    chosen = [name for name in features if name in chosen]
    if _p_value(int((is_right & ~was_right).sum()), int((was_right & ~is_right).sum())) > _SIGNIFICANCE:
        tried = f"{', '.join(chosen)} got {accuracy:.0%} right on unseen takes"
        return Predictor(f"{tried}, which does not clearly beat the majority guess", majority, majority)
    return Predictor(f"predicted from {', '.join(chosen)}", accuracy, majority, chosen, layers)


def _p_value(wins: int, losses: int) -> float:
    """McNemar's exact test, one-sided."""
    return sum(comb(wins + losses, count) for count in range(losses + 1)) / 2 ** (wins + losses)
