"""Stepping through the scene as a render would see it, and putting everything back afterwards."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import bpy
from bpy.types import Depsgraph, Object, Scene

from ...shot.shot import check_frames
from .as_rendered import INSTANCING, show_as_rendered
from .temporary import Overrides, temporary_handler

_CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def frame_range(scene: Scene, chosen: tuple[int, int] | None = None) -> range:
    """The chosen frames, else the preview range where one is on, else the scene's."""
    preview = (scene.frame_preview_start, scene.frame_preview_end)
    whole = (scene.frame_start, scene.frame_end)
    first, last = check_frames(chosen or (preview if scene.use_preview_range else whole))
    return range(first, last + 1)


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def metres_a_unit(scene: Any) -> float:
    return scene.unit_settings.scale_length if scene.unit_settings.system != "NONE" else 1.0


@contextmanager
def visiting(
    scene: Scene, needed: Collection[Object] = (), included: Collection[Object] = (), plain_skins: bool = False
) -> Iterator[None]:
    """Lets the timeline be stepped through. The frame, the mode, the selection and its pose come back.

    The `needed` objects are evaluated even if they do not render, and the `included` ones even in a collection that
    the view layer excludes. `plain_skins` leaves skinned meshes unsubdivided.
    """
    layer = bpy.context.view_layer
    layer.update()  # takes in objects that a script has only just added
    frame = scene.frame_current
    subframe = scene.frame_subframe
    with Overrides() as overrides:
        for obj in [obj for obj in included if layer.objects.get(obj.name) != obj]:
            overrides.afterwards(partial(scene.collection.objects.unlink, obj))
            scene.collection.objects.link(obj)
        layer.update()
        for obj in layer.objects.selected:
            overrides.afterwards(_unkeyed_pose(obj))
        overrides.afterwards(lambda: scene.frame_set(frame, subframe=subframe))
        if (active := layer.objects.active) and active.mode == "EDIT":  # its mesh is out of reach until it is left
            overrides.afterwards(partial(_edit_again, active))
            bpy.ops.object.mode_set(mode="OBJECT")
        for obj in layer.objects.selected:  # hiding deselects
            overrides.afterwards(partial(_select_again, obj))
        show_as_rendered(overrides, scene, layer, needed, plain_skins)
        yield


def go_to_start(scene: Scene, frame: int) -> tuple[set[Object], set[Object]]:
    """Goes to a frame, and learns from Blender itself whose place, and whose shape, depends on time."""
    moving = set()
    deforming = set()

    def note_updates(_: Scene, graph: Depsgraph) -> None:
        for update in graph.updates:
            if isinstance(obj := update.id.original, Object):
                if update.is_updated_transform:
                    moving.add(obj)
                if update.is_updated_geometry:
                    deforming.add(obj)

    with Overrides() as overrides:
        for modifier in _scatterings():
            overrides.put(modifier, "show_viewport", False)
        scene.frame_set(frame)  # takes in any edits, which would otherwise show as updates too
        with temporary_handler(bpy.app.handlers.frame_change_post, note_updates):
            scene.frame_set(frame)
    return moving, deforming


def _scatterings() -> Iterator[Any]:
    """The modifiers of hair that only scatters objects. Blender counts all particles as changing; these never do."""
    obj: Any
    for obj in bpy.data.objects:
        for modifier in obj.modifiers:
            if modifier.type == "PARTICLE_SYSTEM" and not (system := modifier.particle_system).use_hair_dynamics:
                settings = system.settings
                if settings.type == "HAIR" and settings.render_type in INSTANCING and not settings.animation_data:
                    yield modifier


def _unkeyed_pose(obj: Any) -> Callable[[], None]:
    """A function that puts back an object's present pose. A change of frame loses that unless it was keyed."""

    def channels() -> Iterator[tuple[Any, str]]:
        holders = [obj, *(obj.pose.bones if obj.pose else ())] if obj.animation_data else []
        return ((holder, name) for holder in holders for name in _CHANNELS)

    before = [getattr(holder, name)[:] for holder, name in channels()]

    def put_back() -> None:
        for (holder, name), values in zip(channels(), before, strict=False):
            if getattr(holder, name)[:] != values:
                setattr(holder, name, values)

    return put_back


def _edit_again(obj: Object) -> None:
    if bpy.context.view_layer.objects.active == obj:
        bpy.ops.object.mode_set(mode="EDIT")


def _select_again(obj: Object) -> None:
    if not obj.select_get() and obj.visible_get():
        obj.select_set(True)
