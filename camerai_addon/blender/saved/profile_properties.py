"""A shot's profile, roles and zones, as properties that the panel edits and a .blend saves."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty
from bpy.types import Collection, PropertyGroup

from ...geometry.lens import LENS_LIMITS
from ...scene.subject import PARTS, TARGET
from ...shot.constraints import KIND_LABELS, KINDS, LEVELS, QUANTITIES, REFERENCES, SIDES, WEIGHTS
from ...shot.mounts import MOUNTS
from ...shot.profile import SPEEDS, ZOOMS
from .callbacks import list_roles, offer_as_target, offer_categories, offer_only
from .row_properties import field, listed, picker

_KINDS = [(kind, KIND_LABELS[kind], "") for kind in KINDS]


def _number(label: str, tip: str, default: float, limits: tuple[float, float], **details: Any) -> Any:
    return field(FloatProperty, label, tip, default=default, min=limits[0], max=limits[1], **details)


def _choice(label: str, tip: str, values: Any, **details: Any) -> Any:
    items = [(value, value.replace("_", " ").title(), "") for value in values]
    return field(EnumProperty, label, tip, items=items, **details)


def _role(label: str, tip: str, **details: Any) -> Any:
    return field(StringProperty, label, tip, update=list_roles, **details)


def _quantity(name: str) -> dict[str, Any]:
    limits, _, usual, tip = QUANTITIES[name]
    step = 1 if limits[1] < 10 else 100
    return {
        f"use_{name}": field(BoolProperty, name.title(), "Off, it is left free", default=name != "room"),
        name: _number(name.title(), tip, usual, limits, step=step),
        f"{name}_end": _number("End", "The value at the end of the shot", usual, limits, step=step),
    }


class CAMERAI_PG_constraint(PropertyGroup):
    __annotations__ = {
        "kind": field(EnumProperty, "Kind", "What is asked of the picture", items=_KINDS, update=list_roles),
        "subject": _role("Subject", "The target, a role, or the name of an object or collection", default=TARGET),
        "part": _choice("Part", "The part of the subject that it applies to", PARTS),
        "weight": _number("Weight", "In a conflict, the lighter rule gives way", 1, WEIGHTS, soft_max=10),
        "optional": field(BoolProperty, "Optional", "Leave it out where nothing plays its role"),
        "extra": field(BoolProperty, "Extra", "Count it only where its role is picked for this shot"),
        "reference": _choice("From", "What counts as ahead of the subject", REFERENCES, update=list_roles),
        "either_side": field(BoolProperty, "Either Side", "So many degrees to the right will do as well"),
        "level": _choice("Level", "The part of the subject that the camera is level with", LEVELS),
        "visible": field(BoolProperty, "Visible", "Off, the subject is kept out of the picture", default=True),
        "other": _role("Other", "The role at the far end of the line"),
        "side": _choice("Side", "The subject's side, as it faces the other, that the camera stays on", SIDES),
        "use_ramp": field(BoolProperty, "Ramp", "Change from one value to another over the shot"),
        **{key: declared for name in QUANTITIES for key, declared in _quantity(name).items()},
    }


class CAMERAI_PG_profile(PropertyGroup):
    __annotations__ = {
        "name": field(StringProperty, "Name", "What the preset is called"),
        "description": field(StringProperty, "Description", "One line on what the shot looks like"),
        "use_speed": field(BoolProperty, "Speed", "Limit how fast the camera moves about the subject"),
        "speed": _number("Speed", "The most that the camera moves about the subject, in metres a second", 4, SPEEDS),
        "use_lens": field(BoolProperty, "Lens", "Put the preset's own lens on the camera"),
        "lens": _number("Lens", "The shot's focal length in millimetres", 35, LENS_LIMITS, step=100, unit="CAMERA"),
        "use_zoom": field(BoolProperty, "Zoom", "Key the lens, so that it changes over the shot"),
        "zoom": _number("Zoom", "How many times longer the lens is at the end than at the start", 2, ZOOMS, step=10),
        "mount": _choice("Mount", "What carries the camera, unless the shot's own Mount says otherwise", MOUNTS),
        **listed("constraints", "constraint", CAMERAI_PG_constraint, noun="rule"),
    }


class CAMERAI_PG_role(PropertyGroup):
    """Who plays a role. The row's name is the role."""

    __annotations__ = {
        "object": picker("Object", "Any part of who plays it", offer_as_target),
        "collection": field(PointerProperty, "Collection", "Many who play it together", type=Collection),
    }


class CAMERAI_PG_zone(PropertyGroup):
    __annotations__ = {
        "volume": picker("Volume", "A closed mesh or an Empty; it is no obstacle", offer_only("MESH", "EMPTY")),
        "marker": field(StringProperty, "From", "In place of a volume: the timeline marker at which the zone starts"),
        "until": field(StringProperty, "Until", "The marker at which it ends; by default, the next one"),
        "category": _role("Category", "Gives its preset, if it has none of its own", search=offer_categories),
        "contents": _role("Contents", "The role whose members keep the category alive"),
        "then": _role("Then", "Its category once those are gone", search=offer_categories),
        "profile": StringProperty(description="Its own profile, as TOML"),
        "title": StringProperty(description="That profile's name"),
        "roles": StringProperty(description="That profile's roles, one a line"),
    }
