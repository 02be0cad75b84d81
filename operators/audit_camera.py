"""The Audit Camera button."""

from typing import Any

import bpy
from bpy.types import Context

from ..camerai_addon.audit.report import Report
from ..camerai_addon.blender.bake import inspect
from ..camerai_addon.blender.commit import keep_audit
from ..camerai_addon.blender.saved.shot import shown_camera
from ..camerai_addon.blender.ui.selection import shown_shot
from ..camerai_addon.shot.shot import Shot
from ..camerai_addon.support.progress import Work
from .stepwise import CameraOperator


class CAMERAI_OT_audit(CameraOperator):
    bl_idname = "camerai.audit"
    bl_label = "Audit Camera"
    bl_description = "List the frames in which the camera loses the subject or touches the set"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[Report]:
        return _audit_and_list(shown_shot(context), shown_camera(context.scene))


def _audit_and_list(shot: Shot, camera: Any) -> Work[Report]:
    audit = (yield from inspect(shot)).audit
    keep_audit(bpy.context.scene, camera, audit)
    return audit.report
