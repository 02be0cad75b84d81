"""Stepping through the scene as a render would see it, and putting everything back afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import bpy
from bpy.types import Depsgraph, LayerCollection, Object, Scene, ViewLayer

from ..shot import check_frames
from .keys import curves_on
from .presence import ever_rendered


class Changing(NamedTuple):
    """The objects whose place, and whose shape, depends on time."""

    moving: set[Object]
    deforming: set[Object]


def frame_range(scene: Scene, chosen: tuple[int, int] | None = None) -> range:
    """The chosen frames, else the preview range where one is on, else the scene's."""
    preview, whole = (scene.frame_preview_start, scene.frame_preview_end), (scene.frame_start, scene.frame_end)
    first, last = check_frames(chosen or (preview if scene.use_preview_range else whole))
    return range(first, last + 1)


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def rendered_objects(layer: ViewLayer) -> set[Object]:
    return {
        obj for branch in _rendered(layer.layer_collection) for obj in branch.collection.objects if ever_rendered(obj)
    }


@contextmanager
def visiting(scene: Scene, layer: ViewLayer) -> Iterator[None]:
    """Lets the timeline be stepped through, and returns to the current frame."""
    with ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        if (active := layer.objects.active) and active.mode == "EDIT":  # its mesh is out of reach until it is left
            undo.callback(bpy.ops.object.mode_set, mode="EDIT")
            bpy.ops.object.mode_set(mode="OBJECT")
        with shown_in_viewport(layer):
            yield


@contextmanager
def shown_in_viewport(layer: ViewLayer) -> Iterator[None]:
    """Shows what is hidden only in the viewport, which Blender would not evaluate."""
    layer.update()  # takes in objects that a script has only just added
    with ExitStack() as undo:
        branches = list(_rendered(layer.layer_collection))
        for curve in [curve for obj in layer.objects for curve in curves_on(obj, "hide_viewport") if not curve.mute]:
            curve.mute = True
            undo.callback(setattr, curve, "mute", False)
        holder: Any
        for holder in [*branches, *(branch.collection for branch in branches), *layer.objects]:
            if holder.hide_viewport:
                holder.hide_viewport = False
                undo.callback(setattr, holder, "hide_viewport", True)
        for obj in list(layer.objects):
            if obj.hide_get(view_layer=layer):
                obj.hide_set(False, view_layer=layer)
                undo.callback(obj.hide_set, True, view_layer=layer)
        yield


def go_to_start(scene: Scene, frame: int) -> Changing:
    """Goes to a frame, and learns from Blender itself what it evaluates anew whenever the frame changes."""
    changing = Changing(set(), set())

    def note_updates(_: Scene, graph: Depsgraph) -> None:
        for update in graph.updates:
            if isinstance(obj := update.id.original, Object):
                if update.is_updated_transform:
                    changing.moving.add(obj)
                if update.is_updated_geometry:
                    changing.deforming.add(obj)

    scene.frame_set(frame)  # takes in any edits, which would otherwise show as updates too
    handlers: list[Any] = bpy.app.handlers.frame_change_post
    handlers.append(note_updates)
    try:
        scene.frame_set(frame)
    finally:
        handlers.remove(note_updates)
    return changing


def _rendered(branch: LayerCollection) -> Iterator[LayerCollection]:
    if not branch.collection.hide_render:
        if not branch.exclude:
            yield branch
        for child in branch.children:
            yield from _rendered(child)
