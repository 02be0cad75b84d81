"""Steering a bake: pins, partial bakes and bounds."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.saved.properties import SWITCHED_SETTINGS
from ..camerai_addon.shot.shot import SETTINGS
from ..operators.selection import panel_settings
from .sidebar import SubPanel, chosen_in_list, switched


class CAMERAI_UL_pins(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        is_missed = any(row.kind == "missed_pin" and row.first == item.frame for row in data.problems)
        text = f"Frame {item.frame}, relative" if item.relative else f"Frame {item.frame}"
        layout.label(text=text, icon="ERROR" if is_missed else "PINNED")


class CAMERAI_UL_volumes(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        layout.prop(item, "object", text="", placeholder="Volume")


class CAMERAI_PT_direct(SubPanel):
    bl_label = "Adjust"

    def draw(self, context: Context) -> None:
        layout = self.form()
        settings = panel_settings(context)
        panel = context.scene.camerai  # type: ignore[attr-defined]
        buttons = layout.row(align=True)
        buttons.operator("camerai.pin", text="Pin Camera", icon="CAMERA_DATA").source = "CAMERA"
        buttons.operator("camerai.pin", text="Pin View", icon="VIEW3D").source = "VIEW"
        layout.prop(panel, "pin_relative", text="Relative")
        if settings.pins and (pin := chosen_in_list(layout, "CAMERAI_UL_pins", settings, "pin", ["REMOVE"])):
            layout.prop(pin, "frame")
            layout.operator("camerai.switch_pin", text="Fix in the World" if pin.relative else "Make Relative")
        layout.separator()
        partial = layout.column(align=True)
        partial.use_property_split = False
        frames = partial.row(align=True)
        frames.prop(panel, "rebake_start")
        frames.prop(panel, "rebake_end")
        partial.operator("camerai.rebake_range", icon="FILE_REFRESH")
        layout.operator("camerai.repair_camera", icon="MODIFIER")
        layout.prop(panel, "show_overlay")


class CAMERAI_PT_bounds(SubPanel):
    bl_label = "Bounds"

    def draw(self, context: Context) -> None:
        layout = self.form()
        settings = panel_settings(context)
        layout.label(text="Keep Out")
        chosen_in_list(layout, "CAMERAI_UL_volumes", settings, "volume", ["ADD", "REMOVE"])
        layout.prop(settings, "stay_inside")
        for name in SWITCHED_SETTINGS:
            switched(layout, settings, name, [name], SETTINGS[name].label)
