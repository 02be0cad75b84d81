"""What the saved settings of a shot and those of a directed scene have in common."""

from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Collection, PropertyGroup

from ...shot.shot import SETTINGS

COLLECTION_LISTS = ("ignore", "see_through")
FILE: dict[str, Any] = {
    "subtype": "FILE_PATH",
    "options": {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set(),
}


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
