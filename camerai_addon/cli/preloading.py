"""A quicker start on Linux: the system links Blender's libraries while another thread imports our own modules.

Each takes about a tenth of a second. `import bpy` would hold the interpreter all that time, but a call through ctypes
lets go of it. The later `import bpy` then finds its libraries loaded.
"""

import ctypes
import os
import sys
from importlib import import_module
from importlib.util import find_spec

from ..support.process import thread_pool

_COMMANDS_WITH_A_SCENE = ("bake", "direct", "frame", "audit", "export", "demo")
# The linker does one thing at a time, so the other thread would wait at the compiled parts of these.
_COMPILED = ("numpy", "csv", "heapq", "json")
_PLANNER = ("..plan.plan", "..audit.judge", "..goals.chase.proposer", "..goals.composition.proposer")


def preload(command: str) -> None:
    """Loads what a command is about to need. It saves time, and changes nothing else."""
    if sys.platform != "linux" or command not in _COMMANDS_WITH_A_SCENE or "bpy" in sys.modules:
        return
    blender = find_spec("bpy")
    if not (blender and blender.origin):
        return
    _import_all(*_COMPILED)
    importing = thread_pool().submit(_import_all, f".{command}", *_PLANNER)
    # Blender's libraries take the thread that loads them for the main one.
    ctypes.CDLL(None).dlopen(os.fsencode(blender.origin), sys.getdlopenflags())
    importing.result()


def _import_all(*names: str) -> None:
    for name in names:
        import_module(name, __package__)
