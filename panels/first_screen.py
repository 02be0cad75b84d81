"""The first screen: what a first bake needs, and how it went."""

from typing import Any

from bpy.types import Context

from ..camerai_addon.blender.callbacks import roles_named
from ..camerai_addon.blender.character import Ties
from ..camerai_addon.blender.saved_shot import current_camera
from ..camerai_addon.blender.staleness import is_stale
from ..operators.selection import NO_TARGET, panel_settings, picked_target
from .sidebar import SidebarPanel, labelled, paragraph


class CAMERAI_PT_camera(SidebarPanel):
    bl_label = "Camera"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        layout, settings, target = self.form(), panel_settings(context), picked_target(context)
        title = (settings.profile.name or "Profile") if settings.use_profile else "Chase"
        title = f"Repair of {settings.repair.name}" if settings.repair else title
        labelled(layout, "Shot").menu("CAMERAI_MT_shots", text=title, translate=False)
        layout.prop(settings, "target", placeholder="Selected")
        for role in roles_named(settings) if settings.use_profile else ():
            _draw_role(layout, settings.roles[role])
        layout.prop(scene.camerai, "camera", icon="CAMERA_DATA", placeholder="New")
        if target:
            paragraph(layout, context, f"Follows {Ties(scene).character(target).describe()}", "OUTLINER_OB_ARMATURE")
        else:
            paragraph(layout, context, NO_TARGET, "INFO")

        button = layout.row()
        button.scale_y = 1.5
        bake = "repair_camera" if settings.repair else "bake_profile" if settings.use_profile else "bake_chase"
        button.operator(f"camerai.{bake}", icon="OUTLINER_OB_CAMERA")
        if settings.use_profile:
            layout.operator("camerai.frame_shot", icon="VIEW_CAMERA")
        layout.operator("camerai.delete_bake", icon="TRASH")

        if (camera := current_camera(scene)) and is_stale(scene, camera):
            paragraph(layout, context, "The target's animation has changed since this bake.", "FILE_REFRESH")
        if settings.verdict:
            paragraph(layout, context, settings.verdict, "INFO" if settings.problems else "CHECKMARK")
        for note in settings.notes:
            paragraph(layout, context, note.name, "ERROR")


def _draw_role(layout: Any, role: Any) -> None:
    """Both pickers until one of them is filled."""
    pickers = labelled(layout, role.name.replace("_", " ").title())
    if role.object or not role.collection:
        pickers.prop(role, "object", text="")
    if not role.object:
        pickers.prop(role, "collection", text="")
