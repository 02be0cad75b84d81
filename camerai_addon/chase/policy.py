"""A trained chase network, run by onnxruntime."""

import os
from pathlib import Path
from types import ModuleType

import numpy as np

from ..errors import CameraiError
from ..geometry.arrays import Floats
from .agent import ACTIONS
from .observation import INPUTS

SHIPPED_MODEL = Path(__file__).parents[2] / "models" / "chase.onnx"
MODEL_FORMAT_KEY, MODEL_FORMAT = "camerai_format", 1


class Policy:
    """Turns observations (n, 48) into actions (n, 5)."""

    def __init__(self, path: Path = SHIPPED_MODEL) -> None:
        if not path.is_file():
            raise CameraiError(f"there is no model at {path}")
        runtime = _runtime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # the network is too small to share out
        options.log_severity_level = 4
        try:
            self._session = runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no base class of their own
            raise CameraiError(f"{path} is not an ONNX model that can be run: {_first_line(error)}") from error
        self._path = path
        self._check_format()
        self._input = self._session.get_inputs()[0].name

    def __call__(self, observations: Floats) -> Floats:
        actions = self._session.run(None, {self._input: observations})[0]
        if np.count_nonzero(abs(actions) <= 1) == actions.size:
            return actions
        if np.isnan(actions).any():
            raise CameraiError(f"the model {self._path} gives actions that are not numbers")
        return actions.clip(-1, 1)

    def _check_format(self) -> None:
        version = self._session.get_modelmeta().custom_metadata_map.get(MODEL_FORMAT_KEY, str(MODEL_FORMAT))
        if version != str(MODEL_FORMAT):
            raise CameraiError(f"{self._path} has model format {version}, and this CamerAI reads {MODEL_FORMAT}")
        sides = {"input": (self._session.get_inputs(), INPUTS), "output": (self._session.get_outputs(), ACTIONS)}
        for side, (tensors, width) in sides.items():
            found = [(tensor.type, *(n if isinstance(n, int) else 1 for n in tensor.shape)) for tensor in tensors]
            if found != [("tensor(float)", 1, width)]:
                has = " and ".join(f"{tensor.type} {tensor.shape}" for tensor in tensors) or "none"
                raise CameraiError(f"{self._path} has the wrong shape: its {side} is {has}, not {width} floats a row")


def _runtime() -> ModuleType:
    """Imported late, so that the add-on loads, and can say what is wrong, without it."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except (ImportError, OSError) as error:
        raise CameraiError(f"onnxruntime will not load ({_first_line(error)}); reinstall CamerAI") from error
    return onnxruntime


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
