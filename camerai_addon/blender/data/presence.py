"""What camera rays can meet, and objects that come and go because that is animated."""

import bpy
from bpy.types import Object

from .curves import is_animated

WORKBENCH = "BLENDER_WORKBENCH"  # the engine that heeds neither holdouts nor the visibility to rays


def blinks(obj: Object) -> bool:
    return is_animated(obj, "hide_render") or is_animated(obj, "visible_camera")


def ever_rendered(obj: Object) -> bool:
    return not obj.hide_render or is_animated(obj, "hide_render")


def ever_meets_camera_rays(obj: Object) -> bool:
    return _meets_camera_rays(obj) or is_animated(obj, "visible_camera")


def is_there(owner: Object, source: Object) -> bool:
    """Whether camera rays meet a piece at the current frame. Particles and nodes show even a hidden source."""
    return is_shown(owner) and (owner.instance_type != "COLLECTION" or is_shown(source))


def is_held_out(owner: Object, source: Object, engine: str) -> bool:
    """Whether a piece leaves only a hole or a shadow in the picture, at the current frame."""
    if engine == WORKBENCH:
        return False
    catches_shadows = owner.is_shadow_catcher or source.is_shadow_catcher
    return owner.holdout_get() or (engine == "CYCLES" and catches_shadows)


def is_shown(obj: Object) -> bool:
    return _meets_camera_rays(obj) and not obj.hide_render


def _meets_camera_rays(obj: Object) -> bool:
    return obj.visible_camera or bpy.context.scene.render.engine == WORKBENCH
