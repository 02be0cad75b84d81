"""What a render shows of the scene, and how to make the viewport's scene the same.

A render's own dependency graph can only be had inside a render, which blocks Blender until it ends.
"""

from collections.abc import Collection, Iterator
from functools import partial, reduce
from typing import Any

import bpy
from bpy.types import LayerCollection, Object, Scene, ViewLayer

from .character import skinning_rig
from .curves import is_animated
from .materials import WORKBENCH
from .temporary import Overrides

# For each type of modifier, the setting that the viewport uses, and the one that a render uses in its place.
_DETAIL = {
    "SUBSURF": ("levels", "render_levels"),
    "MULTIRES": ("levels", "render_levels"),
    "SCREW": ("steps", "render_steps"),
    "OCEAN": ("viewport_resolution", "resolution"),
}
_COARSE = 500  # vertices
INSTANCING = ("OBJECT", "COLLECTION")  # what a particle system may render as


def blinks(obj: Object) -> bool:
    return is_animated(obj, "hide_render") or is_animated(obj, "visible_camera")


def ever_rendered(obj: Object) -> bool:
    return not obj.hide_render or is_animated(obj, "hide_render")


def ever_meets_camera_rays(obj: Object) -> bool:
    return _meets_camera_rays(obj) or is_animated(obj, "visible_camera")


def is_there(owner: Object, source: Object) -> bool:
    """Whether camera rays meet a piece at the current frame. Particles and nodes show even a hidden source."""
    return is_shown(owner) and (owner.instance_type != "COLLECTION" or is_shown(source))


def is_held_out(owner: Object, source: Object) -> bool:
    """Whether a piece leaves only a hole or a shadow in the picture, at the current frame."""
    engine = bpy.context.scene.render.engine
    if engine == WORKBENCH:
        return False
    catches_shadows = owner.is_shadow_catcher or source.is_shadow_catcher
    return owner.holdout_get() or (engine == "CYCLES" and catches_shadows)


def is_shown(obj: Object) -> bool:
    return _meets_camera_rays(obj) and not obj.hide_render


def _meets_camera_rays(obj: Object) -> bool:
    return obj.visible_camera or bpy.context.scene.render.engine == WORKBENCH


def show_as_rendered(
    overrides: Overrides, scene: Scene, layer: ViewLayer, needed: Collection[Object], plain_skins: bool
) -> None:
    """Sets the viewport's switches to their render values.

    The `needed` objects are evaluated even if they do not render. `plain_skins` is as in `visiting`.
    """
    needed = {*needed, *(obj for obj in layer.objects if obj.type in ("ARMATURE", "CAMERA"))}
    _match_hiding(overrides, needed)
    for shown, its_layer in with_backgrounds(scene, layer):
        _open_eyes(overrides, shown, its_layer)
    for obj in bpy.data.objects:
        _match_object(overrides, obj, scene.render, plain_skins)
    _match_data(overrides, scene.render)


def with_backgrounds(scene: Scene, layer: ViewLayer) -> Iterator[tuple[Scene, ViewLayer]]:
    """The scene, and each that is a background set behind it, with the view layer that it shows."""
    yield scene, layer
    while scene := scene.background_set:
        yield scene, next((one for one in scene.view_layers if one.use), scene.view_layers[0])


def rendered_branches(branch: LayerCollection, path: tuple[str, ...] = ()) -> Iterator[tuple[Any, tuple[str, ...]]]:
    """A view layer's collections that render, each with the names that lead to it."""
    if not branch.collection.hide_render:
        if not branch.exclude:
            yield branch, path
        for child in branch.children:
            yield from rendered_branches(child, (*path, child.name))


def instanced_objects() -> set[Object]:
    """The objects that are copied onto their parent, or in a collection that an Empty, particles or nodes may copy."""
    on_parents = {obj for obj in bpy.data.objects if obj.parent and obj.parent.instance_type in ("VERTS", "FACES")}
    return on_parents | {obj for collection in _instanced_collections() for obj in collection.objects}


def _instanced_collections() -> set[Any]:
    users: Any = bpy.data.user_map(subset=bpy.data.collections, value_types={"OBJECT", "NODETREE", "PARTICLE"})
    return {inner for outer, some in users.items() if some for inner in (outer, *outer.children_recursive)}


def _match_hiding(overrides: Overrides, needed: set[Object]) -> None:
    """Shows in the viewport what renders.

    What does not render is hidden only in an instanced collection, since elsewhere it may be a collider.
    """
    instanced = _instanced_collections()
    for collection in bpy.data.collections:
        if not collection.hide_render or not needed.isdisjoint(collection.all_objects):
            overrides.put(collection, "hide_viewport", False)
        elif collection in instanced:
            overrides.put(collection, "hide_viewport", True)
    members = {obj for collection in instanced for obj in collection.objects}
    for obj in bpy.data.objects:
        if obj in needed or ever_rendered(obj):
            overrides.put(obj, "hide_viewport", False)
        elif obj in members:
            overrides.put(obj, "hide_viewport", True)


def _open_eyes(overrides: Overrides, scene: Scene, layer: ViewLayer) -> None:
    """Shows what the Outliner's eye icons hide. Those belong to the view layer."""
    name = layer.name

    def close(path: tuple[str, ...]) -> None:
        top = scene.view_layers[name].layer_collection
        reduce(lambda branch, child: branch.children[child], path, top).hide_viewport = True

    def hide(obj: Object) -> None:
        if obj.name in scene.view_layers[name].objects:
            obj.hide_set(True, view_layer=scene.view_layers[name])

    for branch, path in list(rendered_branches(layer.layer_collection)):
        if branch.hide_viewport:
            overrides.afterwards(partial(close, path))
            branch.hide_viewport = False
    for obj in [obj for obj in layer.objects if obj.hide_get(view_layer=layer) and ever_rendered(obj)]:
        overrides.afterwards(partial(hide, obj))
        obj.hide_set(False, view_layer=layer)


def _match_object(overrides: Overrides, obj: Any, render: Any, plain_skins: bool) -> None:
    overrides.put(obj, "show_instancer_for_viewport", obj.show_instancer_for_render)
    for modifier in obj.modifiers:
        if not is_animated(modifier, "show_render"):
            overrides.put(modifier, "show_viewport", modifier.show_render)
        elif not is_animated(modifier, "show_viewport"):  # where both are keyed, they are keyed alike
            overrides.mirror(modifier, "show_viewport", "show_render")
        if modifier.type in _DETAIL:
            own, rendered = _DETAIL[modifier.type]
            detail = getattr(modifier, rendered)
            if own == "levels" and skinning_rig(obj):  # smoothing a skin anew at each frame is slow, and shifts little
                detail = min(detail, modifier.levels, render.simplify_subdivision if render.use_simplify else detail)
                if plain_skins:
                    detail = _levels_that_show(obj, detail)
            overrides.put(modifier, own, detail)


def _levels_that_show(skin: Any, levels: int) -> int:
    """The levels of subdivision that change a skin's outline. Only a coarse cage shrinks enough to notice."""
    if any(modifier.type in ("CLOTH", "SOFT_BODY") for modifier in skin.modifiers):
        return levels  # a simulation's cache fits one mesh only
    return min(levels, 1) if skin.type == "MESH" and len(skin.data.vertices) < _COARSE else 0


def _match_data(overrides: Overrides, render: Any) -> None:
    if render.use_simplify:
        overrides.put(render, "simplify_subdivision", render.simplify_subdivision_render)
        overrides.put(render, "simplify_child_particles", render.simplify_child_particles_render)
    for particles in bpy.data.particles:
        if particles.render_type in INSTANCING:
            overrides.put(particles, "display_method", "RENDER")
            overrides.put(particles, "display_percentage", 100)
            overrides.put(particles, "child_percent", particles.rendered_child_count)
    for curve in bpy.data.curves:
        if curve.render_resolution_u:
            for spline in curve.splines:
                overrides.put(spline, "resolution_u", curve.render_resolution_u)
    for ball in bpy.data.metaballs:
        overrides.put(ball, "resolution", ball.render_resolution)
    for tree in bpy.data.node_groups:
        for node in tree.nodes:
            if node.bl_idname == "GeometryNodeIsViewport":
                overrides.afterwards(tree.update_tag)  # Blender 5.3 does not notice a node's muting by itself
                overrides.put(node, "mute", True)  # it then says False
                tree.update_tag()
