"""Opening and saving .blend files, and the other files that one uses."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...support.destinations import FileUse, real_path
from ...support.errors import CameraiError
from ...support.files import check_room_after, replacing, scratch_beside
from ..data.overrides import Overrides
from ..saved.properties import PATH_SETTINGS, is_registered
from .console import hushed

# The lists in `bpy.data` whose members are read from a file, and what a message calls each.
_READ_FROM_FILES = {
    "libraries": "a library",
    "images": "an image",
    "movieclips": "a movie clip",
    "sounds": "a sound",
    "fonts": "a font",
    "volumes": "a volume",
    "cache_files": "a cache",
}
_SERIES = ("SEQUENCE", "TILED")
_NUMBER = re.compile(r"(\d+|<UDIM>)(?=\D*\.\w+$)")  # the last one before the extension


def open_blend(path: Path, run_scripts: bool = False) -> None:
    if not path.is_file():
        raise CameraiError(f"there is no file at {path}")
    try:
        with hushed():
            bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=run_scripts)
    except RuntimeError as error:
        raise CameraiError(f"{path} is not a .blend file that Blender can open: {cause_of(error)}") from error


def save_blend(path: Path) -> None:
    with saving(path):
        pass


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """Saves the open file now, and puts it at the path once the block has ended well.

    On a full disk, Blender can cut a compressed file short and report success, so it never saves over the old one.
    """
    with replacing(path, backups_of(path)) as scratch:
        # Paths in the file are relative to where it is saved, which must be beside a symbolic link, not its target.
        with scratch_beside(path) as saved:
            _save(saved, path)
            shutil.move(saved, scratch)
        yield


def backups_of(path: Path) -> list[Path]:
    """The .blend1 and so on that saving over a file writes, as many as Blender's preferences keep, newest first."""
    real = real_path(path)
    versions = range(1, bpy.context.preferences.filepaths.save_version + 1)
    return [real.with_name(f"{real.name}{version}") for version in versions]


def files_used() -> Iterator[FileUse]:
    """The libraries, textures and such that the open file reads."""
    for kind, label in _READ_FROM_FILES.items():
        for block in getattr(bpy.data, kind):
            if block.filepath and block.users and not getattr(block, "packed_file", None):
                path = Path(bpy.path.abspath(block.filepath, library=block.library))
                is_series = getattr(block, "source", "") in _SERIES or getattr(block, "is_sequence", False)
                files = _series_of(path) if is_series else [path]
                for file in files:
                    yield FileUse(f"{label} that the scene uses", file)


def cause_of(error: RuntimeError) -> str:
    return str(error).strip().removeprefix("Error: ").partition("\n")[0]


def _series_of(path: Path) -> list[Path]:
    """The frames of a sequence or the tiles of an image: the files whose names differ from this only in its number."""
    pattern = _NUMBER.sub("#", path.name)
    return [file for file in path.parent.glob("*") if _NUMBER.sub("#", file.name) == pattern]


def _save(scratch: Path, path: Path) -> None:
    """Saves to the scratch file, and reads it back. Messages name the path that it is for."""
    try:
        with hushed(), Overrides() as overrides:
            if is_registered():
                for holder, name in _relative_paths():
                    overrides.put(holder, name, _seen_from(scratch.parent, getattr(holder, name)))
            bpy.ops.wm.save_as_mainfile(filepath=str(scratch), copy=True)
    except RuntimeError as error:
        Path(f"{scratch}@").unlink(missing_ok=True)  # Blender's own scratch file
        # After a write that fell short, the cause that Blender gives is that of some earlier call.
        raise CameraiError(f"cannot write {path}: is the disk full? Blender says: {cause_of(error)}") from error
    check_room_after(scratch, path)
    try:
        with bpy.data.libraries.load(str(scratch)):  # type: ignore[attr-defined]
            pass
    except OSError as error:
        raise CameraiError(f"cannot write {path}: what Blender saved cannot be read; was the disk full?") from error


def _relative_paths() -> Iterator[tuple[Any, str]]:
    """The add-on's settings that hold a relative path. Blender remaps those of images and libraries itself."""
    holders: list[Any] = [*bpy.data.objects, *bpy.data.scenes]
    for holder in holders:
        if isinstance(holder, bpy.types.Scene) or (holder.type == "CAMERA" and not holder.library):
            settings = getattr(holder.camerai, "new_shot", holder.camerai)
            yield from ((settings, name) for name in PATH_SETTINGS if getattr(settings, name).startswith("//"))


def _seen_from(folder: Path, path: str) -> str:
    whole = os.path.normpath(bpy.path.abspath(path))
    return bpy.path.relpath(whole, start=str(folder)) if Path(whole).anchor == folder.anchor else whole
