"""Runs the command line in a process of its own, on a machine that may lack something."""

import ctypes
import os
import subprocess
import sys

import pytest

_RUN = "from camerai.camerai_addon.cli import run; run()"
# Past the limit a write fails just as it does on a full disk, with the file cut short.
_LIMIT = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"

# The EGL library is there, but finds no driver behind it.
NO_GRAPHICS_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull, "DISPLAY": "", "WAYLAND_DISPLAY": ""}

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def run_program(folder, line, largest_file=None, **variables):
    script = _RUN if largest_file is None else f"{_LIMIT.format(size=largest_file)}; {_RUN}"
    return subprocess.run(
        [sys.executable, "-c", script, *line.split()],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )


def contents(folder):
    """Every file and folder under it, hidden ones too, with the bytes of each file."""
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
