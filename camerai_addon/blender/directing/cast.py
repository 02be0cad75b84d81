"""Finds the actors of a scene: by their names, among what is selected, or by their being animated."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...shot.treatment import MOST_ACTORS
from ...support.entries import offer, spelt
from ...support.errors import CameraiError
from ..data.character import Character, Ties, moves_itself, root_of
from ..data.curves import all_curves
from ..data.names import COLLECTION, objects_in
from ..saved.callbacks import can_be_target

_NAMED = 10  # actors in a message
_NO_CAST = "there is nobody to film: name the cast, select its characters, or animate them"


def cast_of(scene: Scene, names: Sequence[str], ignore: Sequence[str] = ()) -> list[Character]:
    """The characters with some names, which may be those of collections. Without any, see `likely_cast`."""
    ties = Ties(scene, objects_in(ignore))
    if names:
        picked = [obj for name in names for obj in _named(scene, name)]
    else:
        picked = likely_cast(scene)
    cast = list(dict.fromkeys(ties.character(obj) for obj in picked))
    if not cast:
        raise CameraiError(_NO_CAST)
    if len(cast) > MOST_ACTORS:
        raise CameraiError(f"a cast has at most {MOST_ACTORS} actors, and this one has {len(cast):,}; name fewer")
    return cast


def likely_cast(scene: Scene) -> list[Object]:
    """The selected characters, else the animated ones."""
    return selected_characters(scene) or animated_characters(scene)


def selected_characters(scene: Scene) -> list[Object]:
    """A wall that happens to be selected is no character: it has no rig, and does not move."""
    characters = _characters_among(scene, bpy.context.view_layer.objects.selected)
    return [one.root for one in characters if one.rig or _is_animated(one)]


def animated_characters(scene: Scene) -> list[Object]:
    """Those with a rig, if there are any. What moves without one is then a prop or a door."""
    bpy.context.view_layer.update()  # takes in objects that a script has only just added
    in_layer = [obj for obj in bpy.context.view_layer.objects if _may_be_animated(obj)]
    animated = [one for one in _characters_among(scene, in_layer) if _is_animated(one) and _renders(one)]
    return [one.root for one in animated if one.rig] or [one.root for one in animated]


def cast_advice(scene: Scene, names: Sequence[str], cast: Sequence[Character]) -> Iterator[str]:
    """A selection is often only left over from the last edit, so a cast that comes from one says who was left out."""
    roots = {one.root for one in cast}
    if not names and (others := [root.name for root in animated_characters(scene) if root not in roots]):
        yield (
            f"The cast is the selection, which leaves out {', '.join(others[:_NAMED])}. "
            "To change it, use Cast Selected or --cast."
        )


def actor_named(scene: Scene, cast: Sequence[Character], name: str) -> int:
    """The place in the cast of the actor whom a name stands for."""
    picked = _named(scene, name)
    for place, character in enumerate(cast):
        if len(picked) == 1 and (picked[0] in character.parts or root_of(picked[0]) == character.root):
            return place
    raise CameraiError(f"{name!r} is not in the cast, which is {', '.join(one.name for one in cast)}")


def _named(scene: Scene, name: str) -> list[Object]:
    """The object of that name, in any letter case, or else the characters in the collection of that name."""
    objects = [] if name.startswith(COLLECTION) else list(scene.objects)
    bare = name.removeprefix(COLLECTION)
    players: list[Any] = [*objects, *scene.collection.children_recursive]
    alike = [one for one in players if one.name == bare] or [one for one in players if spelt(one.name) == spelt(bare)]
    if not alike:
        known = [obj.name for obj in animated_characters(scene)[:_NAMED]]
        others = f"; the animated characters are {', '.join(known)}" if known else ""
        raise CameraiError(f"unknown actor {name!r}{offer(bare, scene.objects.keys()) or others}")
    if not isinstance(alike[0], Object):
        members = _characters_among(scene, [obj for obj in alike[0].all_objects if obj.name in scene.objects])
        if not members:
            raise CameraiError(f"the collection {bare!r} has no characters in it")
        return [one.root for one in members if one.rig] or [one.root for one in members]
    if not can_be_target(alike[0]):
        raise CameraiError(f"{alike[0].name!r} is a {alike[0].type.lower()}, and cannot be an actor")
    return [alike[0]]


def _characters_among(scene: Scene, objects: Iterable[Object]) -> list[Character]:
    """The characters with a body that some objects are parts of, by name. One that another carries is left out."""
    ties = Ties(scene)
    roots = {root_of(obj) for obj in objects if can_be_target(obj)}
    characters = [ties.character_from(root) for root in sorted(roots, key=lambda root: root.name)]
    rigs = {one.root for one in characters if one.root.type == "ARMATURE"}
    carried = {part for one in characters for part in one.parts - {one.root}} - rigs
    carriers = {one.root for one in characters if one.root not in rigs and one.parts & rigs}
    return [one for one in characters if one.has_body and one.root not in carried | carriers]


def _may_be_animated(obj: Object) -> bool:
    return obj.type == "ARMATURE" or obj.instance_type == "COLLECTION" or moves_itself(obj)


def _is_animated(character: Character) -> bool:
    parent = character.parent
    is_carried_along = bool(character.rig and parent and moves_itself(parent))
    parts = character.parts | {character.rig} if character.rig else character.parts  # an instanced rig is no part
    return is_carried_along or any(any(all_curves(part)) or moves_itself(part) for part in parts)


def _renders(character: Character) -> bool:
    return any(not part.hide_render for part in character.parts if part.type != "ARMATURE")
