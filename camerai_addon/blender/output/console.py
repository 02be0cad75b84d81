"""Keeps Blender's own chatter out of a command's output."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO

_STANDARD_OUTPUT = 1


@contextmanager
def hushed() -> Iterator[None]:
    """Discards what Blender prints.

    It prints from both C and Python, so the descriptor and `sys.stdout` are redirected.

    On a Windows console, `sys.stdout` fails while its descriptor points anywhere else.
    """
    sys.stdout.flush()
    console = os.dup(_STANDARD_OUTPUT)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), _STANDARD_OUTPUT)
        with redirect_stdout(StringIO()):
            yield
    finally:
        os.dup2(console, _STANDARD_OUTPUT)
        os.close(console)
