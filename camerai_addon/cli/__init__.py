"""The command line. Each command is a module with `add_arguments` and `execute`, imported only when it is run."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from ..support.errors import USER_ERRORS, CameraiError, message_of
from .interrupts import ending_cleanly, exit_at_once, handle_interrupts
from .preloading import preload

DONE = 0
FAILURES = 1
BAD_INPUT = 2
MISSED = 3
INTERRUPTED = 130

COMMANDS = {
    "bake": "Bake a chase or a composed shot into a .blend file",
    "direct": "Cover a scene with cameras, and cut between them",
    "frame": "Pose a camera for one frame of a composed shot",
    "profiles": "List the presets, or show one",
    "audit": "Check what a camera shows of its target, or check a whole cut",
    "export": "Hand the cut to editors: as an edit, as clips, or as a storyboard",
    "batch": "Run the bakes in a file of jobs",
    "demo": "Build a small set, chase one figure through it, and direct two who talk",
    "style": "Record takes, and make a learned style from them",
    "train": "Train a chase policy",
    "evaluate": "Measure a chase policy as the paper does",
}
_LIBRARIES = {"bpy", "matplotlib", "distributed", "sklearn", "torch", "onnx", "scipy", "stable_baselines3", "gymnasium"}
_EXTRAS = {"train": "train", "evaluate": "train", "style": "style", "batch": "cluster"}  # by command


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CameraiError(message)


def main(argv: Sequence[str], inside_blender: bool = False) -> int:
    """Runs a command and returns its exit status. Inside Blender, the scene is the one that is already open."""
    try:
        with ending_cleanly():
            arguments = _parser(argv, inside_blender).parse_args(argv)
            return int(arguments.execute(arguments))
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


def _parser(argv: Sequence[str], inside_blender: bool) -> argparse.ArgumentParser:
    parser = _Parser(prog="camerai", description="Automated cinematography for Blender.")
    if not inside_blender and COMMANDS.keys().isdisjoint(argv[:1]):  # looking it up would slow every bake
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("camerai"))
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        if inside_blender and name in ("batch", "train", "evaluate"):
            continue
        command = commands.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        if name in argv[:1]:
            preload(name)
            module = import_module(f".{name}", __name__)
            command.set_defaults(execute=module.execute, inside_blender=inside_blender, file_notes=[])
            module.add_arguments(command)
    return parser


def _refuse(message: str) -> int:
    print("camerai:", *message.splitlines(), file=sys.stderr)
    return BAD_INPUT
