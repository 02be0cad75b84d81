"""The settings that are saved in a .blend: a shot on each camera, and on the scene which one is being edited."""

import atexit
import os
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
from bpy.types import Action, Collection, Object, PropertyGroup, Scene

from ..shot import DEFAULT_LENS, FRAME_LIMITS, SETTINGS, Shot
from .callbacks import jump_to_problem, offer_as_camera, offer_as_target
from .profile_properties import CLASSES as PROFILE_CLASSES
from .profile_properties import CAMERAI_PG_profile, CAMERAI_PG_role, CAMERAI_PG_zone

_STORED_APART = ("target", "bone", "camera", "frames", "lens", "model")  # as pointers, or by the camera itself
PLAIN_SETTINGS = [name for name in SETTINGS if name not in _STORED_APART and SETTINGS[name].kind is not list]
PATH_SETTINGS = [name for name in SETTINGS if SETTINGS[name].kind is os.PathLike]
COLLECTION_LISTS = ("ignore", "see_through")


def _declared(make: Callable[..., Any], name: str, **details: Any) -> Any:
    return make(name=SETTINGS[name].label, description=SETTINGS[name].tip, **{"options": set()} | details)


def _plain(name: str, default: Any) -> Any:
    setting = SETTINGS[name]
    if setting.choices:  # Blender saves a choice by its place, so new ones go at the end
        return _declared(EnumProperty, name, default=default, items=[(*item, "") for item in setting.choices.items()])
    limits = dict(zip(("min", "max"), setting.limits or (), strict=False))
    make: Any = {float: FloatProperty, int: IntProperty, bool: BoolProperty}[setting.kind]
    return _declared(make, name, default=default, **limits)


def _frame(label: str, default: int) -> Any:
    tip = f"The frame at which the bake {label.lower()}s"
    return IntProperty(
        name=label, description=tip, default=default, min=FRAME_LIMITS[0], max=FRAME_LIMITS[1], options=set()
    )


class CAMERAI_PG_line(PropertyGroup):
    """A line of the last report. Its text is its name."""

    __annotations__ = {"frame": IntProperty(), "kind": StringProperty()}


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


class CAMERAI_PG_shot(PropertyGroup):
    __annotations__ = {
        "version": IntProperty(description="The format of these settings, or 0 until they have been used"),
        "target": _declared(PointerProperty, "target", type=Object, poll=offer_as_target),
        "bone": _declared(StringProperty, "bone"),
        "use_range": BoolProperty(name="Own Range", description="Bake other frames than the scene's", options=set()),
        "frame_start": _frame("Start", 1),
        "frame_end": _frame("End", 250),
        "model": _declared(
            StringProperty,
            "model",
            subtype="FILE_PATH",
            options={"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set(),
        ),
        **{name: _plain(name, getattr(Shot, name)) for name in PLAIN_SETTINGS},
        "use_profile": BoolProperty(
            name="Use Profile", description="Compose the shot to the profile, and do not chase", options=set()
        ),
        "profile": PointerProperty(type=CAMERAI_PG_profile),
        "roles": CollectionProperty(type=CAMERAI_PG_role),
        "zones": CollectionProperty(type=CAMERAI_PG_zone),
        "zone": IntProperty(name="Zone", description="The zone that is being edited", options=set()),
        "collections": CollectionProperty(type=CAMERAI_PG_collection),
        "collection": IntProperty(name="Collection", description="The row that is being edited", options=set()),
        "action": PointerProperty(type=Action, description="The action that holds the add-on's own keys"),
        "verdict": StringProperty(description="The last report's headline"),
        "notes": CollectionProperty(type=CAMERAI_PG_line),
        "outcomes": CollectionProperty(type=CAMERAI_PG_line),
        "problems": CollectionProperty(type=CAMERAI_PG_line),
        "problem": IntProperty(
            name="Problem", description="Go to its first frame", update=jump_to_problem, options=set()
        ),
    }


class CAMERAI_PG_scene(PropertyGroup):
    __annotations__ = {
        "camera": _declared(PointerProperty, "camera", type=Object, poll=offer_as_camera),
        "new_shot": PointerProperty(type=CAMERAI_PG_shot, description="The settings for a camera yet to be made"),
        "new_lens": _plain("lens", DEFAULT_LENS),
    }


_CLASSES = (*PROFILE_CLASSES, CAMERAI_PG_line, CAMERAI_PG_collection, CAMERAI_PG_shot, CAMERAI_PG_scene)
_HOLDERS: dict[Any, Any] = {Object: CAMERAI_PG_shot, Scene: CAMERAI_PG_scene}


def register() -> None:
    for group in _CLASSES:
        bpy.utils.register_class(group)
    for holder, group in _HOLDERS.items():
        holder.camerai = PointerProperty(type=group)


def unregister() -> None:
    for holder in _HOLDERS:
        del holder.camerai
    for group in reversed(_CLASSES):
        bpy.utils.unregister_class(group)


def is_registered() -> bool:
    return hasattr(Object, "camerai")


def ensure_registered() -> None:
    """For scripts and the command line, where no add-on was enabled."""
    if not is_registered():
        register()
        atexit.register(unregister)  # Blender as a module can crash at exit otherwise
