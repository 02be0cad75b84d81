"""Baking with a learned style, and recording takes to learn one from."""

from typing import Any

from .sidebar import role_pickers


def draw_style(layout: Any, context: Any, settings: Any) -> None:
    panel = context.scene.camerai
    layout.prop(settings, "style", placeholder="None")
    layout.prop(settings, "events", placeholder="Markers")
    layout.prop(settings, "segment")
    layout.separator()
    layout.prop(settings, "recorded_roles", placeholder="enemy, platform")
    if not settings.use_profile:  # or they stand above the rules
        role_pickers(layout, settings)
    layout.prop(panel, "cut")
    layout.prop(panel, "gaze", placeholder="Estimate")
    layout.prop(panel, "table")
    layout.operator("camerai.record_take", icon="REC")
