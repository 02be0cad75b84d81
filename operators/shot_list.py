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
from ..camerai_addon.blender.camera.shot_list import bind, listed_frames, marked_frames, shots_of, unbind
from ..camerai_addon.blender.capture.cast import find_target
from ..camerai_addon.blender.data.names import find_camera
from ..camerai_addon.blender.saved.pins import hand_over_pins
from ..camerai_addon.blender.saved.shot import current_camera, store_shot
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work
from .editing import EditOperator
from .selection import panel_shot
from .stepwise import StepwiseOperator


class CAMERAI_OT_add_shot(EditOperator):
    bl_idname = "camerai.add_shot"
    bl_label = "Add Shot"
    bl_description = "Cut to a new camera at this frame. It starts with this shot's settings, and its later pins"

    def edit(self, settings: Any) -> None:
        scene: Any = bpy.context.scene
        shot = panel_shot(bpy.context)
        before = current_camera(scene)
        cut = scene.frame_current
        find_target(scene, shot)
        if any(marker.camera and marker.frame == cut for marker in scene.timeline_markers):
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


class CAMERAI_OT_bind_shot(EditOperator):
    bl_idname = "camerai.bind_shot"
    bl_label = "Bind Shot"
    bl_description = "Cut to this camera with a timeline marker at its first frame, or take its marker away"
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
