"""A trained chase network."""

from pathlib import Path

import numpy as np

from ...geometry.arrays import Floats
from ...support.errors import CameraiError
from ...support.network import Network
from .agent import ACTIONS
from .observation import INPUTS

SHIPPED_MODEL = Path(__file__).parents[3] / "models" / "chase.onnx"


class Policy:
    """Turns observations (n, 48) into actions (n, 5)."""

    def __init__(self, path: Path = SHIPPED_MODEL) -> None:
        self._network = Network(path, INPUTS, ACTIONS)

    def __call__(self, observations: Floats) -> Floats:
        actions = self._network(observations)
        if np.count_nonzero(abs(actions) <= 1) == actions.size:
            return actions
        if np.isnan(actions).any():
            raise CameraiError(f"the model {self._network.path} gives actions that are not numbers")
        return actions.clip(-1, 1)
