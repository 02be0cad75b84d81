"""The rules that a composed shot's picture follows, and where those come from."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.saved.callbacks import keys_of_row
from ..camerai_addon.blender.ui.selection import panel_settings
from ..camerai_addon.scene.subject import name_of_part
from ..camerai_addon.shot.constraints import KIND_LABELS, QUANTITIES
from .sidebar import SubPanel, chosen_in_list, form, role_pickers, section, switched, tick_box
from .style import draw_style
from .zones import draw_zones


class CAMERAI_UL_constraints(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        kind = "Out of View" if item.kind == "visibility" and not item.visible else KIND_LABELS[item.kind]
        layout.label(text=f"{kind}: {name_of_part(item.subject, item.part)}", translate=False)


class CAMERAI_PT_composition(SubPanel):
    bl_label = "Composition"

    def draw(self, context: Any) -> None:
        layout = form(self.layout)
        settings = panel_settings(context)
        files = layout.row(align=True)
        files.operator("camerai.load_profile", icon="FILE_FOLDER")
        files.operator("camerai.save_profile", icon="FILE_TICK")
        layout.operator("camerai.profile_from_camera", icon="EYEDROPPER")
        if settings.use_profile:
            layout.operator("camerai.frame_shot", icon="VIEW_CAMERA")
            role_pickers(layout, settings)
            if body := section(layout, "Rules", is_open=True):
                _draw_profile(body, settings.profile)
        if (settings.use_profile or context.scene.camerai.cut == "zone") and (body := section(layout, "Zones")):
            draw_zones(body, context, settings)
        if body := section(layout, "Learned Style"):
            draw_style(body, context, settings)


def _draw_profile(layout: Any, profile: Any) -> None:
    layout.prop(profile, "name", text="")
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
        tick_box(layout, constraint, "use_ramp")
    tick_box(layout, constraint, "optional")
    tick_box(layout, constraint, "extra")
