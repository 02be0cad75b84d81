"""The Bake Shot and Frame This Moment buttons."""

from bpy.types import Context

from ..camerai_addon.audit.report import Report
from ..camerai_addon.blender.bake import bake, frame_shot
from ..camerai_addon.blender.saved.profile import load_profile
from ..camerai_addon.blender.ui.selection import panel_settings, panel_shot
from ..camerai_addon.shot.shot import Shot
from ..camerai_addon.support.progress import Work
from .stepwise import StepwiseOperator


class CAMERAI_OT_bake_profile(StepwiseOperator):
    bl_idname = "camerai.bake_profile"
    bl_label = "Bake Shot"
    bl_description = "Keyframe a camera that composes the picture as the preset asks, and stays out of walls"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[Report]:
        return bake(_composed(context))


class CAMERAI_OT_frame_shot(StepwiseOperator):
    bl_idname = "camerai.frame_shot"
    bl_label = "Frame This Moment"
    bl_description = "Place the camera as the preset asks at the current frame, without keys"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[Report]:
        return frame_shot(_composed(context), context.scene.frame_current)


def _composed(context: Context) -> Shot:
    return panel_shot(context, profile=load_profile(panel_settings(context).profile))
