"""Opening and saving .blend files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..errors import CameraiError
from .console import hushed
from .overrides import Overrides
from .properties import PATH_SETTINGS, is_registered


def open_blend(path: Path, run_scripts: bool = False) -> None:
    if not path.is_file():
        raise CameraiError(f"there is no file at {path}")
    try:
        with hushed():
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=run_scripts)
    except RuntimeError as error:
        raise CameraiError(f"{path} is not a .blend file that Blender can open: {cause_of(error)}") from error


def save_blend(path: Path) -> None:
    """Blender writes beside the file and then renames, so a failure leaves any older file whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with hushed(), Overrides() as overrides:
            for holder, name in _relative_paths() if is_registered() else ():
                overrides.put(holder, name, _seen_from(path.absolute().parent, getattr(holder, name)))
            bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True)
    except RuntimeError as error:
        raise CameraiError(f"cannot write {path}: {cause_of(error)}") from error


def _relative_paths() -> Iterator[tuple[Any, str]]:
    """The add-on's own. Blender remaps those of images and libraries itself."""
    holders: list[Any] = [*bpy.data.objects, *bpy.data.scenes]
    for holder in holders:
        if isinstance(holder, bpy.types.Scene) or (holder.type == "CAMERA" and not holder.library):
            settings = getattr(holder.camerai, "new_shot", holder.camerai)
            yield from ((settings, name) for name in PATH_SETTINGS if getattr(settings, name).startswith("//"))


def _seen_from(folder: Path, path: str) -> str:
    whole = os.path.normpath(bpy.path.abspath(path))
    return bpy.path.relpath(whole, start=str(folder)) if Path(whole).anchor == folder.anchor else whole


def cause_of(error: RuntimeError) -> str:
    return str(error).strip().removeprefix("Error: ").partition("\n")[0]
