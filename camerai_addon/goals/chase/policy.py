"""A trained chase network."""

from functools import cache
from pathlib import Path

import numpy as np

from ...geometry.arrays import Floats
from ...support.errors import CameraiError
from ...support.network import FIRST_FORMAT, Network
from . import look_ahead, paper

_MODELS = Path(__file__).parents[3] / "models"
PAPER_MODEL = _MODELS / "chase.onnx"
LOOK_AHEAD_MODEL = _MODELS / "look_ahead.onnx"

PAPER_FORMAT = FIRST_FORMAT
LOOK_AHEAD_FORMAT = "2"
_WIDTHS = {
    PAPER_FORMAT: (paper.INPUTS, paper.ACTIONS),
    LOOK_AHEAD_FORMAT: (look_ahead.INPUTS, look_ahead.ACTIONS),
}


class Policy:
    """Turns observations into actions, a row for each camera. It is the paper's kind, or one that looks ahead."""

    def __init__(self, path: Path) -> None:
        self._network = Network(path, _WIDTHS)
        self.looks_ahead = self._network.format == LOOK_AHEAD_FORMAT

    def __call__(self, observations: Floats) -> Floats:
        actions = self._network(observations)
        if np.isnan(actions).any():
            raise CameraiError(f"the model {self._network.path} gives actions that are not numbers")
        return actions.clip(-1, 1)


@cache
def shipped_policy(is_refined: bool) -> Policy:
    """The network that looks ahead for a chase that is refined, and else the paper's."""
    return Policy(LOOK_AHEAD_MODEL if is_refined else PAPER_MODEL)
