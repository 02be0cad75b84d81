"""The `camerai` program as a batch runs it: it does not outlive the batch, even one that was killed."""

import os
import pickle
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread

from ..batch.reserving import READ_SCENES, SCRATCH_VARIABLE, SceneFiles
from ..support.destinations import real_path
from ..support.errors import CameraiError
from ..support.files import replacing
from . import DONE, INTERRUPTED, run
from .interrupts import exit_at_once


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


def _read_scenes(listed: Path) -> None:
    """Writes each listed scene's `SceneFiles` beside the list, empty until the scene is open. No script is run."""
    import bpy

    from ..blender.output.blend_file import open_blend
    from ..blender.output.compositor import pass_folders
    from ..blender.output.used_files import files_used
    from ..blender.saved.properties import ensure_registered

    def answer(row: int, files: SceneFiles) -> None:
        with replacing(listed.with_name(f"{row:06}.files")) as scratch:
            scratch.write_bytes(pickle.dumps(files))

    ensure_registered()
    for row, (name, scene) in enumerate(pickle.loads(listed.read_bytes())):
        answer(row, SceneFiles())
        with suppress(CameraiError):  # the scene's own job will report that
            open_blend(scene)
            used = list(files_used(f"the scene of the job {name}"))
            answer(row, SceneFiles(used, [real_path(folder) for folder in pass_folders(bpy.context.scene)]))


if __name__ == "__main__":
    Thread(target=_end_when_closed, args=[_take_standard_input()], daemon=True).start()
    if sys.argv[1:2] == [READ_SCENES]:
        _read_scenes(Path(sys.argv[2]))
        exit_at_once(DONE)
    run()
