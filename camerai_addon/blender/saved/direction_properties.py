"""A shot's pins and volumes, as properties that the panel edits and a .blend saves."""

from typing import Any

from bpy.props import BoolProperty, FloatVectorProperty, IntProperty, PointerProperty
from bpy.types import Object, PropertyGroup

from ...shot.shot import SETTINGS
from .callbacks import offer_as_volume

_STILL: dict[str, Any] = {"options": set()}


class CAMERAI_PG_pin(PropertyGroup):
    __annotations__ = {
        "frame": IntProperty(name="Frame", description="The frame at which the camera has this pose", **_STILL),
        "location": FloatVectorProperty(name="Location", subtype="TRANSLATION", **_STILL),
        "rotation": FloatVectorProperty(name="Rotation", subtype="EULER", **_STILL),
        "relative": BoolProperty(description="Whether those are in the target's space, and not the world", **_STILL),
        "anchor": FloatVectorProperty(description="That space when it was last seen: its place and turn", size=4),
    }


class CAMERAI_PG_volume(PropertyGroup):
    __annotations__ = {
        "object": PointerProperty(
            type=Object, name="Volume", description=SETTINGS["keep_out"].tip, poll=offer_as_volume
        )
    }
