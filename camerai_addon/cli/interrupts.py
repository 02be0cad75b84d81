"""Holds Ctrl+C back at the moments when it would crash the program, or be lost."""

import signal
import sys
from pathlib import Path
from threading import Timer
from types import FrameType

_RETRY = 0.05  # seconds


def handle_interrupts() -> None:
    """Installs the handler of Ctrl+C, unless the program was started to ignore that, as a background job is."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if _is_importing(frame) or _is_blenders_script(frame):
        Timer(_RETRY, signal.raise_signal, [number]).start()
    else:
        raise KeyboardInterrupt


def _is_importing(frame: FrameType | None) -> bool:
    """Whether a module is being imported. Blender crashes if its import is interrupted, and NumPy's fails."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def _is_blenders_script(frame: FrameType | None) -> bool:
    """Whether one of Blender's own scripts is running. Blender only prints an error from those, and goes on."""
    bpy = sys.modules.get("bpy")
    if not bpy or not frame:
        return False
    return Path(frame.f_code.co_filename).is_relative_to(bpy.utils.resource_path("LOCAL"))
