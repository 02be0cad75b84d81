"""What the panel needs properties for, though it is no setting. They are the window manager's, so nothing is undone."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty
from bpy.types import PropertyGroup, WindowManager

from . import session_callbacks as callbacks
from . import thumbnails


class CAMERAI_PG_session(PropertyGroup):
    __annotations__ = {
        "rows": CollectionProperty(type=PropertyGroup, description="A blank for each row of the shot list"),
        "row": IntProperty(
            name="Shot", description="Go to this shot, and look through it", get=callbacks.row, set=callbacks.go_to_row
        ),
        "preset": EnumProperty(name="Shot", items=callbacks.presets, get=callbacks.preset, set=callbacks.choose_preset),
        "burn_in": BoolProperty(name="Burn In", description="Write the shot, the lens and the frame on preview movies"),
        "page": IntProperty(name="Page", description="Show more of the problems", default=1, min=1),
    }


def register() -> None:
    bpy.utils.register_class(CAMERAI_PG_session)
    WindowManager.camerai = PointerProperty(type=CAMERAI_PG_session)  # type: ignore[attr-defined]


def unregister() -> None:
    del WindowManager.camerai  # type: ignore[attr-defined]
    bpy.utils.unregister_class(CAMERAI_PG_session)
    thumbnails.release()
