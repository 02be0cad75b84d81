"""The rows of the saved lists, and how a setting's declaration becomes a property."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup

from ...shot.shot import SETTINGS, Setting
from .callbacks import offer_as_volume

COLLECTION_LISTS = ("ignore", "see_through")
FILE: dict[str, Any] = {
    "subtype": "FILE_PATH",
    "options": {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set(),
}

_STILL: dict[str, Any] = {"options": set()}


def declared(make: Callable[..., Any], setting: Setting, **details: Any) -> Any:
    """A property with a setting's label and tip, which cannot be animated unless the details say so."""
    return make(name=setting.label, description=setting.tip, **{"options": set()} | details)


def plain(setting: Setting, default: Any, **details: Any) -> Any:
    """The property for a setting that is a number, a switch or a choice."""
    if setting.choices:  # Blender saves a choice by its place, so new ones go at the end
        items = [(*item, "") for item in setting.choices.items()]
        return declared(EnumProperty, setting, default=default, items=items, **details)
    limits = dict(zip(("min", "max"), setting.limits or (), strict=False))
    make: Any = {float: FloatProperty, int: IntProperty, bool: BoolProperty}[setting.kind]
    return declared(make, setting, default=default, **limits, **details)


class CAMERAI_PG_line(PropertyGroup):
    """A line of the last report. Its text is its name."""

    __annotations__ = {
        "first": IntProperty(),
        "last": IntProperty(),
        "kind": StringProperty(),
        "obstacle": StringProperty(),
        "subject": StringProperty(),
    }


class CAMERAI_PG_collection(PropertyGroup):
    """A collection that is not quite an obstacle."""

    __annotations__ = {
        "collection": PointerProperty(type=Collection, name="Collection"),
        "rule": EnumProperty(
            name="Rule",
            items=[(name, SETTINGS[name].label, SETTINGS[name].tip) for name in COLLECTION_LISTS],
            options=set(),
        ),
    }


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
