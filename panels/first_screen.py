"""The first screen: what a first bake needs, and how it went."""

from typing import Any

from bpy.types import Context

from ..camerai_addon.blender.camera.staleness import why_stale
from ..camerai_addon.blender.data.character import Ties
from ..camerai_addon.blender.saved.shot import current_camera
from ..operators.selection import NO_TARGET, panel_settings, picked_target
from .sidebar import SidebarPanel, labelled, paragraph, role_pickers, verdict_icon


class CAMERAI_PT_camera(SidebarPanel):
    bl_label = "Camera"

    def draw_header_preset(self, context: Context) -> None:
        settings = panel_settings(context)
        word, colon, _ = settings.verdict.partition(":")
        if colon:
            self.layout.label(text=word, icon=verdict_icon(settings))

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        layout = self.form()
        settings = panel_settings(context)
        target = picked_target(context)
        labelled(layout, "Shot").menu("CAMERAI_MT_shots", text=_title(settings), translate=False)
        layout.prop(settings, "target", placeholder="Selected")
        if settings.use_profile:
            role_pickers(layout, settings)
        if not settings.use_repair:
            layout.prop(settings, "mount")
        layout.prop(scene.camerai, "camera", icon="CAMERA_DATA", placeholder="New")
        if target:
            character = Ties(scene).character(target, settings.part_only)
            paragraph(layout, context, f"Follows {character.describe()}", "OUTLINER_OB_ARMATURE")
        else:
            paragraph(layout, context, NO_TARGET, "INFO")

        button = layout.row()
        button.scale_y = 1.5
        button.operator(_bake_operator(settings), icon="OUTLINER_OB_CAMERA")
        if settings.use_profile:
            layout.operator("camerai.frame_shot", icon="VIEW_CAMERA")
        layout.operator("camerai.delete_bake", icon="TRASH")
        button = layout.row()
        button.scale_y = 1.5
        button.operator("camerai.direct", icon="SEQUENCE")

        if settings.verdict:
            paragraph(layout, context, settings.verdict, verdict_icon(settings))
        if (camera := current_camera(scene)) and (reason := why_stale(scene, camera)):
            paragraph(layout, context, reason, "FILE_REFRESH")
        if settings.found_mount:
            paragraph(layout, context, f"Mount: {settings.found_mount}", "CON_CAMERASOLVER")
        if settings.found_head:
            paragraph(layout, context, f"Head found: {settings.found_head}", "USER")
        for note in settings.notes:
            paragraph(layout, context, note.name, "ERROR")


def _bake_operator(settings: Any) -> str:
    if settings.use_repair:
        return "camerai.repair_camera"
    return "camerai.bake_profile" if settings.use_profile else "camerai.bake_chase"


def _title(settings: Any) -> str:
    if settings.use_repair:
        return f"Repair of {settings.repair.name if settings.repair else 'a deleted camera'}"
    if settings.use_profile:
        return "Learned Style" if settings.style else settings.profile.name or "Profile"
    return "Chase"
