"""What a scene's compositor does to its picture."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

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


def moving_nodes(tree: Any) -> Iterator[Any]:
    """The nodes between the render and the tree's output that move or crop it, also inside groups."""
    links = [(link.from_node, link.to_node) for link in tree.links if not link.is_muted]
    sources = [node for node in tree.nodes if node.bl_idname == "NodeGroupInput" or _reads_the_render(node)]
    outputs = [node for node in tree.nodes if node.bl_idname in _OUTPUTS]
    between = _reached(sources, links) & _reached(outputs, [(end, start) for start, end in links])
    for node in tree.nodes:
        if node.mute or node not in between:
            continue
        if node.bl_idname in _MOVING:
            yield node
        elif group := getattr(node, "node_tree", None):
            yield from moving_nodes(group)


def _reads_the_render(node: Any) -> bool:
    if group := getattr(node, "node_tree", None):
        return any(_reads_the_render(inner) for inner in group.nodes)
    return node.bl_idname == _RENDER_LAYERS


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
