"""The Bake Chase Camera button."""

from bpy.types import Context

from ..camerai_addon.audit.report import Report
from ..camerai_addon.blender.bake import bake
from ..camerai_addon.blender.ui.selection import panel_shot
from ..camerai_addon.support.progress import Work
from .stepwise import StepwiseOperator


class CAMERAI_OT_bake_chase(StepwiseOperator):
    bl_idname = "camerai.bake_chase"
    bl_label = "Bake Chase Camera"
    bl_description = "Keyframe a camera that follows the subject, keeps it in view and stays out of walls"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[Report]:
        return bake(panel_shot(context, profile=None))
