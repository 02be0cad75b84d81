"""What a batch and its processes tell each other about files.

A render's names depend on its scene's format and frames, which only the job's process knows, so that checks them.
"""

import os
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..support.destinations import FileUse

SCRATCH_VARIABLE = "CAMERAI_JOB_SCRATCH"  # names the folder that a batch has made for one of its processes
READ_SCENES = "read-scenes"  # a command that only the batch's own processes have
_FILE = "reserved.pickle"


class Reserved(NamedTuple):
    """Files that a job must not replace: those `written` by others, and those `used` by any job.

    Where other jobs render too, its compositor's passes go in a `subfolder`.
    """

    written: Sequence[FileUse] = ()
    used: Sequence[FileUse] = ()
    subfolder: str = ""


class SceneFiles(NamedTuple):
    """The files that a scene uses, and the folders of its compositor's passes."""

    used: Sequence[FileUse] = ()
    pass_folders: Sequence[Path] = ()


NOTHING_RESERVED = Reserved()


def reserve(files: Reserved, scratch: Path) -> None:
    (scratch / _FILE).write_bytes(pickle.dumps(files))


def reserved() -> Reserved:
    """What the batch has told this process, if it is a job's."""
    if SCRATCH_VARIABLE not in os.environ:
        return NOTHING_RESERVED
    return pickle.loads(Path(os.environ[SCRATCH_VARIABLE], _FILE).read_bytes())
