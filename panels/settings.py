"""The rest of a shot's settings."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.camera.markers import shown_runs
from ..camerai_addon.blender.data.character import Ties
from ..camerai_addon.blender.saved.properties import SWITCHED_ANGLES, SWITCHED_BOUNDS
from ..camerai_addon.blender.saved.shot import current_camera
from ..camerai_addon.blender.ui.selection import panel_settings, picked_target
from ..camerai_addon.blender.ui.verdicts import listed_shots
from ..camerai_addon.shot.shot import SETTINGS
from .framing import draw_framing, draw_live_preview
from .sidebar import SubPanel, chosen_in_list, form, paragraph, section, switched, tick_box


class CAMERAI_UL_volumes(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        layout.prop(item, "object", text="", placeholder="Volume")


class CAMERAI_UL_collections(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        name = item.collection.name if item.collection else "No collection"
        layout.label(text=name, icon="GHOST_DISABLED" if item.rule == "ignore" else "XRAY", translate=False)


class CAMERAI_PT_settings(SubPanel):
    bl_label = "Settings"

    def draw(self, context: Context) -> None:
        layout = form(self.layout)
        settings = panel_settings(context)
        if not listed_shots(context.scene):  # or the panel itself has them
            draw_framing(layout, context, settings)
            draw_live_preview(layout)
        layout.prop(settings, "shake")
        layout.prop(settings, "smoothing")
        switched(layout, settings, "range", ["frame_start", "frame_end"], "Own Range")
        layout.row().prop(settings, "quality", expand=True)
        tick_box(layout, settings, "focus")
        tick_box(layout, settings, "editable")
        keys = layout.column()
        keys.active = settings.editable
        keys.prop(settings, "tolerance")
        for heading, draw in _SECTIONS.items():
            if body := section(layout, heading):
                draw(body, context, settings)


def _draw_camera(layout: Any, context: Any, settings: Any) -> None:
    scene = context.scene
    layout.prop(scene.camerai, "camera", text="", icon="CAMERA_DATA", placeholder="A new camera")
    layout.operator("camerai.cut_to_shot", icon="MARKER_HLT")
    if camera := current_camera(scene):
        text = "Remove Its Markers" if shown_runs(scene, camera) else "Add Its Marker"
        layout.operator("camerai.bind_shot", text=text, icon="MARKER").camera = camera.name
    layout.prop(settings, "spare")
    tick_box(layout, settings, "shown_only")


def _draw_subject(layout: Any, context: Context, settings: Any) -> None:
    target = picked_target(context)
    character = Ties(context.scene).character(target, settings.part_only) if target else None
    tick_box(layout, settings, "part_only")
    if character and character.rig:
        layout.prop_search(settings, "bone", character.rig.data, "bones")
        layout.prop_search(settings, "head", character.rig.data, "bones")
    else:
        if settings.bone:
            layout.prop(settings, "bone")
        layout.prop_search(settings, "head", context.scene, "objects")
    layout.prop(settings, "forward")
    layout.prop(settings, "size")
    if character:
        paragraph(layout, context, f"Follows {character.describe()}", "OUTLINER_OB_ARMATURE")


def _draw_riding(layout: Any, context: Context, settings: Any) -> None:
    layout.prop(settings, "track", icon="CURVE_DATA")
    tick_box(layout, settings, "ride")
    carrier = layout.column()
    carrier.active = settings.ride or settings.mount == "attached"
    carrier.prop(settings, "carrier", placeholder="Found")


def _draw_bounds(layout: Any, context: Context, settings: Any) -> None:
    layout.label(text="Keep Out")
    chosen_in_list(layout, "CAMERAI_UL_volumes", settings, "volume", ["ADD", "REMOVE"])
    layout.prop(settings, "stay_inside")
    for name in SWITCHED_BOUNDS:
        switched(layout, settings, name, [name], SETTINGS[name].label)


def _draw_obstacles(layout: Any, context: Context, settings: Any) -> None:
    paragraph(layout, context, "All that renders is an obstacle, except:", "INFO")
    if row := chosen_in_list(layout, "CAMERAI_UL_collections", settings, "collection"):
        layout.prop(row, "collection")
        layout.prop(row, "rule")


def _draw_advanced(layout: Any, context: Context, settings: Any) -> None:
    for name in SWITCHED_ANGLES:
        switched(layout, settings, name, [name], SETTINGS[name].label)
    tick_box(layout, settings, "refine")
    layout.prop(settings, "seed")
    if not settings.use_profile:
        layout.prop(settings, "model", placeholder="Shipped")


_SECTIONS = {
    "Camera and Markers": _draw_camera,
    "Subject": _draw_subject,
    "Track and Carrier": _draw_riding,
    "Bounds": _draw_bounds,
    "Obstacles": _draw_obstacles,
    "Advanced": _draw_advanced,
}
