"""What a scene's compositor does to its picture, and the passes that its File Output nodes write."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...exports.render_paths import RenderFiles
from ..data.curves import is_animated
from ..data.temporary import Overrides
from .used_files import whole_path

_MOVING = {
    f"CompositorNode{name}"
    for name in (
        "CornerPin",
        "Crop",
        "Displace",
        "Flip",
        "Lensdist",
        "MapUV",
        "MovieDistortion",
        "PlaneTrackDeform",
        "Rotate",
        "Scale",
        "Stabilize",
        "Transform",
        "Translate",
    )
}
_RENDER_LAYERS = "CompositorNodeRLayers"
_FILE_OUTPUT = "CompositorNodeOutputFile"
_INPUT = "NodeGroupInput"
_OUTPUTS = ("CompositorNodeComposite", "NodeGroupOutput")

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


def compositor_trees(scene: Any) -> list[Any]:
    """The node trees that a render of the scene runs."""
    if not scene.render.use_compositing:
        return []
    if bpy.app.version < (5, 0):
        trees = [scene.node_tree] if scene.use_nodes else []
    elif hasattr(scene, "compositor_effects"):
        trees = [effect.node_group for effect in scene.compositor_effects if effect.enable_for_render]
    else:
        trees = [scene.compositing_node_group]
    return [tree for tree in trees if tree]


def compositor_scenes(scene: Any) -> list[Any]:
    """The scene, and each other one that its compositor has Blender render."""
    nodes = [node for tree in compositor_trees(scene) for node in _nodes_in(tree, _RENDER_LAYERS)]
    return list(dict.fromkeys([scene, *(node.scene for node in nodes if node.scene)]))


def file_outputs(scene: Any) -> list[Any]:
    """The File Output nodes that a render of the scene runs, also inside groups."""
    return list(dict.fromkeys(node for tree in compositor_trees(scene) for node in _nodes_in(tree, _FILE_OUTPUT)))


def shows_the_render(tree: Any, scene: Any) -> bool:
    """Whether the scene's own render has any part in the tree's output."""
    for node in _between_render_and_output(tree, tree.links):
        scenes = [layers.scene for layers in _nodes_of(node, _RENDER_LAYERS)]
        if node.bl_idname == _INPUT or scene in scenes or None in scenes:
            return True
    return False


def moving_nodes(tree: Any) -> Iterator[Any]:
    """The nodes that move or crop the render on its way to the tree's output, also inside groups.

    Where the render gets there in colour, what joins it as a single channel is only a mask, such as a vignette.
    """
    in_colour = [link for link in tree.links if link.from_socket.type == link.to_socket.type == "RGBA"]
    between = _between_render_and_output(tree, in_colour) or _between_render_and_output(tree, tree.links)
    for node in tree.nodes:
        if node.mute or node not in between:
            continue
        if node.bl_idname in _MOVING and not _only_disperses(node):
            yield node
        elif group := getattr(node, "node_tree", None):
            yield from moving_nodes(group)


def _only_disperses(node: Any) -> bool:
    """Whether a node is a Lens Distortion that is there for its colour fringes alone."""
    if node.bl_idname != "CompositorNodeLensdist":
        return False
    amount = next(socket for socket in node.inputs if socket.name.startswith("Distort"))
    return amount.default_value == 0 and not amount.is_linked and not is_animated(amount, "default_value")


def _between_render_and_output(tree: Any, links: Iterable[Any]) -> set[Any]:
    """The nodes on any route over these links, with those at its ends."""
    forwards = [(link.from_node, link.to_node) for link in links if not link.is_muted]
    backwards = [(end, start) for start, end in forwards]
    sources = [node for node in tree.nodes if node.bl_idname == _INPUT or _nodes_of(node, _RENDER_LAYERS)]
    outputs = [node for node in tree.nodes if node.bl_idname in _OUTPUTS]
    return _reached(sources, forwards) & _reached(outputs, backwards)


def _nodes_in(tree: Any, kind: str) -> list[Any]:
    return [found for node in tree.nodes for found in _nodes_of(node, kind)]


def _nodes_of(node: Any, kind: str) -> list[Any]:
    """The nodes of a kind that a node is or, as a group, holds."""
    if node.mute:
        return []
    if group := getattr(node, "node_tree", None):
        return _nodes_in(group, kind)
    return [node] if node.bl_idname == kind else []


def _reached(starts: Iterable[Any], links: list[tuple[Any, Any]]) -> set[Any]:
    """The nodes that links lead to from the starts, which are among them."""
    reached = set(starts)
    while further := {end for start, end in links if start in reached} - reached:
        reached |= further
    return reached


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
