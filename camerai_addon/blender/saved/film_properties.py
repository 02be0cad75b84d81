"""The director's settings in a .blend, its notes, and what it wrote last."""

from typing import Any

from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Object, PropertyGroup

from ...shot.directing_style import STYLES
from ...shot.sizes import SIZES
from ...shot.treatment import TREATMENT_SETTINGS, Treatment
from .callbacks import offer_as_target, offer_only
from .row_properties import FILE, SHARED, CAMERAI_PG_line, declared, field, frame, listed, picker, plain

ANY_SIZE = "any"
# The settings that are saved as they are, and what the panel needs to know of each beside its declaration.
PLAIN_SETTINGS: dict[str, dict[str, Any]] = {
    "speech_offset": {"unit": "TIME_ABSOLUTE"},
    "pace": {"unit": "TIME_ABSOLUTE", "soft_max": 12},
    "focus": {},
    "seed": {},
}
# Blender saves a choice by its place, so new ones go at the end.
NOTE_KINDS = [
    ("ask", "Ask", "Show an actor, or a size, over these frames"),
    ("shot", "Locked Shot", "Keep this camera, as it is, over these frames"),
    ("cut", "Locked Cut", "Keep a cut at this frame"),
]
_SIZES = [(ANY_SIZE, "Any", ""), *((name, size.label, "") for name, size in SIZES.items())]
_STYLES = [(name, name.replace("_", "-").title(), tip) for name, tip in STYLES.items()]


class CAMERAI_PG_actor(PropertyGroup):
    __annotations__ = {"object": picker("Actor", "Any part of the character", offer_as_target)}


class CAMERAI_PG_voice(PropertyGroup):
    """Its name is the one in the speech."""

    __annotations__ = {"object": picker("Actor", "The actor who speaks under this name", offer_as_target)}


class CAMERAI_PG_offer(PropertyGroup):
    __annotations__ = {"object": picker("Camera", TREATMENT_SETTINGS["offered"].tip, offer_only("CAMERA"))}


class CAMERAI_PG_note(PropertyGroup):
    __annotations__ = {
        "kind": field(EnumProperty, "Note", items=NOTE_KINDS),
        "first": frame("First", "The first frame"),
        "last": frame("Last", "The last frame"),
        "actor": picker("Actor", "Whom to show", offer_as_target),
        "size": field(EnumProperty, "Size", "The size to show them at", items=_SIZES),
        "camera": picker("Camera", "The camera to keep", offer_only("CAMERA")),
    }


class CAMERAI_PG_made(PropertyGroup):
    """A camera or a marker that the director made. A camera has a digest of its settings, and a marker its time."""

    __annotations__ = {"camera": PointerProperty(type=Object), "digest": StringProperty(), "time": IntProperty()}


class CAMERAI_PG_film(PropertyGroup):
    __annotations__ = {
        "version": IntProperty(description="The format of these settings, or 0 until the scene has been directed"),
        **listed("actors", "actor", CAMERAI_PG_actor),
        "speech": declared(StringProperty, TREATMENT_SETTINGS["speech"], **FILE),
        **listed("voices", "voice", CAMERAI_PG_voice),
        **{
            name: plain(TREATMENT_SETTINGS[name], getattr(Treatment, name), **how)
            for name, how in PLAIN_SETTINGS.items()
        },
        "style": declared(EnumProperty, TREATMENT_SETTINGS["style"], items=_STYLES),
        "style_file": StringProperty(name="Style File", description="A directing style of your own, in TOML", **FILE),
        "use_range": field(BoolProperty, "Own Range", "Direct other frames than the scene's"),
        "frame_start": frame("First", "The first frame"),
        "frame_end": frame("Last", "The last frame", 250),
        **listed("offers", "offer", CAMERAI_PG_offer),
        **listed("notes", "note", CAMERAI_PG_note),
        **SHARED,
        "cameras": CollectionProperty(type=CAMERAI_PG_made),
        "markers": CollectionProperty(type=CAMERAI_PG_made),
        "former_cuts": CollectionProperty(type=CAMERAI_PG_made),
        "last_edit": StringProperty(description="What the last edit was made for, as JSON"),
        "basis": StringProperty(description="Stands for the cast and the speech that the last report rests on"),
        "shots": CollectionProperty(type=CAMERAI_PG_line),
        "remarks": CollectionProperty(type=CAMERAI_PG_line),
    }
