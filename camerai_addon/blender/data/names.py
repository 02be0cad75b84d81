"""Finding objects and collections by the names that users type."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import bpy
from bpy.types import Collection, Object, Scene

from ...shot.shot import Shot
from ...support.entries import as_seen, offer, spelt
from ...support.errors import CameraiError

COLLECTION = "collection:"  # before a name that an object has too


def respelt(shot: Shot) -> Shot:
    """The shot with the scene's own spelling of each name that only looks the same, as one that was pasted may."""
    scene = bpy.context.scene
    objects = scene.objects.keys()
    collections = bpy.data.collections.keys()
    markers = [marker.name for marker in scene.timeline_markers]
    bones = [bone.name for rig in bpy.data.armatures for bone in rig.bones] if shot.bone or shot.head else []
    zones = [
        replace(
            zone,
            volume=_own_spelling(zone.volume, objects),
            marker=_own_spelling(zone.marker, markers),
            until=_own_spelling(zone.until, markers),
        )
        for zone in shot.zones
    ]
    return replace(
        shot,
        target=_own_spelling(shot.target, objects),
        bone=_own_spelling(shot.bone, bones),
        head=_own_spelling(shot.head, [*bones, *objects]),
        camera=_own_spelling(shot.camera, objects),
        repair=_own_spelling(shot.repair, objects),
        stay_inside=_own_spelling(shot.stay_inside, objects),
        track=_own_spelling(shot.track, objects),
        carrier=_own_spelling(shot.carrier, objects),
        keep_out=[_own_spelling(name, objects) for name in shot.keep_out],
        ignore=[_own_spelling(name, collections) for name in shot.ignore],
        see_through=[_own_spelling(name, collections) for name in shot.see_through],
        zones=zones,
    )


def _own_spelling(name: str, names: Sequence[str]) -> str:
    """The one of `names` that looks like the name. Where there is none, or several, the name stays as it is."""
    if not name or name in names:
        return name
    alike = {one for one in names if as_seen(one) == as_seen(name)}
    return alike.pop() if len(alike) == 1 else name


def find_object(scene: Scene, name: str, role: str) -> Object:
    if name in scene.objects:
        return scene.objects[name]
    raise CameraiError(f"unknown {role} {name!r} in the scene {scene.name!r}{offer(name, scene.objects.keys())}")


def find_camera(scene: Scene, name: str) -> Object:
    if (camera := find_object(scene, name, "camera")).type != "CAMERA":
        raise CameraiError(f"{name!r} is not a camera")
    return camera


def find_collection(name: str) -> Collection:
    """The collection of that name. It need not be in the scene, since a tuft of grass is often only instanced."""
    if name in bpy.data.collections:
        return bpy.data.collections[name]
    raise CameraiError(f"unknown collection {name!r}{offer(name, bpy.data.collections.keys())}")


def objects_in(collections: Iterable[str]) -> set[Object]:
    return {obj for name in collections for obj in find_collection(name).all_objects}


def find_player(scene: Scene, name: str, role: str, required: bool) -> Object | Collection | None:
    """Who plays a role: the object of that name, else the collection, else the one whose name is spelt alike."""
    objects = [] if name.startswith(COLLECTION) else list(scene.objects)
    players: list[Object | Collection] = [*objects, *scene.collection.children_recursive]
    name = name.removeprefix(COLLECTION)
    exact = next((player for player in players if player.name == name), None)
    alike = [exact] if exact else list(dict.fromkeys(one for one in players if spelt(one.name) == spelt(name)))
    if len(alike) > 1:
        raise CameraiError(f"the role {role} could be {' or '.join(repr(one.name) for one in alike)}; bind it to one")
    if required and not alike:
        names = offer(name, (player.name for player in players))
        raise CameraiError(
            f"nothing plays the role {role}: the scene has no object or collection {name!r}{names}. "
            + how_to_bind(role)
        )
    return next(iter(alike), None)


def how_to_bind(role: str) -> str:
    return f"Bind it in the panel or with --role {role}=NAME"


def name_of_player(scene: Scene, player: Object | Collection) -> str:
    """The name that `find_player` finds it by."""
    if isinstance(player, Collection) and player.name in scene.objects:
        return COLLECTION + player.name
    return player.name
