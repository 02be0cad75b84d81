"""The passes that the compositor's File Output nodes write. Blender puts those in place itself."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...exports.render_paths import RenderFiles
from ..data.overrides import Overrides
from .compositor import file_outputs
from .used_files import whole_path

_FOLDER = "directory" if bpy.app.version >= (5, 0) else "base_path"
_MULTILAYER = "OPEN_EXR_MULTILAYER"
_TEMPLATE = re.compile(r"\{[^{}]*\}")  # such as {camera_name}, which Blender fills in from 4.5 on
# By format, where that is not just the format's name.
_EXTENSIONS = {
    "JPEG": ".jpg",
    "JPEG2000": ".j??",
    "OPEN_EXR": ".exr",
    _MULTILAYER: ".exr",
    "TIFF": ".tif",
    "TARGA": ".tga",
    "TARGA_RAW": ".tga",
    "CINEON": ".cin",
    "IRIS": ".rgb",
}


@contextmanager
def passes_in(scene: Any, subfolder: str) -> Iterator[None]:
    """Has each node write to a folder inside its own, if one is named."""
    with Overrides() as overrides:
        for node in file_outputs(scene) if subfolder else ():
            folder, start = _split_path(node)
            overrides.put(node, _FOLDER, f"{folder}{subfolder}/{start}")
        yield


def passes_there(scene: Any, subfolder: str, frames: range) -> list[Path]:
    """The files that the passes of some frames would replace."""
    views = ("", *(view.file_suffix for view in scene.render.views if scene.render.use_multiview))
    found = set()
    for node in file_outputs(scene):
        folder = whole_path(_split_path(node)[0]) / subfolder
        for name, image_format in _names(node):
            extension = _EXTENSIONS.get(image_format, f".{image_format.lower()}")
            wild = Path(_TEMPLATE.sub("*", glob.escape(str(folder / name.removesuffix(extension)))))
            stem = wild.name if "#" in wild.name else f"{wild.name}####"
            for path in RenderFiles(wild.with_name(stem + extension), False, views).all(frames):
                found.update(glob.glob(str(path)))  # noqa: PTH207
    return sorted(map(Path, found))


def pass_folders(scene: Any) -> list[Path]:
    """Folders under which all the passes go, whatever is filled in for a template."""
    folders = [whole_path(_split_path(node)[0]).absolute() for node in file_outputs(scene)]
    return [next(one for one in (folder, *folder.parents) if "{" not in str(one)) for folder in folders]


def _split_path(node: Any) -> tuple[str, str]:
    """A node's folder, with a slash at its end, and the start of a file's name.

    Only a multilayer file's path in Blender 4 has the latter.
    """
    path = getattr(node, _FOLDER)
    start = ""
    if _FOLDER == "base_path" and node.format.file_format == _MULTILAYER:
        start = re.split(r"[/\\]", path)[-1]
    folder = path.removesuffix(start)
    if folder and not folder.endswith(("/", os.sep)):
        folder += "/"
    return folder, start


def _names(node: Any) -> Iterator[tuple[str, str]]:
    """What each of a node's files is called before it gets a number, and its format. The name is never empty."""
    start = getattr(node, "file_name", _split_path(node)[1])
    if node.format.file_format == _MULTILAYER:
        yield start or "####", _MULTILAYER
    elif _FOLDER == "directory":
        for item in node.file_output_items:
            yield start + item.name or "####", (item if item.override_node_format else node).format.file_format
    else:
        for slot in node.file_slots:
            yield slot.path or "####", (node if slot.use_node_format else slot).format.file_format
