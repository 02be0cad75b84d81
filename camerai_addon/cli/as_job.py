"""The `camerai` program as a batch runs it. It does not outlive the batch, even one that was killed.

A render's names depend on its scene's format and frames, which only the job's process knows. So the batch tells the
process which files to keep off, and the process checks its own.
"""

import os
import pickle
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from ..support.destinations import FileUse, real_path
from ..support.errors import CameraiError
from . import DONE, INTERRUPTED, run
from .interrupts import exit_at_once

SCRATCH_VARIABLE = "CAMERAI_JOB_SCRATCH"  # names the folder that a batch has made for one of its processes
MESSAGE = "message.pickle"  # in that folder
READ_SCENE = "read-scene"  # a command that only the batch's own processes have


class Reserved(NamedTuple):
    """Files that a job must not replace: those `written` by others, and those `used` by any job.

    Where other jobs render too, its compositor's passes go in a `subfolder`.
    """

    written: Sequence[FileUse] = ()
    used: Sequence[FileUse] = ()
    subfolder: str = ""


def reserved() -> Reserved:
    """What the batch has told this process, if it is a job's."""
    if SCRATCH_VARIABLE not in os.environ:
        return Reserved()
    return pickle.loads(Path(os.environ[SCRATCH_VARIABLE], MESSAGE).read_bytes())


def _take_standard_input() -> int:
    """Moves the batch's pipe to a file descriptor that no library knows of.

    On Windows, a library that looks at standard input as it loads, as NumPy does, waits while a thread reads from it.
    """
    pipe = os.dup(sys.stdin.fileno())
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _end_when_closed(pipe: int) -> None:
    os.read(pipe, 1)
    if scratch := os.environ.get(SCRATCH_VARIABLE):
        shutil.rmtree(scratch, ignore_errors=True)
    exit_at_once(INTERRUPTED)


def _read_scene(path: str, job: str) -> None:
    """Tells the batch the files that a scene uses, and the folders of its passes. No script is run."""
    import bpy

    from ..blender.output.blend_file import open_blend
    from ..blender.output.compositor import pass_folders
    from ..blender.output.used_files import files_used
    from ..blender.saved.properties import ensure_registered

    message = Path(os.environ[SCRATCH_VARIABLE], MESSAGE)
    ensure_registered()
    message.write_bytes(pickle.dumps(([], [])))  # which stands if the scene crashes Blender
    with suppress(CameraiError):  # the scene's own job will report that
        open_blend(Path(path))
        folders = [real_path(folder) for folder in pass_folders(bpy.context.scene)]
        message.write_bytes(pickle.dumps((list(files_used(f"the scene of the job {job}")), folders)))


if __name__ == "__main__":
    Thread(target=_end_when_closed, args=[_take_standard_input()], daemon=True).start()
    if sys.argv[1:2] == [READ_SCENE]:
        _read_scene(*sys.argv[2:])
        exit_at_once(DONE)
    run()
