"""Keeps Blender's own chatter out of a command's output."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_STANDARD_OUTPUT = 1


@contextmanager
def hushed() -> Iterator[None]:
    """Blender prints from C, so it is the file descriptor that must be redirected, and not `sys.stdout`."""
    sys.stdout.flush()
    console = os.dup(_STANDARD_OUTPUT)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), _STANDARD_OUTPUT)
        yield
    finally:
        sys.stdout.flush()
        os.dup2(console, _STANDARD_OUTPUT)
        os.close(console)
