"""A trained network, run by onnxruntime."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

import numpy as np

from .errors import CameraiError, first_line
from .files import utf8_text

MODEL_FORMAT_KEY = "camerai_format"
FIRST_FORMAT = "1"  # which a model has if it names none
_NEEDS_NEWER_RUNTIME = [1, 21]  # on Windows, than the Visual C++ runtime 14.29 that Blender 4 is built with


class Network:
    """Turns rows of inputs into rows of outputs. `widths` has how many of each, for every format that may be read."""

    def __init__(self, path: Path, widths: Mapping[str, tuple[int, int]]) -> None:
        if not path.is_file():
            raise CameraiError(f"there is no model at {path}")
        utf8_text("the model's path", str(path))
        runtime = _runtime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # the network is too small to share out
        options.log_severity_level = 4
        try:
            self._session = runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no base class of their own
            raise CameraiError(f"{path} is not an ONNX model that can be run: {first_line(error)}") from error
        self.path = path
        self.format = self._session.get_modelmeta().custom_metadata_map.get(MODEL_FORMAT_KEY, FIRST_FORMAT)
        if self.format not in widths:
            raise CameraiError(f"{path} has model format {self.format}, and this CamerAI reads {' and '.join(widths)}")
        self._check_widths(*widths[self.format])
        self._input = self._session.get_inputs()[0].name

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return self._session.run(None, {self._input: rows})[0]

    def _check_widths(self, inputs: int, outputs: int) -> None:
        sides = {"input": (self._session.get_inputs(), inputs), "output": (self._session.get_outputs(), outputs)}
        for side, (tensors, width) in sides.items():
            found = [(tensor.type, *(n if isinstance(n, int) else 1 for n in tensor.shape)) for tensor in tensors]
            if found != [("tensor(float)", 1, width)]:
                has = " and ".join(f"{tensor.type} {tensor.shape}" for tensor in tensors) or "none"
                raise CameraiError(f"{self.path} has the wrong shape: its {side} is {has}, not {width} floats a row")


def _runtime() -> ModuleType:
    """The onnxruntime module. It is imported late, so that without it the add-on still loads and says what is wrong."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except (ImportError, OSError) as error:
        raise CameraiError(f"onnxruntime will not load ({first_line(error)}); {_remedy(error)}") from error
    onnxruntime.disable_telemetry_events()  # for its Windows builds, which ignore the variable
    return onnxruntime


def _remedy(error: Exception) -> str:
    """What to do about a failed import of onnxruntime. Windows says only that a DLL failed, and not which or why."""
    if sys.platform != "win32" or "DLL load failed" not in str(error):
        return "reinstall CamerAI"
    from importlib.metadata import distributions

    installed = next(iter(distributions(name="onnxruntime")), None)  # the first is the one that Python imports
    if not installed or [int(number) for number in installed.version.split(".")[:2]] < _NEEDS_NEWER_RUNTIME:
        return "it needs Microsoft's Visual C++ Redistributable, so install or repair that"
    return (
        f"version {installed.version}, in {installed.locate_file('')}, needs a newer Visual C++ runtime than the one "
        "that is loaded; remove the add-on that brought it, or have pip install onnxruntime==1.20.1"
    )
