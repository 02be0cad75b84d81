"""This process: the cores and threads that it uses, the signals that end it, and its standard output."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import cache
from io import StringIO
from types import FrameType

if sys.platform == "win32":  # which ends a program without asking
    ENDING_SIGNALS: tuple[signal.Signals, ...] = ()
else:
    ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)

_STANDARD_OUTPUT = 1


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_limit() -> int | None:
    """The number of threads that a batch or a farm allows this process, if it sets one."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit) > 0:
        return int(limit)
    return None


@cache
def thread_pool() -> ThreadPoolExecutor:
    """The one pool of threads. It starts them as work arrives, and keeps them until `end_threads`."""
    return ThreadPoolExecutor(thread_name_prefix="camerai")


def end_threads() -> None:
    thread_pool().shutdown()
    thread_pool.cache_clear()


@contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Gives some signals another handler until the block ends."""
    with ExitStack() as undo:
        for number in numbers:
            undo.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def hushed() -> Iterator[None]:
    """Discards what Blender prints, from both C and Python.

    `sys.stdout` is redirected too, since on a Windows console it fails while its descriptor points anywhere else.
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
