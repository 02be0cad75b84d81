"""The director's settings in a .blend, its notes, and what it wrote last."""

from typing import Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ...shot.directing_style import STYLES
from ...shot.pin import FRAME_LIMITS
from ...shot.sizes import SIZES
from ...shot.treatment import TREATMENT_SETTINGS, Treatment
from .callbacks import jump_to_problem, offer_as_camera, offer_as_target
from .row_properties import FILE, CAMERAI_PG_collection, CAMERAI_PG_line, declared, plain

ANY_SIZE = "any"
# The settings that are saved as they are, and what the panel needs to know of each beside its declaration.
PLAIN_SETTINGS: dict[str, dict[str, Any]] = {
    "speech_offset": {"unit": "TIME_ABSOLUTE"},
    "pace": {"unit": "TIME_ABSOLUTE", "soft_max": 12},
    "focus": {},
    "seed": {},
}
# Blender saves a choice by its place, so new ones go at the end.
NOTE_KINDS = {
    "ask": ("Ask", "Show an actor, or a size, over these frames"),
    "shot": ("Locked Shot", "Keep this camera, as it is, over these frames"),
    "cut": ("Locked Cut", "Keep a cut at this frame"),
}


def _frame(label: str, default: int = 1) -> Any:
    low, high = FRAME_LIMITS
    return IntProperty(
        name=label, description=f"The {label.lower()} frame", default=default, min=low, max=high, options=set()
    )


def _actor(tip: str) -> Any:
    return PointerProperty(type=Object, name="Actor", description=tip, poll=offer_as_target)


def _camera(tip: str) -> Any:
    return PointerProperty(type=Object, name="Camera", description=tip, poll=offer_as_camera)


def _chosen(row: str) -> Any:
    return IntProperty(name=row.title(), description=f"The {row} that is chosen", options=set())


class CAMERAI_PG_actor(PropertyGroup):
    __annotations__ = {"object": _actor("Any part of the character")}


class CAMERAI_PG_voice(PropertyGroup):
    """Its name is the one in the speech."""

    __annotations__ = {"object": _actor("The actor who speaks under this name")}


class CAMERAI_PG_offer(PropertyGroup):
    __annotations__ = {"object": _camera(TREATMENT_SETTINGS["offered"].tip)}


class CAMERAI_PG_note(PropertyGroup):
    __annotations__ = {
        "kind": EnumProperty(name="Note", items=[(name, *words) for name, words in NOTE_KINDS.items()], options=set()),
        "first": _frame("First"),
        "last": _frame("Last"),
        "actor": _actor("Whom to show"),
        "size": EnumProperty(
            name="Size",
            description="The size to show them at",
            items=[(ANY_SIZE, "Any", ""), *((name, size.label, "") for name, size in SIZES.items())],
            options=set(),
        ),
        "camera": _camera("The camera to keep"),
    }


class CAMERAI_PG_made(PropertyGroup):
    """A camera or a marker that the director made.  A camera has a digest of its settings, and a marker its time."""

    __annotations__ = {"camera": PointerProperty(type=Object), "digest": StringProperty(), "time": IntProperty()}


class CAMERAI_PG_judged(PropertyGroup):
    """A shot of the last report on the cut. Its name says why the director chose it, and its kind is its verdict."""

    __annotations__ = {
        "first": IntProperty(),
        "last": IntProperty(),
        **{name: StringProperty() for name in ("kind", "reason", "subject", "size", "basis")},
    }


class CAMERAI_PG_film(PropertyGroup):
    __annotations__ = {
        "version": IntProperty(description="The format of these settings, or 0 until the scene has been directed"),
        "actors": CollectionProperty(type=CAMERAI_PG_actor),
        "actor": _chosen("actor"),
        "speech": declared(StringProperty, TREATMENT_SETTINGS["speech"], **FILE),
        "voices": CollectionProperty(type=CAMERAI_PG_voice),
        "voice": _chosen("voice"),
        **{
            name: plain(TREATMENT_SETTINGS[name], getattr(Treatment, name), **how)
            for name, how in PLAIN_SETTINGS.items()
        },
        "style": declared(
            EnumProperty,
            TREATMENT_SETTINGS["style"],
            items=[(name, name.replace("_", "-").title(), tip) for name, tip in STYLES.items()],
        ),
        "style_file": StringProperty(name="Style File", description="A directing style of your own, in TOML", **FILE),
        "use_range": BoolProperty(name="Own Range", description="Direct other frames than the scene's", options=set()),
        "frame_start": _frame("First"),
        "frame_end": _frame("Last", 250),
        "offers": CollectionProperty(type=CAMERAI_PG_offer),
        "offer": _chosen("offer"),
        "notes": CollectionProperty(type=CAMERAI_PG_note),
        "note": _chosen("note"),
        "collections": CollectionProperty(type=CAMERAI_PG_collection),
        "collection": _chosen("collection"),
        "cameras": CollectionProperty(type=CAMERAI_PG_made),
        "markers": CollectionProperty(type=CAMERAI_PG_made),
        "former_cuts": CollectionProperty(type=CAMERAI_PG_made),
        "last_edit": StringProperty(description="What the last edit was made for, as JSON"),
        "verdict": StringProperty(description="The last report's headline"),
        "basis": StringProperty(description="Stands for the cast and the speech that it rests on"),
        "shots": CollectionProperty(type=CAMERAI_PG_judged),
        "remarks": CollectionProperty(type=CAMERAI_PG_line),
        "problems": CollectionProperty(type=CAMERAI_PG_line),
        "problem": IntProperty(
            name="Problem", description="Go to its first frame", update=jump_to_problem, options=set()
        ),
    }


CLASSES = (
    CAMERAI_PG_actor,
    CAMERAI_PG_voice,
    CAMERAI_PG_offer,
    CAMERAI_PG_note,
    CAMERAI_PG_made,
    CAMERAI_PG_judged,
    CAMERAI_PG_film,
)
