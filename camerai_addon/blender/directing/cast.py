"""Finds the actors of a scene: by their names, by the selection, by their being animated, or by the speech."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...anatomy.assembly import has_bulk
from ...anatomy.skeleton import is_eye, words_of
from ...shot.treatment import MOST_ACTORS, Treatment
from ...support.entries import offer, spelt
from ...support.errors import CameraiError
from ..capture.bones import skeleton_at_rest
from ..data.character import Character, Ties, moves_itself
from ..data.curves import all_curves
from ..data.names import COLLECTION, objects_in
from ..data.vertex_animation import has_vertex_animation, meshes_now
from ..saved.callbacks import can_be_target
from .speech.speakers import named_speakers

_NAMED = 10  # actors in a message
_NO_CAST = "there is nobody to film: name the cast, select its characters, or animate them"
_NONE_ANIMATED = "there is nobody to film: no character is animated, so name the cast"


def cast_of(scene: Scene, treatment: Treatment, by_selection: bool = True) -> list[Character]:
    """The characters that a treatment names, by themselves or in collections. Without any, see `likely_cast`."""
    bpy.context.view_layer.update()  # takes in objects that a script has only just added
    ties = Ties(scene, objects_in(treatment.ignore))
    if treatment.cast:
        picked = [obj for name in treatment.cast for obj in _named(scene, name)]
    else:
        picked = likely_cast(scene, ties, treatment, by_selection)
    cast = list(dict.fromkeys(ties.character(obj) for obj in picked))
    if not cast:
        raise CameraiError(_NO_CAST if by_selection else _NONE_ANIMATED)
    if len(cast) > MOST_ACTORS:
        raise CameraiError(f"a cast has at most {MOST_ACTORS} actors, and this one has {len(cast):,}; name fewer")
    return cast


def likely_cast(scene: Scene, ties: Ties, treatment: Treatment, by_selection: bool = True) -> list[Object]:
    """The selected characters, else the animated ones, and with those whoever the speech names.

    A selection that has none of the speakers is left over, and gives way to them.
    """
    present = _present(ties)
    selected = _selected(ties) if by_selection else []
    if actors := _actors(ties, selected):  # an import leaves its props and its cloth selected too
        selected = [one for one in selected if one in actors or not (one.rig or _deforms(one))]
    chosen = selected or _likeliest(ties, list(filter(_is_animated, present)))
    everyone = list(dict.fromkeys([*chosen, *present]))
    speakers = (
        named_speakers(scene, everyone, treatment, partial(_is_an_actor, ties)) if len(everyone) > len(chosen) else []
    )
    if selected and speakers and set(speakers).isdisjoint(selected):
        chosen = []
    if not set(speakers) <= set(chosen):  # so a prop that was chosen was only left selected, or all that moved
        chosen = sorted({*_actors(ties, chosen), *speakers}, key=lambda one: one.name)
    return [one.root for one in chosen]


def selected_characters(scene: Scene) -> list[Object]:
    """A wall that happens to be selected is no character: it has no rig, and does not move."""
    return [one.root for one in _selected(Ties(scene))]


def animated_actors(scene: Scene) -> list[Object]:
    """The people and animals that are animated, by a rig or in their vertices."""
    ties = Ties(scene)
    return [one.root for one in _actors(ties, filter(_is_animated, _present(ties)))]


def cast_advice(scene: Scene, treatment: Treatment, cast: Sequence[Character]) -> Iterator[str]:
    """A cast that the user did not name says who was left out: by the selection, or as a rigged prop."""
    if treatment.cast:
        return
    parts = {part for one in cast for part in one.parts}
    ties = Ties(scene, objects_in(treatment.ignore))
    others = [one for one in _present(ties) if one.root not in parts and _is_animated(one)]
    is_selected = not parts.isdisjoint(bpy.context.view_layer.objects.selected)
    left_out = [one for one in others if one.rig or _is_an_actor(ties, one)]
    if is_selected and not _actors(ties, cast):
        left_out = left_out or others
    if left_out:
        yield (
            f"The cast is {names_of([one.root for one in cast])}, "
            f"which leaves out {names_of([one.root for one in left_out])}. To change it, use Cast Selected or --cast."
        )


def names_of(actors: Sequence[Object]) -> str:
    more = f" and {len(actors) - _NAMED} more" if len(actors) > _NAMED else ""
    return ", ".join(actor.name for actor in actors[:_NAMED]) + more


def actor_named(scene: Scene, cast: Sequence[Character], name: str) -> int:
    """The place in the cast of the actor whom a name stands for."""
    picked = _named(scene, name)
    if len(picked) == 1:
        places = [place for place, one in enumerate(cast) if picked[0] in (*one.parts, *one.own_parents)]
        places = places or [place for place, one in enumerate(cast) if one.root == Ties(scene).root_of(picked[0])]
        if places:
            return places[0]
    raise CameraiError(f"{name!r} is not in the cast, which is {', '.join(one.name for one in cast)}")


def _named(scene: Scene, name: str) -> list[Object]:
    """The object of that name, in any letter case, or else the characters in the collection of that name."""
    objects = [] if name.startswith(COLLECTION) else list(scene.objects)
    bare = name.removeprefix(COLLECTION)
    players: list[Any] = [*objects, *scene.collection.children_recursive]
    alike = [one for one in players if one.name == bare] or [one for one in players if spelt(one.name) == spelt(bare)]
    if not alike:
        ties = Ties(scene)
        known = [one.root for one in _likeliest(ties, list(filter(_is_animated, _present(ties))))]
        others = f"; the animated characters are {names_of(known)}" if known else ""
        raise CameraiError(f"unknown actor {name!r}{offer(bare, scene.objects.keys()) or others}")
    if not isinstance(alike[0], Object):
        ties = Ties(scene)
        members = _characters_among(ties, [obj for obj in alike[0].all_objects if obj.name in scene.objects])
        if not members:
            raise CameraiError(f"the collection {bare!r} has no characters in it")
        return [one.root for one in _likeliest(ties, members)]
    if not can_be_target(alike[0]):
        raise CameraiError(f"{alike[0].name!r} is a {alike[0].type.lower()}, and cannot be an actor")
    return [alike[0]]


def _selected(ties: Ties) -> list[Character]:
    characters = _characters_among(ties, bpy.context.view_layer.objects.selected)
    return [one for one in characters if one.rig or _is_animated(one)]


def _present(ties: Ties) -> list[Character]:
    """The characters that render, and have a rig or are animated."""
    characters = _characters_among(ties, filter(_may_be_animated, bpy.context.view_layer.objects))
    return [one for one in characters if (one.rig or _is_animated(one)) and _renders(one)]


def _actors(ties: Ties, characters: Iterable[Character]) -> list[Character]:
    return [one for one in characters if _is_an_actor(ties, one)]


def _likeliest(ties: Ties, characters: Sequence[Character]) -> list[Character]:
    """The actors among some characters, else those with a rig, else all. The rest are props, doors or cloth."""
    return _actors(ties, characters) or [one for one in characters if one.rig] or list(characters)


def _characters_among(ties: Ties, objects: Iterable[Object]) -> list[Character]:
    """The characters with a body that some objects are parts of, by name.

    One that another carries is left out, unless it has a rig or vertex animation of its own. Then the carrier is.
    """
    roots = {obj: ties.root_of(obj) for obj in objects if can_be_target(obj)}
    characters = [ties.character_from(root) for root in sorted(set(roots.values()), key=lambda root: root.name)]
    deforming = {root for obj, root in roots.items() if has_vertex_animation(obj)}
    bodies = [one for one in characters if one.root in deforming and _is_an_actor(ties, one)]
    own = {one.root for one in bodies}.difference(*(one.parts - {one.root} for one in bodies))
    own |= {one.root for one in characters if one.root.type == "ARMATURE"}
    carried = {part for one in characters for part in one.parts - {one.root}} - own
    carriers = {one.root for one in characters if one.root not in own and one.parts & own}
    return [one for one in characters if one.has_body and one.root not in carried | carriers]


def _may_be_animated(obj: Object) -> bool:
    return obj.type == "ARMATURE" or obj.instance_type == "COLLECTION" or moves_itself(obj) or has_vertex_animation(obj)


def _deforms(character: Character) -> bool:
    return any(map(has_vertex_animation, character.parts))


def _is_an_actor(ties: Ties, character: Character) -> bool:
    """Whether a character is a person or an animal, by its bones or by the shape of its animated meshes."""
    if not character.rig:
        return ties.is_a_creature(list(filter(has_vertex_animation, character.parts)))
    if character.head_rigs:
        return True
    skeleton = skeleton_at_rest(character.rig)
    if skeleton.is_named_as_a_creatures or any(is_eye(words_of(part.name)) for part in character.parts):
        return True
    skins = meshes_now(part for part in character.parts if part.type == "MESH") if skeleton.has_limbs else []
    return skeleton.has_limbs and (not skins or has_bulk(skins))  # a flag or a curtain has several chains too


def _is_animated(character: Character) -> bool:
    parent = character.parent
    is_carried_along = bool(character.rig and parent and moves_itself(parent))
    parts = character.parts | {character.rig} if character.rig else character.parts  # an instanced rig is no part
    return is_carried_along or any(any(all_curves(part)) or moves_itself(part) for part in parts) or _deforms(character)


def _renders(character: Character) -> bool:
    return any(not part.hide_render for part in character.parts if part.type != "ARMATURE")
