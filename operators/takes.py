"""Baking takes, and keeping one."""

from typing import Any

from bpy.types import Context, Operator

from ..camerai_addon.audit.report import Report
from ..camerai_addon.blender.bake import bake
from ..camerai_addon.blender.saved.shot import current_camera
from ..camerai_addon.blender.takes import keep_take, takes_of
from ..camerai_addon.blender.ui.selection import panel_shot
from ..camerai_addon.support.progress import Work
from .stepwise import StepwiseOperator


class CAMERAI_OT_bake_takes(StepwiseOperator):
    bl_idname = "camerai.bake_takes"
    bl_label = "Bake Takes"
    bl_description = "Bake the shot as it is and in other ways, each on a camera of its own, and rank them"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[Report]:
        return bake(panel_shot(context, takes=context.scene.camerai.takes))  # type: ignore[attr-defined]


class CAMERAI_OT_keep_take(Operator):
    bl_idname = "camerai.keep_take"
    bl_label = "Keep This Take"
    bl_description = "Make this take the shot's camera, and delete the others"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("This camera has no other takes")
        return bool((camera := current_camera(context.scene)) and takes_of(context.scene, camera))

    def execute(self, context: Context) -> set[Any]:
        for note in keep_take(context.scene, current_camera(context.scene)):
            self.report({"WARNING"}, note)
        return {"FINISHED"}
