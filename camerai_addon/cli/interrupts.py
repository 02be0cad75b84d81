"""How the program ends when it is told to: by Ctrl+C, SIGTERM or SIGHUP. It leaves no scratch files."""

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from threading import Event, Thread, Timer
from traceback import walk_stack
from types import CodeType, FrameType
from typing import NoReturn

from ..support.files import clear_all_scratch
from ..support.process import ENDING_SIGNALS, handling

_RETRY = 0.05  # seconds
_TIME_TO_NOTICE = 1.0  # seconds
_TIME_TO_UNWIND = 20.0  # seconds
_SIGNALLED = 128  # with a signal's number added, the exit status that a shell gives for it
_STANDARD_ERROR = 2


def handle_interrupts() -> None:
    """Installs the handler of Ctrl+C, unless the program was started to ignore that, as a background job is."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Has SIGTERM and SIGHUP stop the block as Ctrl+C does, and then end the process. One that is ignored stays so.

    Python runs no handler while Blender works, and one frame can take an hour. So a thread hears of the signal too,
    and removes the scratch files itself if the block does not notice.
    """
    numbers = [number for number in ENDING_SIGNALS if signal.getsignal(number) is signal.SIG_DFL]
    if not numbers:
        yield
        return
    noticed = Event()
    left = Event()
    heard, told = os.pipe()

    def stop(number: int, frame: FrameType | None) -> None:
        if not noticed.is_set() and not _postpone(number, frame):  # a second signal must not stop the clearing up
            noticed.set()
            raise KeyboardInterrupt

    def watch() -> None:
        while number := os.read(heard, 1)[0]:
            if number in numbers:
                if not left.wait(_TIME_TO_NOTICE) and noticed.is_set():
                    left.wait(_TIME_TO_UNWIND)
                with suppress(OSError):  # after SIGHUP, the terminal is gone
                    os.write(_STANDARD_ERROR, f"camerai: stopped by {signal.Signals(number).name}\n".encode())
                exit_at_once(_SIGNALLED + number)

    os.set_blocking(told, False)
    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    before = signal.set_wakeup_fd(told)
    with handling(numbers, stop):
        try:
            yield
        finally:
            noticed.set()
            left.set()
            signal.set_wakeup_fd(before)
            os.write(told, bytes([0]))  # which is no signal's number
            watcher.join()
            os.close(told)
            os.close(heard)


def exit_at_once(status: int) -> NoReturn:
    """Removes the scratch files, and ends the process with no other clean-up. Any thread may call it."""
    clear_all_scratch()
    with suppress(KeyError, AttributeError):  # Blender may not be loaded, or not yet whole
        own_folder = Path(sys.modules["bpy"].app.tempdir)
        if own_folder.name.startswith("blender_"):  # where it can make none, Blender uses the system's
            shutil.rmtree(own_folder, ignore_errors=True)
    if sys.platform == "win32":  # where `os._exit` would still have Blender list its memory as leaked
        from ctypes import c_void_p, windll

        this_process = c_void_p(-1)
        windll.kernel32.TerminateProcess(this_process, status)
    os._exit(status)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if not _postpone(number, frame):
        raise KeyboardInterrupt


def _postpone(number: int, frame: FrameType | None) -> bool:
    """Raises a signal again shortly, if handling it now would crash the program or lose it. Returns whether it did."""
    running = [one.f_code for one, _ in walk_stack(frame)] if frame else []
    # Blender crashes if its import is interrupted, and NumPy's fails.
    is_importing = any(code.co_filename.startswith("<frozen importlib") for code in running)
    if is_importing or _is_called_by_blender(running):
        Timer(_RETRY, signal.raise_signal, [number]).start()
        return True
    return False


def _is_called_by_blender(running: list[CodeType]) -> bool:
    """Whether a handler or one of Blender's own scripts is running. Blender only prints their errors, and goes on."""
    bpy = sys.modules.get("bpy")
    if not bpy or not running:
        return False
    lists = [handlers for handlers in bpy.app.handlers if isinstance(handlers, list)]
    is_in_a_handler = any(getattr(handler, "__code__", None) in running for handler in chain(*lists))
    return is_in_a_handler or Path(running[0].co_filename).is_relative_to(bpy.utils.resource_path("LOCAL"))
