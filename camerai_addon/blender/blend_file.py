"""Opening and saving .blend files."""

from pathlib import Path

import bpy

from ..errors import CameraiError
from .console import hushed


def open_blend(path: Path) -> None:
    """Scripts in the file are not run."""
    if not path.is_file():
        raise CameraiError(f"there is no file at {path}")
    try:
        with hushed():
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=False)
    except RuntimeError as error:
        raise CameraiError(f"{path} is not a .blend file that Blender can open: {_cause(error)}") from error


def save_blend(path: Path) -> None:
    """Blender writes beside the file and then renames, so a failure leaves any older file whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with hushed():
            bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True)
    except RuntimeError as error:
        raise CameraiError(f"cannot write {path}: {_cause(error)}") from error


def _cause(error: RuntimeError) -> str:
    return str(error).strip().removeprefix("Error: ").partition("\n")[0]
