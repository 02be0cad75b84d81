"""Finding objects and collections by the names that users type."""

from collections.abc import Iterable

import bpy
from bpy.types import Collection, Object, Scene

from ..composition.entries import offer, spelt
from ..errors import CameraiError

COLLECTION = "collection:"  # before a name that an object has too


def find_object(scene: Scene, name: str, role: str) -> Object:
    if name in scene.objects:
        return scene.objects[name]
    raise CameraiError(f"unknown {role} {name!r} in the scene {scene.name!r}{offer(name, scene.objects.keys())}")


def find_camera(scene: Scene, name: str) -> Object:
    if (camera := find_object(scene, name, "camera")).type != "CAMERA":
        raise CameraiError(f"{name!r} is not a camera")
    return camera


def find_collection(name: str) -> Collection:
    """One that is only instanced, as a tuft of grass often is, need not be in the scene."""
    if name in bpy.data.collections:
        return bpy.data.collections[name]
    raise CameraiError(f"unknown collection {name!r}{offer(name, bpy.data.collections.keys())}")


def objects_in(collections: Iterable[str]) -> set[Object]:
    return {obj for name in collections for obj in find_collection(name).all_objects}


def find_player(scene: Scene, name: str, role: str, required: bool) -> Object | Collection | None:
    """The object of that name, else the collection. Failing both, the one whose name is spelt alike."""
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
    return COLLECTION * (isinstance(player, Collection) and player.name in scene.objects) + player.name
