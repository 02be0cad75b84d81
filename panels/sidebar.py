"""What the panels have in common."""

import textwrap
from typing import Any

from bpy.types import Context, Panel, UILayout

_LETTER_WIDTH, _MARGINS = 6.2, 70  # pixels at a UI scale of 1


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "CamerAI"

    def form(self) -> Any:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        return self.layout


class SubPanel(SidebarPanel):
    bl_parent_id = "CAMERAI_PT_chase"
    bl_options = {"DEFAULT_CLOSED"}


def paragraph(layout: UILayout, context: Context, text: str, icon: Any) -> None:
    """A label that wraps, which Blender's own do not."""
    room = context.region.width / context.preferences.system.ui_scale - _MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.85
    for index, line in enumerate(textwrap.wrap(text, max(int(room / _LETTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)
