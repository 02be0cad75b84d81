"""Steering a bake: pins, partial bakes and takes."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.camera.basis import why_outdated
from ..camerai_addon.blender.saved.shot import current_camera, load_look
from ..camerai_addon.blender.takes import takes_of
from ..camerai_addon.blender.ui.selection import panel_settings
from ..camerai_addon.blender.ui.verdicts import unmarked_shot, verdict_on
from ..camerai_addon.shot.variations import AS_ASKED
from .sidebar import VERDICT_ICONS, SubPanel, chosen_in_list, form, section, tall_list, tick_box, two_lines


class CAMERAI_UL_pins(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        is_missed = any(row.kind == "missed_pin" and row.first == item.frame for row in data.problems)
        is_still_missed = is_missed and not why_outdated(context.scene, data.id_data)
        text = f"Frame {item.frame}, relative" if item.relative else f"Frame {item.frame}"
        layout.label(text=text, icon="ERROR" if is_still_missed else "PINNED")


class CAMERAI_UL_takes(UIList):
    """A view of the scene's objects."""

    def draw_filter(self, context: Context, layout: UILayout) -> None:
        pass

    def filter_items(self, context: Context, data: Any, name: str) -> Any:
        places = {camera: place for place, camera in enumerate(takes_of(data, current_camera(data)))}
        others = iter(range(len(places), len(data.objects)))
        flags = [self.bitflag_filter_item if obj in places else 0 for obj in data.objects]
        return flags, [places[obj] if obj in places else next(others) for obj in data.objects]

    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        settings = item.camerai
        verdict = verdict_on(data, unmarked_shot(data, item))
        upper, lower = two_lines(layout, VERDICT_ICONS[verdict.level])
        upper.label(text=f"{settings.rank}  {settings.look.capitalize()}", translate=False)
        lower.label(text=settings.figures if verdict.holds else verdict.level.capitalize(), translate=False)


class CAMERAI_PT_adjust(SubPanel):
    bl_label = "Adjust"

    def draw(self, context: Any) -> None:
        layout = form(self.layout)
        panel = context.scene.camerai
        pins = layout.row(align=True)
        pins.operator("camerai.pin", text="Pin Camera", icon="CAMERA_DATA").source = "CAMERA"
        pins.operator("camerai.pin", text="Pin View", icon="VIEW3D").source = "VIEW"
        tick_box(layout, panel, "pin_relative")
        partial = layout.column(align=True)
        partial.use_property_split = False
        frames = partial.row(align=True)
        frames.prop(panel, "rebake_start")
        frames.prop(panel, "rebake_end")
        partial.operator("camerai.rebake_range", icon="FILE_REFRESH")
        layout.operator("camerai.repair_camera", icon="MODIFIER")
        keys = layout.row(align=True)
        keys.operator("camerai.delete_bake", icon="TRASH")
        keys.operator("camerai.restore_keys", icon="LOOP_BACK")
        tick_box(layout, panel, "show_overlay")
        tick_box(layout, panel, "hide_cameras")
        takes = layout.split(factor=0.7, align=True)
        takes.use_property_split = False
        takes.operator("camerai.bake_takes", icon="RENDERLAYERS")
        takes.prop(panel, "takes", text="")
        _draw_takes(layout, context.scene)
        _draw_pins(layout, panel_settings(context))


def _draw_takes(layout: Any, scene: Any) -> None:
    camera: Any = current_camera(scene)
    if not camera:
        return
    if takes_of(scene, camera):
        tall_list(layout, "CAMERAI_UL_takes", scene, "objects", scene.camerai, "row")
        layout.operator("camerai.keep_take", icon="CHECKMARK")
    if camera.camerai.take_name or load_look(camera) != AS_ASKED:
        look = layout.column(align=True)
        for name in ("take_turn", "take_rise", "take_reach"):
            look.prop(camera.camerai, name)


def _draw_pins(layout: Any, settings: Any) -> None:
    body = section(layout, "Pins", is_open=True) if settings.pins else None
    if body and (pin := chosen_in_list(body, "CAMERAI_UL_pins", settings, "pin", ["REMOVE"])):
        body.prop(pin, "frame")
        body.operator("camerai.switch_pin", text="Fix in the World" if pin.relative else "Make Relative")
