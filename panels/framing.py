"""The few settings that matter most to a shot. A chase and a composed shot have equally many rows."""

from typing import Any

from ..camerai_addon.blender.saved.callbacks import roles_named
from ..camerai_addon.blender.saved.shot import current_camera
from ..camerai_addon.blender.ui import live_preview
from .sidebar import labelled, role_picker


def draw_framing(layout: Any, context: Any, settings: Any) -> None:
    fields = layout.column(align=True)
    fields.active = not settings.use_repair
    labelled(fields, "Mount").prop(settings, "mount", text="")
    labelled(fields, "Lens").prop(*_lens(context.scene, settings), text="")
    if not settings.use_profile:
        height = "elevation" if settings.use_elevation else "height"
        side = "bearing" if settings.use_bearing else "side"
        for name in ("distance", height, side):
            labelled(fields, name.title()).prop(settings, name, text="")
        return
    labelled(fields, "Size").prop(settings, "screen_size", text="")
    shift = labelled(fields, "Shift")
    shift.prop(settings, "screen_x", text="X")
    shift.prop(settings, "screen_y", text="Y")
    if roles := roles_named(settings):
        role_picker(fields, settings.roles[roles[0]])
    else:
        labelled(fields, "Shake").prop(settings, "shake", text="")


def draw_live_preview(layout: Any) -> None:
    is_on = bool(live_preview.current())
    layout.operator("camerai.live_preview", icon="HIDE_OFF" if is_on else "HIDE_ON", depress=is_on)


def _lens(scene: Any, settings: Any) -> tuple[Any, str]:
    """The holder and the name of the focal length that a bake would use."""
    if settings.use_profile and settings.profile.use_lens:
        return settings.profile, "lens"
    camera: Any = current_camera(scene)
    return (camera.data, "lens") if camera else (scene.camerai, "new_lens")
