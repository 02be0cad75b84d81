"""The shot list's buttons."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context

from ..camerai_addon.audit.report import Report
from ..camerai_addon.blender.bake import bake_all, saved_shots
from ..camerai_addon.blender.camera.choice import new_shot_camera
from ..camerai_addon.blender.camera.keys import copy_keyed_settings
from ..camerai_addon.blender.camera.markers import (
    bind,
    cut_to,
    frame_of,
    frame_of_cut,
    is_enabled,
    listed_frames,
    marked_frames,
    marked_shots,
    marker_at,
    shots_of,
    shown_runs,
    unbind,
)
from ..camerai_addon.blender.capture.cast import find_target
from ..camerai_addon.blender.data.names import find_camera
from ..camerai_addon.blender.saved.pins import hand_over_pins
from ..camerai_addon.blender.saved.shot import current_camera, store_shot
from ..camerai_addon.blender.ui.selection import panel_shot
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work
from .editing import EditOperator
from .stepwise import StepwiseOperator


class CAMERAI_OT_add_shot(EditOperator):
    bl_idname = "camerai.add_shot"
    bl_label = "Add Shot"
    bl_description = "Cut to a new camera at this frame. It starts with this shot's settings, and its later pins"

    def edit(self, settings: Any) -> None:
        scene: Any = bpy.context.scene
        shot = panel_shot(bpy.context)
        before = current_camera(scene)
        cut = frame_of_cut(scene, scene.frame_current)
        find_target(scene, shot)
        if marker_at(scene, cut):
            raise CameraiError(f"there is a cut at frame {cut} already; go to another frame")
        if before and not marked_frames(scene, before) and (start := listed_frames(scene, before)[0]) < cut:
            bind(scene, before, start)
        camera = new_shot_camera(scene, before, f"Shot {len(shots_of(scene)) + 1}")
        store_shot(scene, camera, replace(shot, frames=None, repair=None, pins=()))
        copy_keyed_settings(settings, camera)
        bind(scene, camera, cut)
        hand_over_pins(settings, camera.camerai, *marked_frames(scene, camera))
        scene.camera = camera
        scene.camerai.camera = camera


class CAMERAI_OT_cut_to_shot(EditOperator):
    bl_idname = "camerai.cut_to_shot"
    bl_label = "Cut to This Shot"
    bl_description = "Cut to this shot's camera at this frame. It keeps the shots that it has"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Choose a shot in the list")
        return bool(current_camera(context.scene))

    def edit(self, settings: Any) -> None:
        scene: Any = bpy.context.scene
        camera: Any = current_camera(scene)
        cut = frame_of_cut(scene, scene.frame_current)
        if not is_enabled(scene, camera, cut):
            raise CameraiError(f"{camera.name} is disabled in renders, so Blender would not cut to it")
        if any(cut in run for run in shown_runs(scene, camera)):
            raise CameraiError(f"markers show {camera.name} at frame {cut} already; go to another frame")
        _keep_opening(scene, camera, cut)
        cut_to(scene, camera, cut)
        if settings.use_range:
            first, last = marked_frames(scene, camera)
            settings.frame_start = min(settings.frame_start, first)
            settings.frame_end = max(settings.frame_end, last)
        scene.camera = camera


def _keep_opening(scene: Any, camera: Any, cut: int) -> None:
    """Marks the camera that the scene opens on, where a cut would become the earliest and so take those frames."""
    shots = marked_shots(scene)
    opening = shots[0].camera if shots else scene.camera
    is_earliest = not shots or cut <= frame_of(scene, shots[0].marker)
    if is_earliest and cut > scene.frame_start and opening not in (None, camera):
        cut_to(scene, opening, scene.frame_start)


class CAMERAI_OT_bind_shot(EditOperator):
    bl_idname = "camerai.bind_shot"
    bl_label = "Bind Shot"
    bl_description = "Cut to this camera with a timeline marker at its first frame, or take its markers away"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"camera": StringProperty()}

    def edit(self, settings: Any) -> None:
        scene = bpy.context.scene
        camera = find_camera(scene, self.properties.camera)
        if marked_frames(scene, camera):
            unbind(scene, camera)
        else:
            bind(scene, camera, listed_frames(scene, camera)[0])


class CAMERAI_OT_rebake_all(StepwiseOperator):
    bl_idname = "camerai.rebake_all"
    bl_label = "Re-bake All"
    bl_description = "Bake every shot in the list, each with its own settings"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("The list is empty")
        return bool(shots_of(context.scene))

    def work(self, context: Context) -> Work[list[Report]]:
        return bake_all(saved_shots())
