"""The kinds of property, and the rows of lists, that a shot's settings and the director's are both made of."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup

from ...shot.pin import FRAME_LIMITS
from ...shot.shot import SETTINGS, Setting
from .callbacks import jump_to_problem

COLLECTION_LISTS = ("ignore", "see_through")
_RULES = [(name, SETTINGS[name].label, SETTINGS[name].tip) for name in COLLECTION_LISTS]
FILE: dict[str, Any] = {
    "subtype": "FILE_PATH",
    "options": {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set(),
}


def field(make: Callable[..., Any], label: str, tip: str = "", **details: Any) -> Any:
    """A property that the panel shows. It cannot be animated unless the details say so."""
    return make(name=label, description=tip, **{"options": set()} | details)


def declared(make: Callable[..., Any], setting: Setting, **details: Any) -> Any:
    return field(make, setting.label, setting.tip, **details)


def plain(setting: Setting, default: Any, **details: Any) -> Any:
    """The property for a setting that is a number, a switch or a choice."""
    if setting.choices:  # Blender saves a choice by its place, so new ones go at the end
        items = [(*item, "") for item in setting.choices.items()]
        return declared(EnumProperty, setting, default=default, items=items, **details)
    limits = dict(zip(("min", "max"), setting.limits or (), strict=False))
    make: Any = {float: FloatProperty, int: IntProperty, bool: BoolProperty}[setting.kind]
    return declared(make, setting, default=default, **limits, **details)


def picker(label: str, tip: str, offers: Callable[[Any, Any], bool]) -> Any:
    """A pointer to one of the objects that a poll `offers`."""
    return PointerProperty(type=Object, name=label, description=tip, poll=offers)


def frame(label: str, tip: str, default: int = 1) -> Any:
    return field(IntProperty, label, tip, default=default, min=FRAME_LIMITS[0], max=FRAME_LIMITS[1])


def listed(rows: str, chosen: str, group: Any, noun: str = "", **details: Any) -> dict[str, Any]:
    """The two properties of a list in the panel, by their names: its rows, and the place of the one that is chosen."""
    noun = noun or chosen
    place = field(IntProperty, noun.title(), f"The {noun} that is chosen", **details)
    return {rows: CollectionProperty(type=group), chosen: place}


def add_row(rows: Any, **values: Any) -> None:
    """Adds a row to a saved list, with values for some of its properties."""
    row = rows.add()
    for name, value in values.items():
        setattr(row, name, value)


class CAMERAI_PG_line(PropertyGroup):
    """A line of the last report, whose text is its name. For a shot of a cut, `kind` is the verdict."""

    __annotations__ = {
        "first": IntProperty(),
        "last": IntProperty(),
        **{name: StringProperty() for name in ("kind", "obstacle", "subject", "reason", "size", "basis")},
    }


class CAMERAI_PG_collection(PropertyGroup):
    """A collection that is not quite an obstacle."""

    __annotations__ = {
        "collection": PointerProperty(type=Collection, name="Collection"),
        "rule": field(EnumProperty, "Rule", items=_RULES),
    }


# The properties that a shot and a film both have.
SHARED = {
    **listed("collections", "collection", CAMERAI_PG_collection),
    "verdict": StringProperty(description="The last report's headline"),
    "problems": CollectionProperty(type=CAMERAI_PG_line),
    "problem": field(IntProperty, "Problem", "Go to its first frame", update=jump_to_problem),
}
