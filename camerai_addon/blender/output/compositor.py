"""What a scene's compositor does to its picture."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..data.curves import is_animated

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


def _reached(starts: Iterable[Any], links: Iterable[tuple[Any, Any]]) -> set[Any]:
    """The nodes that links lead to from the starts, which are among them."""
    following = defaultdict(list)
    for start, end in links:
        following[start].append(end)
    reached = set()
    waiting = list(starts)
    while waiting:
        node = waiting.pop()
        if node not in reached:
            reached.add(node)
            waiting += following[node]
    return reached
