"""The `camerai` program as a job runs it: it does not outlive the batch, even one that was killed."""

import os
import shutil
import sys
from threading import Thread

from ..batch import SCRATCH_VARIABLE
from . import INTERRUPTED, run
from .interrupts import exit_at_once


def end_with_the_batch() -> None:
    """Has this process end when its standard input closes."""
    Thread(target=_end_with_parent, args=[_take_standard_input()], daemon=True).start()


def _take_standard_input() -> int:
    """Moves the batch's pipe to a file descriptor that no library knows of.

    On Windows, a library that looks at standard input as it loads, as NumPy does, waits while a thread reads from it.
    """
    pipe = os.dup(sys.stdin.fileno())
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    if scratch := os.environ.get(SCRATCH_VARIABLE):
        shutil.rmtree(scratch, ignore_errors=True)
    exit_at_once(INTERRUPTED)


if __name__ == "__main__":
    end_with_the_batch()
    run()
