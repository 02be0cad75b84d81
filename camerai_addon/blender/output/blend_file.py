"""Opening and saving .blend files. Blender raises an error also for a complaint that did not stop it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import Any

import bpy

from ...support.destinations import is_same_file, real_path, seen_from
from ...support.errors import CameraiError, first_line
from ...support.files import check_room_after, clearing, replacing, scratch_beside
from ...support.process import hushed
from ..data.temporary import Overrides, temporary_handler
from .used_files import path_settings, relative_paths, whole_path

_LONGEST_COMPLAINT = 500  # characters


def open_blend(path: Path, run_scripts: bool = False) -> list[str]:
    """Opens a file, and returns what Blender complained of as notes for the user."""
    if not path.is_file():
        raise CameraiError(f"there is no file at {path}")
    notes = _open(path, use_scripts=run_scripts)
    return follow_link(use_scripts=run_scripts) or notes


def follow_link(**options: Any) -> list[str]:
    """Where the open file was reached through a link, opens the real one if more of its relative paths lead from that.

    Returns notes for the user.
    """
    opened = Path(bpy.data.filepath)
    real = real_path(opened)
    if real != opened and _files_found_from(real.parent) > _files_found_from(opened.parent):
        return _open(real, **options)
    return []


def save_blend(path: Path) -> None:
    with saving(path):
        pass


@contextmanager
def saving(path: Path) -> Iterator[list[str]]:
    """Saves the open file now, and puts it at the path once the block has ended well. Gives notes for the user.

    On a full disk, Blender can truncate a compressed file and report success, so it never saves over the old one.
    """
    with replacing(path, backups_of(path)) as scratch:
        folder = _folder_for_paths(path)
        with scratch_beside(path, folder / real_path(path).name if folder else scratch) as saved:
            notes = _save(saved, path, is_absolute=folder is None)
            shutil.move(saved, scratch)
        yield notes


def backups_of(path: Path) -> list[Path]:
    """The .blend1 and so on that saving over a file writes, as many as Blender's preferences keep, newest first."""
    real = real_path(path)
    versions = range(1, bpy.context.preferences.filepaths.save_version + 1)
    return [real.with_name(f"{real.name}{version}") for version in versions]


def _open(path: Path, **options: Any) -> list[str]:
    loaded = []

    @bpy.app.handlers.persistent
    def after_loading(*_: Any) -> None:
        loaded.append(path)

    try:
        with hushed(), temporary_handler(bpy.app.handlers.load_post, after_loading):
            bpy.ops.wm.open_mainfile(filepath=str(_for_blender(path)), **options)
    except RuntimeError as error:
        if not loaded:
            raise CameraiError(f"{path} is not a .blend file that Blender can open: {first_line(error)}") from error
        return [f"Blender opened {path}, and says: {_complaints_in(error)}"]
    return []


def _save(scratch: Path, path: Path, is_absolute: bool) -> list[str]:
    """Saves to the scratch file, and reads it back. Messages name the path that it is for."""
    notes = []
    blenders_scratch = Path(f"{scratch}@")  # which takes the file's name only once Blender has written all of it
    try:
        with hushed(), Overrides() as overrides, clearing(partial(blenders_scratch.unlink, missing_ok=True)):
            if is_absolute:
                bpy.ops.file.make_paths_absolute()
            _remap_settings(overrides, None if is_absolute else scratch.parent)
            bpy.ops.wm.save_as_mainfile(filepath=str(scratch), copy=True)
    except RuntimeError as error:
        if not scratch.exists():
            # After a write that fell short, the cause that Blender gives is that of some earlier call.
            raise CameraiError(f"cannot write {path}: is the disk full? Blender says: {first_line(error)}") from error
        notes.append(f"Blender saved {path}, and says: {_complaints_in(error)}")
    check_room_after(scratch, path)
    try:
        with bpy.data.libraries.load(str(scratch)):  # type: ignore[attr-defined]
            pass
    except OSError as error:
        raise CameraiError(f"cannot write {path}: what Blender saved cannot be read; was the disk full?") from error
    return notes


def _complaints_in(error: RuntimeError) -> str:
    lines = dict.fromkeys(line.removeprefix("Error: ") for line in str(error).splitlines() if line)
    return shorten("; ".join(lines), _LONGEST_COMPLAINT)


def _for_blender(path: Path) -> Path:
    """A file's absolute path with no .. in it, since Blender would misread one that comes after a link."""
    plain = Path(os.path.normpath(path.absolute()))
    return plain if is_same_file(plain, path) else real_path(path)


def _files_found_from(folder: Path) -> int:
    """How many of the open file's relative paths lead somewhere from a folder. For UDIM tiles, their folder counts."""
    paths = [whole_path(path, start=folder) for path in relative_paths()]
    return sum(os.path.exists(path.parent if "<" in path.name else path) for path in paths)  # noqa: PTH110


def _folder_for_paths(path: Path) -> Path | None:
    """The folder that relative paths are to lead from, in a file that is saved at the path.

    Through a link, the file can be opened in two folders. It is None if only absolute paths would serve for both.
    """
    opened = Path(bpy.data.filepath)
    given = _for_blender(path).parent
    real = real_path(path).parent
    if given == real or not bpy.data.filepath:
        return given
    if is_same_file(opened.parent, real) or is_same_file(opened, path):
        return opened.parent  # the paths stay as they are
    files = {whole_path(one) for one in relative_paths()}
    lengths = {}
    for folder, other in ((real, given), (given, real)):
        paths = {file: _relative(file, folder) for file in files}
        if all(is_same_file(whole_path(paths[file], start=other), file) for file in files):
            lengths[folder] = sum(one.count("/") for one in paths.values())
    return min(lengths, key=lengths.__getitem__, default=None)


def _remap_settings(overrides: Overrides, folder: Path | None) -> None:
    """Has the add-on's relative paths lead from a folder, as Blender has those of images, or makes them absolute."""
    for settings, name in path_settings():
        if getattr(settings, name).startswith("//") and not settings.id_data.library:
            file = whole_path(getattr(settings, name))
            # Setting a style also sets these, as if the user had chosen another.
            kept = {one: getattr(settings, one) for one in ("use_profile", "style_roles") if name == "style"}
            overrides.afterwards(partial(_set_all, settings, kept))
            overrides.put(settings, name, _relative(file, folder) if folder else str(file))
            _set_all(settings, kept)


def _set_all(settings: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(settings, name, value)


def _relative(file: Path, folder: Path) -> str:
    return f"//{seen_from(folder, file)}" if file.anchor == folder.anchor else str(file)
