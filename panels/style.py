"""Baking with a learned style, and recording takes to learn one from."""

from typing import Any

from bpy.types import Context

from ..operators.selection import panel_settings
from .sidebar import SubPanel, role_pickers


class CAMERAI_PT_style(SubPanel):
    bl_label = "Style"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        layout = self.form()
        settings = panel_settings(context)
        layout.operator("camerai.profile_from_camera", icon="EYEDROPPER")
        layout.separator()
        layout.prop(settings, "style", placeholder="None")
        layout.prop(settings, "events", placeholder="Markers")
        layout.prop(settings, "segment")
        layout.separator()
        layout.prop(settings, "recorded_roles", placeholder="enemy, platform")
        if not settings.use_profile:  # or the first screen has them
            role_pickers(layout, settings)
        layout.prop(scene.camerai, "cut")
        layout.prop(scene.camerai, "gaze", placeholder="Estimate")
        layout.prop(scene.camerai, "table")
        layout.operator("camerai.record_take", icon="REC")
