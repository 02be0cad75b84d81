"""The command line. `parser.py` has the commands and their flags, and a command's module is imported only to run it."""

import ctypes
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from io import TextIOWrapper
from typing import NoReturn

from ..support.errors import USER_ERRORS, message_of
from ..support.process import thread_pool
from .interrupts import ending_cleanly, exit_at_once, handle_interrupts

DONE = 0
FAILURES = 1
BAD_INPUT = 2
MISSED = 3
INTERRUPTED = 130

_LIBRARIES = {"bpy", "matplotlib", "distributed", "sklearn", "torch", "onnx", "scipy", "stable_baselines3", "gymnasium"}
_EXTRAS = {"train": "train", "evaluate": "train", "style": "style", "batch": "cluster"}  # by command
_COMMANDS_WITH_A_SCENE = ("bake", "direct", "frame", "audit", "export", "demo")
# The linker does one thing at a time, so a second thread would wait at the compiled parts of these.
_COMPILED = ("numpy", "csv", "heapq", "json")
_PRELOADED = (".flags", "..plan.plan", "..audit.judge", "..goals.chase.proposer", "..goals.composition.proposer")


def main(argv: Sequence[str], inside_blender: bool = False) -> int:
    """Runs a command and returns its exit status. Inside Blender, the scene is the one that is already open."""
    try:
        with ending_cleanly():
            if sys.platform == "linux" and argv and argv[0] in _COMMANDS_WITH_A_SCENE:
                _preload()
            from .flags import read_command  # and with it NumPy, which must come after `run` has set its threads

            arguments = read_command(argv, inside_blender)
            module, function = arguments.entry.split(".")
            return int(getattr(import_module(f".{module}", __name__), function)(arguments))
    except USER_ERRORS as error:
        return _refuse(message_of(error))
    except ModuleNotFoundError as error:
        if error.name not in _LIBRARIES:
            raise
        if inside_blender:
            return _refuse(f"this needs {error.name}, which Blender lacks: use the camerai program that pip installs")
        extra = "bpy" if error.name == "bpy" else _EXTRAS.get(argv[0], "bpy")
        return _refuse(f"this command needs {error.name}: install camerai with its [{extra}] extra")
    except KeyboardInterrupt:
        return INTERRUPTED
    except SystemExit:  # from --help, which must not end Blender from under its own command
        return DONE


def run() -> NoReturn:
    """The `camerai` program."""
    # The matrices here are small. BLAS threads would only spin, and take cores from Embree and from other jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(1_000_000)  # rays make many short-lived tuples and no cycles, so sweeping for those is wasted
    if sys.platform == "linux":
        sys.setdlopenflags(os.RTLD_LAZY)  # a bake calls few of the functions in Blender's libraries
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a log's encoding may lack the letters of an object's name
    handle_interrupts()
    status = main(sys.argv[1:])
    if status == INTERRUPTED or "bpy" in sys.modules:
        # Blender as a module can hang or crash while it shuts down, and threads take long. Every file is closed.
        sys.stdout.flush()
        exit_at_once(status)
    sys.exit(status)


def _preload() -> None:
    """Has the system link Blender's libraries while another thread imports the planner, for a quicker start.

    Each takes about a tenth of a second. `import bpy` would hold the interpreter all that time, but a call through
    ctypes lets go of it. The later `import bpy` then finds its libraries loaded.
    """
    if "bpy" not in sys.modules and (blender := find_spec("bpy")) and blender.origin:
        _import_all(*_COMPILED)
        importing = thread_pool().submit(_import_all, *_PRELOADED)
        # Blender's libraries take the thread that loads them for the main one.
        ctypes.CDLL(None).dlopen(os.fsencode(blender.origin), sys.getdlopenflags())
        importing.result()


def _import_all(*names: str) -> None:
    for name in names:
        import_module(name, __name__)


def _refuse(message: str) -> int:
    print("camerai:", *message.splitlines(), file=sys.stderr)
    return BAD_INPUT
