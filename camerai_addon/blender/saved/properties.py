"""The settings that are saved in a .blend: a shot on each camera, and on the scene which one is being edited."""

import atexit
import os
from collections.abc import Iterator
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, Object, PropertyGroup, Scene

from ...shot.direction import KEYABLE
from ...shot.shot import DEFAULT_LENS, SETTINGS, Shot
from .callbacks import jump_to_pin, list_roles, offer_as_target, offer_only, show_row, shown_row, take_up_style
from .film_properties import CAMERAI_PG_film
from .profile_properties import CAMERAI_PG_profile, CAMERAI_PG_role, CAMERAI_PG_zone
from .row_properties import FILE, SHARED, CAMERAI_PG_line, declared, field, frame, listed, picker, plain

# The others are stored as pointers, with a switch, by the camera itself, or not at all.
PLAIN_SETTINGS = [
    name for name in SETTINGS if getattr(Shot, name) not in (None, "", ()) and name not in ("bind", "takes")
]
SWITCHED_BOUNDS = {"lowest": (0.5, "LENGTH"), "highest": (3.0, "LENGTH"), "speed_limit": (5.0, "VELOCITY")}
SWITCHED_ANGLES = {"bearing": (45.0, "NONE"), "elevation": (15.0, "NONE")}
SWITCHED_SETTINGS = SWITCHED_BOUNDS | SWITCHED_ANGLES
PATH_SETTINGS = [name for name in SETTINGS if SETTINGS[name].kind is os.PathLike]
OBJECT_SETTINGS = ("stay_inside", "track", "carrier")
_CUTS = {
    "auto": "By zone where there are any, else by marker where there are any, else by time",
    "zone": "A segment for each stay in a zone",
    "marker": "A segment from each timeline marker, whose name is its category",
    "time": "Segments of one length",
}


def _object(name: str, *kinds: str) -> Any:
    """The picker for a setting that is an object of some types."""
    return picker(SETTINGS[name].label, SETTINGS[name].tip, offer_only(*kinds))


def _plain(name: str, default: Any, **details: Any) -> Any:
    return plain(SETTINGS[name], default, options={"ANIMATABLE"} if name in KEYABLE else set(), **details)


def _switched(name: str, default: float, unit: str) -> dict[str, Any]:
    return {f"use_{name}": declared(BoolProperty, SETTINGS[name]), name: _plain(name, default, unit=unit)}


class CAMERAI_PG_pin(PropertyGroup):
    __annotations__ = {
        "frame": field(IntProperty, "Frame", "The frame at which the camera has this pose"),
        "location": field(FloatVectorProperty, "Location", subtype="TRANSLATION"),
        "rotation": field(FloatVectorProperty, "Rotation", subtype="EULER"),
        "relative": field(BoolProperty, "Relative", "Whether those are in the target's space, and not the world"),
        "anchor": FloatVectorProperty(description="That space when it was last seen: its place and turn", size=4),
    }


class CAMERAI_PG_volume(PropertyGroup):
    __annotations__ = {"object": _object("keep_out", "MESH", "EMPTY")}


class CAMERAI_PG_shot(PropertyGroup):
    __annotations__ = {
        "version": IntProperty(description="The format of these settings, or 0 until they have been used"),
        "target": declared(PointerProperty, SETTINGS["target"], type=Object, poll=offer_as_target),
        "bone": declared(StringProperty, SETTINGS["bone"]),
        "head": declared(StringProperty, SETTINGS["head"]),
        "use_range": field(BoolProperty, "Own Range", "Bake other frames than the scene's"),
        "frame_start": frame("Start", "The frame at which the bake starts"),
        "frame_end": frame("End", "The frame at which the bake ends", 250),
        "model": declared(StringProperty, SETTINGS["model"], **FILE),
        "events": declared(StringProperty, SETTINGS["events"], **FILE),
        "style": declared(StringProperty, SETTINGS["style"], update=take_up_style, **FILE | {"subtype": "DIR_PATH"}),
        "style_roles": StringProperty(description="That style's roles, one a line"),
        "recorded_roles": StringProperty(
            name="Roles", description="What else a recorded take may look at, with commas between", update=list_roles
        ),
        **{name: _plain(name, getattr(Shot, name)) for name in PLAIN_SETTINGS},
        "use_profile": field(BoolProperty, "Use Profile", "Compose the shot to the profile, and do not chase"),
        "profile": PointerProperty(type=CAMERAI_PG_profile),
        "roles": CollectionProperty(type=CAMERAI_PG_role),
        **listed("zones", "zone", CAMERAI_PG_zone),
        **SHARED,
        **listed("pins", "pin", CAMERAI_PG_pin, update=jump_to_pin),
        **listed("volumes", "volume", CAMERAI_PG_volume),
        "stay_inside": _object("stay_inside", "MESH", "EMPTY"),
        **{key: one for name, how in SWITCHED_SETTINGS.items() for key, one in _switched(name, *how).items()},
        "track": _object("track", "CURVE"),
        "carrier": declared(PointerProperty, SETTINGS["carrier"], type=Object),
        "repair": _object("repair", "CAMERA"),
        "use_repair": BoolProperty(description="Whether the shot is a repair, even once its original is deleted"),
        "take_of": StringProperty(description="The shot that this is a take of"),
        "take_name": StringProperty(description="The camera's name, for as long as it is that take"),
        "rank": IntProperty(description="Its place among the takes"),
        "look": StringProperty(description="How the take differs from what was asked for"),
        "take_turn": field(FloatProperty, "Turn", "Degrees that this take goes further round the subject"),
        "take_rise": field(FloatProperty, "Rise", "Degrees that this take is higher"),
        "take_reach": field(FloatProperty, "Reach", "How many times further off this take is", default=1, min=0.1),
        "keys_focus": BoolProperty(description="Whether the keys on the focus distance are the add-on's own"),
        "focus_digest": StringProperty(description="Stands for those keys as they were baked"),
        "zoom_digest": StringProperty(description="Stands for the add-on's own keys on the focal length, if any"),
        "keys_shutter": BoolProperty(description="Whether it was baked for motion blur"),
        "gaps": StringProperty(description="Where each gap in the bake starts, and where the bake goes on"),
        "placement": StringProperty(description="Where the director set up its mount, as JSON"),
        "racks": StringProperty(description="Each frame from which another role is in focus, as JSON"),
        "found_mount": StringProperty(description="What the last bake put the camera on"),
        "mount_trace": StringProperty(description="Its mount and its shake frame by frame, as base 64"),
        "key_digest": StringProperty(description="Stands for the keys as they were last baked"),
        "spares_hand_keys": BoolProperty(description="Whether the last bake was of a part, and left keys set by hand"),
        "kept_action": PointerProperty(type=Action, description="The keys set by hand that a bake last replaced"),
        "kept_gaps": StringProperty(description="The gaps in those keys"),
        "fingerprint": StringProperty(description="Stands for the target's animation when it was baked"),
        "baked_settings": StringProperty(description="Stands for the settings of the last bake"),
        "baked_lens": FloatProperty(description="The focal length at the last whole bake"),
        "trace": StringProperty(description="The last audit frame by frame, as base 64"),
        "action": PointerProperty(type=Action, description="The action that holds the add-on's own keys"),
        "basis": StringProperty(description="Stands for all that the last report rests on, as JSON"),
        "found_size": StringProperty(description="The shot size that the last report found"),
        "figures": StringProperty(description="The last report's figures that takes are compared by"),
        "score": FloatProperty(description="The last report's score, or -1 where it had none", default=-1),
        "found_head": StringProperty(description="The bone or part that the last report took for the head"),
        "face_trace": StringProperty(description="The target's eyes and gaze frame by frame, as base 64"),
        "notes": CollectionProperty(type=CAMERAI_PG_line),
        "outcomes": CollectionProperty(type=CAMERAI_PG_line),
    }


class CAMERAI_PG_scene(PropertyGroup):
    __annotations__ = {
        "camera": _object("camera", "CAMERA"),
        "new_shot": PointerProperty(type=CAMERAI_PG_shot, description="The settings for a camera yet to be made"),
        "film": PointerProperty(type=CAMERAI_PG_film, description="The director's settings, and its last edit"),
        "new_lens": _plain("lens", DEFAULT_LENS, unit="CAMERA"),
        "row": field(IntProperty, "Camera", "The camera that is chosen", get=shown_row, set=show_row),
        "takes": _plain("takes", 4),
        "rebake_start": frame("Start", "The frame at which the bake starts"),
        "rebake_end": frame("End", "The frame at which the bake ends", 100),
        "pin_relative": field(
            BoolProperty,
            "Pins Go with the Subject",
            "New pins move with the subject, so that they outlast a change to its animation",
        ),
        "table": StringProperty(name="Table", description="The CSV file to add to", default="//segments.csv", **FILE),
        "gaze": StringProperty(name="Gaze", description="An eye tracker's table of time, x and y", **FILE),
        "cut": field(EnumProperty, "Cut", items=[(name, name.title(), tip) for name, tip in _CUTS.items()]),
        "hide_cameras": field(
            BoolProperty,
            "Hide Other Cameras",
            "Keep cameras out of a viewport while it looks through a shot",
            default=True,
        ),
        "show_overlay": field(BoolProperty, "Overlay", "Draw the path, pins and framing in the viewport", default=True),
    }


def _groups_in(group: Any) -> Iterator[Any]:
    """A group of properties, after all those that it holds, which Blender must be given first."""
    for one in group.__annotations__.values():
        held = one.keywords.get("type")
        if held and issubclass(held, PropertyGroup):
            yield from _groups_in(held)
    yield group


_CLASSES = tuple(dict.fromkeys(_groups_in(CAMERAI_PG_scene)))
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
    """Registers the settings for scripts and the command line, where no add-on was enabled."""
    if not is_registered():
        register()
        atexit.register(unregister)  # Blender as a module can crash at exit otherwise
