"""The settings of the shot."""

from typing import Any

from bpy.types import Context

from ..camerai_addon.blender.data.character import Ties
from ..camerai_addon.blender.saved.shot import current_camera, load_look
from ..camerai_addon.shot.direction import KEYABLE_IN_A_PROFILE
from ..camerai_addon.shot.look import AS_ASKED
from ..camerai_addon.shot.mounts import DEFAULT_MOUNT
from ..operators.selection import panel_settings, picked_target
from .sidebar import SubPanel


class CAMERAI_PT_settings(SubPanel):
    bl_label = "Settings"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        layout = self.form()
        camera = current_camera(scene)
        settings = panel_settings(context)
        _draw_subject(layout, context, settings)
        layout.prop(settings, "use_range")
        if settings.use_range:
            frames = layout.column(align=True)
            frames.prop(settings, "frame_start")
            frames.prop(settings, "frame_end")
        layout.use_property_decorate = True  # for those that can have keys
        if settings.use_profile and settings.profile.use_lens:
            layout.prop(settings.profile, "lens")
        elif camera:
            layout.prop(camera.data, "lens", text="Lens")
        else:
            layout.prop(scene.camerai, "new_lens")
        if not settings.use_profile:
            layout.prop(settings, "distance")
            layout.prop(settings, "height")
        else:
            for name in KEYABLE_IN_A_PROFILE:
                layout.prop(settings, name)
        layout.prop(settings, "shake")
        layout.prop(settings, "smoothing")
        if settings.mount in (DEFAULT_MOUNT, "auto", "dolly"):
            layout.prop(settings, "track", icon="CURVE_DATA")
        layout.prop(settings, "ride")
        if settings.ride or settings.mount == "attached":
            layout.prop(settings, "carrier", placeholder="Found")
        refined = layout.column()
        refined.active = settings.refine
        if not settings.use_profile:
            refined.prop(settings, "side")
        refined.row().prop(settings, "quality", expand=True)
        layout.prop(settings, "focus")
        layout.prop(settings, "editable")
        if settings.editable:
            layout.prop(settings, "tolerance")
        if camera and (settings.take_name or load_look(camera) != AS_ASKED):
            look = layout.column(align=True, heading="Take")
            for name in ("take_turn", "take_rise", "take_reach"):
                look.prop(settings, name)


def _draw_subject(layout: Any, context: Context, settings: Any) -> None:
    target = picked_target(context)
    layout.prop(settings, "part_only")
    if target and (rig := Ties(context.scene).character(target, settings.part_only).rig):
        layout.prop_search(settings, "bone", rig.data, "bones")
        layout.prop_search(settings, "head", rig.data, "bones")
        return
    if settings.bone:
        layout.prop(settings, "bone")
    layout.prop_search(settings, "head", context.scene, "objects")


class CAMERAI_PT_advanced(SubPanel):
    bl_label = "Advanced"

    def draw(self, context: Context) -> None:
        layout = self.form()
        settings = panel_settings(context)
        for name in ("refine", "seed", "forward", "size"):
            layout.prop(settings, name)
        if not settings.use_profile:
            layout.prop(settings, "model", placeholder="Shipped")
