"""The first screen: what a first bake needs, and how it went."""

from typing import Any

from bpy.types import Context

from ..camerai_addon.blender.character import Ties
from ..camerai_addon.blender.saved_shot import current_camera, settings_of
from ..operators.selection import NO_TARGET, picked_target
from .sidebar import SidebarPanel, paragraph


class CAMERAI_PT_chase(SidebarPanel):
    bl_label = "Chase Camera"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        layout = self.form()
        settings, target = settings_of(scene, current_camera(scene)), picked_target(context)
        layout.prop(settings, "target", placeholder="Selected")
        layout.prop(scene.camerai, "camera", icon="CAMERA_DATA", placeholder="New")
        if target:
            paragraph(layout, context, f"Follows {Ties(scene).character(target).describe()}", "OUTLINER_OB_ARMATURE")
        else:
            paragraph(layout, context, NO_TARGET, "INFO")

        button = layout.row()
        button.scale_y = 1.5
        button.operator("camerai.bake_chase", icon="OUTLINER_OB_CAMERA")
        layout.operator("camerai.delete_bake", icon="TRASH")

        if settings.verdict:
            paragraph(layout, context, settings.verdict, "INFO" if settings.problems else "CHECKMARK")
        for note in settings.notes:
            paragraph(layout, context, note.name, "ERROR")
