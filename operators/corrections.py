"""Changing part of a camera's track: Re-bake Range, Fix These Frames and Repair Camera."""

from typing import Any

from bpy.props import IntProperty
from bpy.types import Context

from ..camerai_addon.audit.report import Report
from ..camerai_addon.blender.bake import bake, fix_span
from ..camerai_addon.blender.camera.choice import repair_of
from ..camerai_addon.blender.camera.keys import has_bake
from ..camerai_addon.blender.saved.shot import current_camera, load_shot, shown_camera
from ..camerai_addon.blender.ui.selection import panel_settings, panel_shot, picked_target
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work
from .stepwise import CameraOperator, StepwiseOperator


class _PartialBake(StepwiseOperator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not ((camera := current_camera(context.scene)) and has_bake(camera)):
            cls.poll_message_set("This camera has no bake. For one of your own, use Repair Camera")
            return False
        return super().poll(context)


class CAMERAI_OT_rebake_range(_PartialBake):
    bl_idname = "camerai.rebake_range"
    bl_label = "Re-bake Range"
    bl_description = "Bake these frames again, with the present settings and pins. Keys outside them stay as they are"

    def work(self, context: Context) -> Work[Report]:
        panel: Any = context.scene.camerai  # type: ignore[attr-defined]
        return bake(panel_shot(context, rebake=(panel.rebake_start, panel.rebake_end)))


class CAMERAI_OT_fix_span(_PartialBake):
    bl_idname = "camerai.fix_span"
    bl_label = "Fix These Frames"
    bl_description = "Search again for a better way through these frames, and two seconds on either side"
    __annotations__ = {"row": IntProperty(description="The audit's row, from 0", min=0)}

    def work(self, context: Context) -> Work[Report]:
        problems = panel_settings(context).problems
        if (row := self.properties.row) >= len(problems):
            raise CameraiError(f"the audit has no row {row}")
        return fix_span(panel_shot(context), problems[row].first, problems[row].last)


class CAMERAI_OT_repair_camera(CameraOperator):
    bl_idname = "camerai.repair_camera"
    bl_label = "Repair Camera"
    bl_description = "Make a copy of your own camera that differs only where it is blocked or collides"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[Report]:
        camera = shown_camera(context.scene)
        target = picked_target(context)
        is_a_repair = camera.camerai.use_repair and camera.camerai.repair
        source = camera.camerai.repair if is_a_repair else camera
        return bake(load_shot(context.scene, repair_of(context.scene, source), target=target.name, repair=source.name))
