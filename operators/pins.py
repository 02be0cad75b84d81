"""Pinning the camera."""

from typing import Any

import bpy
from bpy.props import EnumProperty
from bpy.types import Context
from mathutils import Matrix

from ..camerai_addon.blender.camera.markers import marked_frames, shots_of
from ..camerai_addon.blender.capture.cast import find_cast
from ..camerai_addon.blender.capture.direction import anchor
from ..camerai_addon.blender.data.timeline import frame_rate
from ..camerai_addon.blender.saved.pins import put_pin
from ..camerai_addon.blender.saved.shot import current_camera
from ..camerai_addon.blender.ui.selection import panel_shot
from ..camerai_addon.support.errors import CameraiError
from .editing import EditOperator

_TRIP = 4.0  # seconds on either side of a new pin that Re-bake Range is set to
_SOURCES = {
    "CAMERA": "Make the next bake pass through where the camera is now, at this frame",
    "VIEW": "Make the next bake pass through this view, at this frame",
}


class CAMERAI_OT_pin(EditOperator):
    bl_idname = "camerai.pin"
    bl_label = "Pin"
    __annotations__ = {"source": EnumProperty(items=[(name, name.title(), tip) for name, tip in _SOURCES.items()])}

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return _SOURCES[properties.source]

    def execute(self, context: Context) -> set[Any]:
        scene: Any = context.scene
        if scene.camera in shots_of(scene) and marked_frames(scene, current_camera(scene)):
            scene.camerai.camera = scene.camera  # a cut may have taken the view to another shot than the panel's
        return super().execute(context)

    def edit(self, settings: Any) -> None:
        scene: Any = bpy.context.scene
        matrix = _view() if self.properties.source == "VIEW" else _camera()
        put_pin(settings, scene.frame_current, matrix, _anchor(settings) if scene.camerai.pin_relative else None)
        trip = round(_TRIP * frame_rate(scene))
        scene.camerai.rebake_start = scene.frame_current - trip
        scene.camerai.rebake_end = scene.frame_current + trip


class CAMERAI_OT_switch_pin(EditOperator):
    bl_idname = "camerai.switch_pin"
    bl_label = "Switch Pin"
    bl_description = "Fix the chosen pin in the world, or make it relative to the subject. It stays where it is"
    bl_options = {"UNDO", "INTERNAL"}

    def edit(self, settings: Any) -> None:
        if not 0 <= settings.pin < len(settings.pins):
            raise CameraiError("no pin is chosen")
        row = settings.pins[settings.pin]
        bpy.context.scene.frame_set(row.frame)
        space = _anchor(settings)
        own = Matrix.LocRotScale(row.location, row.rotation, None)
        if row.relative:
            put_pin(settings, row.frame, space @ own, anchor=None)
        else:
            put_pin(settings, row.frame, own, anchor=space)


def _camera() -> Any:
    if not (camera := current_camera(bpy.context.scene)):
        raise CameraiError("there is no camera to pin yet; pin the view, or bake first")
    return camera.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world


def _view() -> Any:
    if not (view := getattr(bpy.context.space_data, "region_3d", None)):
        raise CameraiError("a view can only be pinned in the 3D Viewport")
    if not view.is_perspective:
        raise CameraiError("an orthographic view has no place to put the camera; switch to perspective")
    return view.view_matrix.inverted()


def _anchor(settings: Any) -> Any:
    target = find_cast(bpy.context.scene, panel_shot(bpy.context, profile=None, pins=())).target
    return anchor(target, bpy.context.evaluated_depsgraph_get(), settings.forward)
