"""Which features and which topology predict best, by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..support.progress import Work
from .networks import Candidate, Trained, train

STARTS = 3  # random ones, for each design and fold
_PROBE = (4, 0)  # the topology that features are tried with
_WIDEST = 30  # neurons in a hidden layer
_GAIN = 0.95  # the share of the loss that one more feature must get down to
_AS_GOOD = 1.03  # times the best loss, which a smaller network may have
_LEAST_GAIN = 0.06  # since a loss near 0 falls by any share through luck alone
_MOST_FEATURES = 8


@dataclass(frozen=True)
class Trials:
    inputs: Floats
    labels: Ints
    folds: Ints
    classes: int
    seed: int

    def run(self, designs: Sequence[tuple[np.ndarray, tuple[int, int]]], starts: int) -> list[list[Trained]]:
        """Trains a network for each fold and each start, for each design: a choice of inputs and hidden layers."""
        folds = np.unique(self.folds).tolist() * starts
        candidates = [Candidate(used, hidden, fold) for used, hidden in designs for fold in folds]
        trained = train(candidates, self.inputs, self.labels, self.folds, self.classes, self.seed)
        return [trained[first : first + len(folds)] for first in range(0, len(trained), len(folds))]

    def losses(self, designs: Sequence[tuple[np.ndarray, tuple[int, int]]], starts: int) -> Floats:
        return np.array([np.mean([one.loss for one in trained]) for trained in self.run(designs, starts)])

    def narrowed(self, used: np.ndarray, rows: int) -> "Trials":
        return Trials(self.inputs[:rows, used], self.labels[:rows], self.folds[:rows], self.classes, self.seed)


def select_features(trials: Trials, owners: np.ndarray, features: list[str]) -> Work[list[str]]:
    """Adds the feature that helps most, for as long as one clearly does."""
    counts = np.bincount(trials.labels, minlength=trials.classes) + 0.5
    shares = counts / counts.sum()
    chosen = list[str]()
    best = -(shares * np.log(shares) + (1 - shares) * np.log(1 - shares)).sum()
    while len(chosen) < _MOST_FEATURES and (rest := [name for name in features if name not in chosen]):
        losses = trials.losses([(np.isin(owners, [*chosen, name]), _PROBE) for name in rest], STARTS)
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
        losses += [*trials.losses([(used, hidden) for hidden in topologies[start : start + 4 * _WIDEST]], 1)]
        yield len(losses) / len(topologies)
    good = [hidden for hidden, loss in zip(topologies, losses, strict=True) if loss <= _AS_GOOD * min(losses) + 0.01]
    return min(good, key=sum)
