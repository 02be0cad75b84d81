"""A `Shot`, to and from the properties that Blender saves."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ...shot.placement import Placement
from ...shot.shot import Shot, lens_of
from ...shot.variations import AS_ASKED, Look
from ...support.errors import CameraiError
from ..data.names import find_collection, respelt
from .pins import load_pins, store_pins
from .profile import as_typed, load_profile, load_roles, load_zones, store_profile, store_roles, store_zones
from .properties import OBJECT_SETTINGS, PATH_SETTINGS, PLAIN_SETTINGS, SWITCHED_SETTINGS
from .row_properties import COLLECTION_LISTS, add_row

SETTINGS_FORMAT = 4  # it only adds to earlier versions, and each addition does nothing at its default


def check_editable(scene: Any) -> None:
    """Refuses a scene that no camera or marker can be written to."""
    if source := scene.library or (scene.override_library and scene.override_library.reference.library):
        raise CameraiError(
            f"the scene {scene.name!r} is linked from {source.name}, and cannot be changed here; open that file, "
            "or make the scene local"
        )


def current_camera(scene: Any) -> Object | None:
    """The camera that the panel shows, unless it has been deleted."""
    return in_scene(scene, scene.camerai.camera)


def shown_camera(scene: Any) -> Any:
    """The camera that the panel audits: its own, or else the scene's."""
    return current_camera(scene) or scene.camera


def settings_of(scene: Any, camera: Any) -> Any:
    return camera.camerai if camera else scene.camerai.new_shot


def saved_target(scene: Any, camera: Object | None) -> Object | None:
    return in_scene(scene, settings_of(scene, camera).target)


def load_shot(scene: Any, camera: Object | None, /, **given: Any) -> Shot:
    """The shot on a camera, or the scene's settings for a new one, with some settings given in place of theirs."""
    settings = settings_of(scene, camera)
    target = saved_target(scene, camera)
    if settings.version > SETTINGS_FORMAT:
        raise CameraiError(f"these settings are from a newer CamerAI (format {settings.version}); update the add-on")
    saved = {
        "target": target.name if target else "",
        "camera": camera.name if camera else None,
        **load_shared(settings),
        **{name: bpy.path.abspath(getattr(settings, name)) or None for name in PATH_SETTINGS},
        **{name: as_typed(getattr(settings, name)) for name in PLAIN_SETTINGS},
        **{name: as_typed(getattr(settings, name)) for name in SWITCHED_SETTINGS if getattr(settings, f"use_{name}")},
        "keep_out": [row.object.name for row in settings.volumes if in_scene(scene, row.object)],
        **{name: obj.name for name in OBJECT_SETTINGS if (obj := in_scene(scene, getattr(settings, name)))},
        "pins": load_pins(settings),
        "placement": Placement.from_text(settings.placement) if settings.placement else None,
        "racks": tuple(map(tuple, json.loads(settings.racks or "[]"))),
    }
    if not target or given.get("target", target.name) == target.name:
        saved |= {"bone": settings.bone or None, "head": settings.head or None}
    else:
        saved |= {"part_only": False, "placement": None, "racks": ()}
    if given.get("repair"):
        given.setdefault("profile", None)
    elif settings.use_repair and not given.keys() & {"repair", "profile", "zones", "style"}:
        if not in_scene(scene, settings.repair):
            raise CameraiError("this is a repair of a camera that has been deleted; choose another kind of shot")
        saved["repair"] = settings.repair.name
    if not given.get("profile", settings.use_profile):
        saved["style"] = None
    if "profile" not in given and settings.use_profile:
        saved["profile"] = load_profile(settings.profile)
    if given.get("profile", settings.use_profile) or given.get("zones") or given.get("style"):
        saved["zones"] = given.get("zones") or load_zones(settings)
        given["roles"] = load_roles(scene, settings) | dict(given.get("roles", {}))
    shot = respelt(Shot(**saved | given))
    if camera or shot.repair or lens_of(shot):
        return shot
    return replace(shot, lens=as_typed(scene.camerai.new_lens))


def store_shot(scene: Any, camera: Any, shot: Shot) -> None:
    settings = camera.camerai
    settings.version = SETTINGS_FORMAT
    settings.target = scene.objects[shot.target]
    for name in PATH_SETTINGS:
        store_path(settings, name, getattr(shot, name))
    for name in PLAIN_SETTINGS:
        setattr(settings, name, getattr(shot, name))
    settings.bone = shot.bone or ""
    settings.head = shot.head or ""
    settings.placement = shot.placement.to_text() if shot.placement else ""
    settings.racks = json.dumps(shot.racks) if shot.racks else ""
    store_shared(settings, shot)
    store_pins(settings, shot.pins)
    store_objects(scene, settings.volumes, shot.keep_out)
    for name in (*OBJECT_SETTINGS, "repair"):
        setattr(settings, name, scene.objects.get(getattr(shot, name) or ""))
    settings.use_repair = bool(shot.repair)
    for name in SWITCHED_SETTINGS:
        value = getattr(shot, name)
        setattr(settings, f"use_{name}", value is not None)
        if value is not None:
            setattr(settings, name, value)
    settings.use_profile = bool(shot.profile)
    if shot.profile:  # a chase leaves them as they are, for the next composed shot
        has_other_lens = shot.profile.lens and shot.lens
        store_profile(settings.profile, replace(shot.profile, lens=shot.lens) if has_other_lens else shot.profile)
        store_zones(scene, settings, shot.zones)
        store_roles(scene, settings, shot.roles)


def store_path(settings: Any, name: str, given: Any) -> None:
    """A path that is saved relative to the file stays so, while it is the same path."""
    path = str(Path(given).absolute()) if given else ""
    if not path or Path(path) != Path(bpy.path.abspath(getattr(settings, name))):
        setattr(settings, name, path)


def load_shared(settings: Any) -> dict[str, Any]:
    """What a shot and a treatment both have: the frames, the collections to ignore, and those to see through."""
    frames = (settings.frame_start, settings.frame_end) if settings.use_range else None
    rows = [row for row in settings.collections if row.collection]
    collections = {rule: [row.collection.name for row in rows if row.rule == rule] for rule in COLLECTION_LISTS}
    return {"frames": frames, **collections}


def store_shared(settings: Any, asked: Any) -> None:
    settings.use_range = bool(asked.frames)
    if asked.frames:
        settings.frame_start, settings.frame_end = asked.frames
    settings.collections.clear()
    for rule in COLLECTION_LISTS:
        for name in getattr(asked, rule):
            add_row(settings.collections, collection=find_collection(name), rule=rule)


def store_objects(scene: Any, rows: Any, names: Iterable[str]) -> None:
    rows.clear()
    for name in names:
        rows.add().object = scene.objects[name]


def load_look(camera: Any) -> Look:
    """What a take adds to the settings on its camera."""
    settings = getattr(camera, "camerai", None)  # an audit does not register the settings
    if not settings:
        return AS_ASKED
    return Look(as_typed(settings.take_turn), as_typed(settings.take_rise), as_typed(settings.take_reach))


def store_look(camera: Any, look: Look) -> None:
    settings = camera.camerai
    settings.take_turn, settings.take_rise, settings.take_reach = look


def in_scene(scene: Any, obj: Any) -> Any:
    """The object, or None if it is not in the scene. A pointer outlasts the deletion of its object."""
    return obj if obj and scene.objects.get(obj.name) == obj else None
