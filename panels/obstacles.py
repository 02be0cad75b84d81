"""The collections that are no obstacles, or only to the camera's body."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..operators.selection import panel_settings
from .sidebar import SubPanel, chosen_in_list, paragraph


class CAMERAI_UL_collections(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        name = item.collection.name if item.collection else "No collection"
        layout.label(text=name, icon="GHOST_DISABLED" if item.rule == "ignore" else "XRAY", translate=False)


class CAMERAI_PT_obstacles(SubPanel):
    bl_label = "Obstacles"

    def draw(self, context: Context) -> None:
        layout = self.form()
        paragraph(layout, context, "All that renders is an obstacle, except:", "INFO")
        if row := chosen_in_list(layout, "CAMERAI_UL_collections", panel_settings(context), "collection"):
            layout.prop(row, "collection")
            layout.prop(row, "rule")
