"""Predicts the next segment's behaviour from the earlier ones.

Many small sigmoid networks are trained by Rprop as one batch. Cross-validation picks the features, and then the
topology.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from scipy.special import expit
from scipy.stats import binom
from torch import Tensor

from ..geometry.arrays import Bools, Floats, Ints
from ..support.progress import Work, part
from .segments import owners_of

_EPOCHS = 120
_PATIENCE = 12
_LONGEST_STEP = 1.0  # of a weight in one epoch, which keeps the sigmoids from saturating at once

Layer = tuple[Floats, Floats]  # weights (i, o) and biases (o,)
Design = tuple[np.ndarray, tuple[int, int]]  # the inputs and the hidden layers of a `Candidate`

_STARTS = 3  # random ones, for each design and fold
_PROBE = (4, 0)  # the topology that features are tried with
_WIDEST = 30  # neurons in a hidden layer
_GAIN = 0.95  # the share of the loss that one more feature must get down to
_AS_GOOD = 1.03  # times the best loss, which a smaller network may have
_LEAST_GAIN = 0.06  # since a loss near 0 falls by any share through luck alone
_MOST_FEATURES = 8

_FEWEST_TAKES = 4
_FEWEST_ROWS = 24
_UNSEEN = 0.3  # the share of takes that neither training nor selection sees
_FOLDS = 3
_FITTED = 5000  # rows at most
_SEARCHED = 400  # rows at most, in the search over topologies
_SIGNIFICANCE = 0.1  # the highest p-value at which a predictor beats the majority guess


class Trials(NamedTuple):
    """The rows that networks are tried on: standardised `inputs` (n, i), and each one's cluster and fold (n,)."""

    inputs: Floats
    labels: Ints
    folds: Ints
    classes: int
    seed: int


class Candidate(NamedTuple):
    """A network to try: which inputs (i,) it has, the sizes of its hidden layers, and the fold that it validates on.

    The second layer may have size 0, and is then left out.
    """

    inputs: Bools
    hidden: tuple[int, int]
    fold: int


class Trained(NamedTuple):
    """A candidate at its best epoch: the loss on its fold, and its layers."""

    loss: float
    layers: list[Layer]


def train(trials: Trials, designs: Sequence[Design], starts: int) -> list[Trained]:
    """Trains a network for each design, each start and each fold, in that order and all at once.

    Each is padded to the widest, with its spare neurons held at 0.
    """
    inputs, labels, folds, classes, seed = trials
    held_out_folds = np.unique(folds).tolist() * starts
    candidates = [Candidate(used, hidden, fold) for used, hidden in designs for fold in held_out_folds]
    batch = _Batch(candidates, classes, seed)
    rows = torch.tensor(inputs, dtype=torch.float32)
    wanted = torch.nn.functional.one_hot(torch.tensor(labels), classes).float().expand(len(candidates), -1, -1)
    held_out = torch.tensor(folds == np.array([[one.fold] for one in candidates])).float()
    optimiser = torch.optim.Rprop(batch.weights, lr=0.05, step_sizes=(1e-6, _LONGEST_STEP), foreach=True)
    best = torch.full((len(candidates),), np.inf)
    waited = torch.zeros(len(candidates))
    kept = [weights.detach().clone() for weights in batch.weights]
    for _ in range(_EPOCHS):
        losses = torch.nn.functional.binary_cross_entropy_with_logits(batch(rows), wanted, reduction="none").sum(2)
        validation = (losses.detach() * held_out).sum(1) / held_out.sum(1)
        better = (validation < best) & (waited < _PATIENCE)
        best = torch.where(better, validation, best)
        waited = torch.where(better, 0, waited + 1)
        for old, new in zip(kept, batch.weights, strict=True):
            old[better] = new.detach()[better]
        if waited.min() >= _PATIENCE:
            break
        optimiser.zero_grad()
        (losses * (1 - held_out)).sum().backward()
        optimiser.step()
    return [Trained(float(best[index]), _layers(one, kept, index)) for index, one in enumerate(candidates)]


def mean_losses(trials: Trials, designs: Sequence[Design], starts: int) -> Floats:
    return np.reshape([one.loss for one in train(trials, designs, starts)], (len(designs), -1)).mean(axis=1)


def outputs(layers: Sequence[Layer], inputs: Floats) -> Floats:
    for weights, biases in layers:
        inputs = expit(inputs @ weights + biases)
    return inputs


class _Batch:
    def __init__(self, candidates: Sequence[Candidate], classes: int, seed: int) -> None:
        hidden = np.array([one.hidden for one in candidates])
        generator = torch.Generator().manual_seed(seed)
        width = int(hidden.max())
        self._inputs = torch.tensor(np.array([one.inputs for one in candidates])).float()[:, :, None]
        self._first, self._second = torch.tensor(np.arange(width) < hidden.T[..., None, None]).float()
        self._is_shallow = 1 - self._second[..., :1]
        self.weights: list[Tensor] = []
        for mask, size in [(self._inputs, width), (self._first, width), (self._first, classes)]:
            weights = torch.randn(len(hidden), max(mask.shape[1:]), size, generator=generator)
            self.weights += [weights / mask.sum((1, 2), keepdim=True).sqrt(), torch.zeros(len(hidden), 1, size)]
        for weights in self.weights:
            weights.requires_grad_()

    def __call__(self, rows: Tensor) -> Tensor:
        """Each candidate's outputs (c, n, classes), before their sigmoid."""
        w1, b1, w2, b2, w3, b3 = self.weights
        first = torch.sigmoid(rows @ (w1 * self._inputs) + b1) * self._first
        second = torch.sigmoid(torch.baddbmm(b2, first, w2)) * self._second
        return torch.baddbmm(b3, second + self._is_shallow * first, w3)


def _layers(candidate: Candidate, weights: Sequence[Tensor], index: int) -> list[Layer]:
    w1, b1, w2, b2, w3, b3 = (one[index].numpy() for one in weights)
    first, second = candidate.hidden
    middle = [(w2[:first, :second], b2[0, :second])] if second else []
    return [(w1[candidate.inputs, :first], b1[0, :first]), *middle, (w3[: second or first], b3[0])]


def select_features(trials: Trials, owners: np.ndarray, features: list[str]) -> Work[list[str]]:
    """Adds the feature that helps most, for as long as one clearly does."""
    counts = np.bincount(trials.labels, minlength=trials.classes) + 0.5
    shares = counts / counts.sum()
    chosen = list[str]()
    best = -(shares * np.log(shares) + (1 - shares) * np.log(1 - shares)).sum()
    while len(chosen) < _MOST_FEATURES and (rest := [name for name in features if name not in chosen]):
        losses = mean_losses(trials, [(np.isin(owners, [*chosen, name]), _PROBE) for name in rest], _STARTS)
        if losses.min() > min(_GAIN * best, best - _LEAST_GAIN):
            break
        chosen = [*chosen, str(rest[losses.argmin()])]
        best = losses.min()
        yield len(chosen) / _MOST_FEATURES
    return chosen


def select_topology(trials: Trials) -> Work[tuple[int, int]]:
    """The smallest topology that is as good as the best. All are tried, in batches of about one width."""
    topologies = sorted(((first, second) for first in range(1, _WIDEST + 1) for second in range(_WIDEST + 1)), key=max)
    used = np.ones(trials.inputs.shape[1], bool)
    losses = list[float]()
    for start in range(0, len(topologies), 4 * _WIDEST):
        losses += [*mean_losses(trials, [(used, hidden) for hidden in topologies[start : start + 4 * _WIDEST]], 1)]
        yield len(losses) / len(topologies)
    good = [hidden for hidden, loss in zip(topologies, losses, strict=True) if loss <= _AS_GOOD * min(losses) + 0.01]
    return min(good, key=sum)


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
    if len(np.unique(takes)) < _FEWEST_TAKES or len(labels) < _FEWEST_ROWS:
        return Predictor(f"a predictor needs {_FEWEST_ROWS} segments that follow another, from {_FEWEST_TAKES} takes")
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
    fewer = Trials(trials.inputs[:_SEARCHED, used], trials.labels[:_SEARCHED], trials.folds[:_SEARCHED], classes, seed)
    hidden = yield from part(select_topology(fewer), 0.2, 1)
    (weights, biases), *later = min(train(trials, [(used, hidden)], _STARTS), key=lambda one: one.loss).layers
    layers = [(weights / scale[used, None], biases - (mean / scale)[used] @ weights), *later]

    guesses = outputs(layers, inputs[is_unseen][:, used]).argmax(axis=1)
    is_right = guesses == labels[is_unseen]
    was_right = labels[is_unseen] == 0
    accuracy = float(is_right.mean())
    chosen = [name for name in features if name in chosen]
    losses = (was_right & ~is_right).sum()
    if binom.cdf(losses, (is_right != was_right).sum(), 0.5) > _SIGNIFICANCE:  # McNemar's exact test, one-sided
        tried = f"{', '.join(chosen)} got {accuracy:.0%} right on unseen takes"
        return Predictor(f"{tried}, which does not clearly beat the majority guess", majority, majority)
    return Predictor(f"predicted from {', '.join(chosen)}", accuracy, majority, chosen, layers)
