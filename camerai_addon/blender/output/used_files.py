"""The other files that the open .blend file reads."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import bpy

from ...style.adapting import style_files
from ...support.destinations import FileUse, footage_among
from ...support.files import keeping_copies
from ..data.strips import all_strips
from ..saved.properties import PATH_SETTINGS, is_registered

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
_NUMBER = re.compile(r"(\d+|<UDIM>|<UVTILE>|u\d+_v\d+)(?=\D*\.\w+$)")  # the last one before the extension


def files_used(user: str = "the scene") -> Iterator[FileUse]:
    """The libraries, textures, footage and such that the open file reads. Their labels name the `user`."""
    footage = set(_footage())
    for path in footage:
        yield FileUse(f"the footage of a strip that {user} uses", path, is_footage=True)
    for kind, label in _READ_FROM_FILES.items():
        for path in _files_of(getattr(bpy.data, kind)):
            is_a_soundtrack = kind == "sounds" and path in footage
            yield FileUse(f"{label} that {user} uses", path, is_footage=is_a_soundtrack)
    for path in _other_files() - footage:
        yield FileUse(f"a file that {user} uses", path)
    for settings, name in path_settings():
        if getattr(settings, name):
            path = whole_path(getattr(settings, name), settings.id_data.library)
            for file in style_files(path) if name.startswith("style") else [path]:
                yield FileUse(f"the {name.replace('_', ' ')} that {user} uses", file)


def sparing_used_files(rendered: Iterable[Path]) -> AbstractContextManager[list[str]]:
    """Refuses a render over a file that the scene uses, but for footage, of which it keeps copies. Gives notes."""
    return keeping_copies(footage_among([FileUse("the render", path) for path in rendered], list(files_used())))


def relative_paths() -> list[str]:
    """The paths in the open file that start with //, and so lead from the folder that it is opened in."""
    paths = [library.filepath for library in bpy.data.libraries]
    paths += _without_blend_files(bpy.utils.blend_paths(local=True))
    paths += [getattr(settings, name) for settings, name in path_settings() if not settings.id_data.library]
    return [path for path in paths if path.startswith("//")]


def path_settings() -> Iterator[tuple[Any, str]]:
    """The add-on's settings that name a file to read, as their holders and names. Blender knows nothing of them."""
    if not is_registered():
        return
    objects: list[Any] = list(bpy.data.objects)
    scenes: list[Any] = list(bpy.data.scenes)
    shots = [obj.camerai for obj in objects if obj.type == "CAMERA"]
    shots += [scene.camerai.new_shot for scene in scenes]
    for shot in shots:
        yield from ((shot, name) for name in PATH_SETTINGS)
    for scene in scenes:
        yield scene.camerai.film, "speech"
        yield scene.camerai.film, "style_file"
        yield scene.camerai, "gaze"


def whole_path(path: str, library: Any = None, start: Path | None = None) -> Path:
    """A path as Blender reads it: with either slash, and with .. undoing the name before it even if that is a link.

    A relative one leads from its library's folder, or from `start`, or else from the open file's folder.
    """
    if path.startswith("//"):
        folder = whole_path(library.filepath).parent if library else start or Path(bpy.data.filepath).parent
        path = f"{folder}/{path[2:]}"
    return Path(os.path.normpath(path.replace("\\", "/")))


def _files_of(blocks: Iterable[Any]) -> Iterator[Path]:
    for block in blocks:
        if block.filepath and block.users and not getattr(block, "packed_file", None):
            path = whole_path(block.filepath, block.library)
            is_series = getattr(block, "source", "") in _SERIES or getattr(block, "is_sequence", False)
            yield from _series_of(path) if is_series else [path]


def _series_of(path: Path) -> list[Path]:
    """The frames of a sequence or the tiles of an image: the files whose names differ from this only in its number."""
    pattern = _NUMBER.sub("#", path.name)
    return [file for file in path.parent.glob("*") if _NUMBER.sub("#", file.name) == pattern]


def _footage() -> Iterator[Path]:
    """The files of the image and movie strips in every scene."""
    for scene in bpy.data.scenes:
        for strip in all_strips(scene):
            if strip.type == "MOVIE":
                yield whole_path(strip.filepath, scene.library)
            elif strip.type == "IMAGE":
                folder = whole_path(strip.directory, scene.library)
                yield from (folder / element.filename for element in strip.elements)


def _other_files() -> set[Path]:
    """What modifiers and nodes read, such as a mesh cache or a lamp's IES file. A text has its own copy of its file."""
    listed = {whole_path(path) for path in _without_blend_files(bpy.utils.blend_paths(absolute=True))}
    blocks = [block for kind in (*_READ_FROM_FILES, "texts") for block in getattr(bpy.data, kind)]
    paths = listed - {whole_path(block.filepath, block.library) for block in blocks}
    return {path for path in paths if path.is_file()}


def _without_blend_files(paths: Iterable[str]) -> list[str]:
    """Blender also lists the files that data was once appended from, which it no longer reads."""
    return [path for path in paths if not path.lower().endswith(".blend")]
