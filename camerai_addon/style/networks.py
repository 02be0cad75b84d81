"""Many small sigmoid networks, trained by Rprop as one batch, each stopped early by itself."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..geometry.arrays import Bools, Floats, Ints

_EPOCHS = 120
_PATIENCE = 12
_LONGEST_STEP = 1.0  # of a weight in one epoch, which keeps the sigmoids from saturating at once

Layer = tuple[Floats, Floats]  # weights (i, o) and biases (o,)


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


def train(
    candidates: Sequence[Candidate], inputs: Floats, labels: Ints, folds: Ints, classes: int, seed: int
) -> list[Trained]:
    """Trains all the candidates at once.

    `inputs` (n, i) are standardised. Each candidate is padded to the widest, with its spare neurons held at 0.
    """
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


def outputs(layers: Sequence[Layer], inputs: Floats) -> Floats:
    for weights, biases in layers:
        inputs = (1 + np.tanh((inputs @ weights + biases) / 2)) / 2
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
