"""The profile's constraints, as a list."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.saved.callbacks import keys_of_row
from ..camerai_addon.scene.subject import name_of_part
from ..camerai_addon.shot.constraints import QUANTITIES
from ..operators.selection import panel_settings
from .sidebar import ProfilePanel, chosen_in_list, switched

_ICONS: dict[str, Any] = {
    "visibility": "HIDE_OFF",
    "size": "FULLSCREEN_ENTER",
    "vantage": "DRIVER_ROTATIONAL_DIFFERENCE",
    "position": "MESH_GRID",
    "line": "ARROW_LEFTRIGHT",
    "span": "FULLSCREEN_ENTER",
    "height": "EMPTY_SINGLE_ARROW",
}


class CAMERAI_UL_constraints(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        icon = "HIDE_ON" if item.kind == "visibility" and not item.visible else _ICONS.get(item.kind, "DOT")
        layout.label(text=f"{item.kind.title()}: {name_of_part(item.subject, item.part)}", icon=icon, translate=False)


class CAMERAI_PT_profile(ProfilePanel):
    bl_label = "Profile"

    def draw(self, context: Context) -> None:
        layout = self.form()
        profile = panel_settings(context).profile
        files = layout.row(align=True)
        files.prop(profile, "name", text="")
        files.operator("camerai.load_profile", text="", icon="FILE_FOLDER")
        files.operator("camerai.save_profile", text="", icon="FILE_TICK")
        layout.prop(profile, "description", text="", placeholder="Description")
        for name in ("lens", "zoom", "speed"):
            switched(layout, profile, name, [name])
        layout.prop(profile, "mount")
        if constraint := chosen_in_list(layout, "CAMERAI_UL_constraints", profile, "constraint"):
            _draw_constraint(layout, constraint)


def _draw_constraint(layout: Any, constraint: Any) -> None:
    for name in ("kind", "subject", "part", "weight"):
        layout.prop(constraint, name)
    names = keys_of_row(constraint)
    for name in names:
        ends = [name, f"{name}_end"] if constraint.use_ramp else [name]
        if name in QUANTITIES:
            switched(layout, constraint, name, ends)
        else:
            layout.prop(constraint, name)
    if QUANTITIES.keys() & names:
        layout.prop(constraint, "use_ramp")
    layout.prop(constraint, "optional")
    layout.prop(constraint, "extra")
