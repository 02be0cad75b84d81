"""Who is in a shot: the target, and the objects and collections that play its profiles' roles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bpy.types import Collection, Object, Scene

from ...scene.face import EYES
from ...scene.subject import TARGET, WHOLE
from ...shot.constraints import Constraint
from ...shot.shot import Shot
from ...shot.zones import stages_of
from ...style.adapting import LearnedStyle
from ...support.entries import offer, spelt
from ...support.errors import CameraiError
from ..data.character import Character, Ties, skinning_rig
from ..data.names import find_object, find_player, how_to_bind, objects_in
from ..saved.callbacks import can_be_target

MOST_SUBJECTS = 1000


@dataclass(frozen=True)
class Cast:
    """The first character is the target. `roles` and `parts` use their indices."""

    characters: list[Character]
    roles: dict[str, list[int]] = field(default_factory=lambda: {TARGET: [0]})
    parts: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    notes: list[str] = field(default_factory=list)

    @property
    def target(self) -> Character:
        return self.characters[0]


def find_cast(scene: Scene, shot: Shot, zones_count: bool = True) -> Cast:
    """Finds who plays each role of the shot.

    Unless `zones_count`, there is no note for a role that only a zone's profile has and that nobody plays.
    """
    ties = Ties(scene, objects_in(shot.ignore))
    picked = find_target(scene, shot)
    target = ties.character(picked, shot.part_only)
    if target.root.name == shot.carrier:  # so what was picked rides in that, and is no part of it
        target = ties.character_from(picked)
    cast = Cast([_narrowed(target, shot.bone)])
    constraints, roles = wanted_by(shot)
    missed = constraints if zones_count else wanted_by(replace(shot, zones=()))[0]
    for role, name in roles.items():
        about = [one for one in constraints if role in map(spelt, one.roles)]
        required = role in shot.roles or any(not (one.optional or one.extra) for one in about)
        if about and role not in shot.roles and all(one.extra for one in about):
            continue
        player = find_player(scene, shot.roles.get(role, name), name, required)
        if player:
            cast.roles[role] = [_join(cast, character) for character in _members(scene, ties, player, cast, name)]
        elif about and any(one in missed for one in about):
            cast.notes.append(f"Nothing plays the role {name}, so it was left out. {how_to_bind(name)}.")
        if cast.roles.get(role) == [0] and any(TARGET in one.roles for one in constraints):
            cast.notes.append(f"{cast.target.name} is the target, and also plays the role {name}.")
    for one in constraints:
        for member in [member for role in one.roles for member in cast.roles.get(spelt(role), ())]:
            cast.parts[member] |= {one.part} - {WHOLE}
            if one.needs_face:
                cast.parts[member].add(EYES)
    if shot.head:
        cast.characters[:] = _with_head(cast.characters, shot.head)
    return cast


def find_target(scene: Scene, shot: Shot) -> Object:
    if not shot.target:
        raise CameraiError("the shot has no target; name the object to follow")
    target = find_object(scene, shot.target, "target")
    if not can_be_target(target):
        raise CameraiError(f"the target {target.name!r} is a {target.type.lower()}, which has no body to follow")
    return target


def wanted_by(shot: Shot) -> tuple[list[Constraint], dict[str, str]]:
    """Every constraint that may come to hold, and every role but the target.

    The roles map their normalised spelling to the one that the user wrote.
    """
    stages = [stage for zone in shot.zones for stage in stages_of(zone, shot.zones, shot.profile)]
    style = LearnedStyle.load(Path(shot.style)) if shot.style else LearnedStyle({})
    owned = [zone.profile for zone in shot.zones if zone.profile]
    unlearned = [stage.profile for stage in stages if stage.category not in style.habits]
    profiles = [shot.profile, *owned, *unlearned, *style.profiles] if shot.profile else []
    constraints = [one for profile in profiles for one in profile.constraints]
    roles = [*(role for one in constraints for role in one.roles), *(stage.contents for stage in stages), *style.roles]
    return constraints, {spelt(role): role for role in roles if role not in ("", TARGET)}


def _narrowed(character: Character, bone: str | None) -> Character:
    if bone and not character.rig:
        raise CameraiError(f"{character.name!r} has no armature, so it has no bone {bone!r}")
    if bone and bone not in (bones := character.rig.pose.bones):
        raise CameraiError(f"unknown bone {bone!r} in the armature {character.rig.name!r}{offer(bone, bones.keys())}")
    return replace(character, bone=bone or "")


def _with_head(characters: Sequence[Character], head: str) -> list[Character]:
    """The characters, with a head for the first that has a bone or a part of that name, and for any rigged alike."""
    names = [_possible_heads(character) for character in characters]
    first = next((own for own in names if head in own), None)
    if not first:
        kind = "bone" if characters[0].rig else "part"
        raise CameraiError(f"the head {head!r} is no {kind} of {characters[0].name!r}{offer(head, names[0])}")
    return [replace(one, head=head) if own == first else one for one, own in zip(characters, names, strict=True)]


def _possible_heads(character: Character) -> list[str]:
    if character.rig:
        return sorted({bone.name for rig in (character.rig, *character.head_rigs) for bone in rig.pose.bones})
    return sorted(part.name for part in character.parts if part.type == "MESH")


def _members(scene: Scene, ties: Ties, player: Object | Collection, cast: Cast, role: str) -> Iterator[Character]:
    if isinstance(player, Object):
        if not can_be_target(player):
            raise CameraiError(f"{player.name!r} is a {player.type.lower()}, which has no body to play {role}")
        character = ties.character(player)
        is_prop = character.root == cast.target.root and player.parent_type == "BONE" and not skinning_rig(player)
        yield ties.character_from(player) if is_prop else character
        return
    in_scene = set(scene.objects)
    roots = dict.fromkeys(ties.root_of(obj) for obj in player.all_objects if obj in in_scene and can_be_target(obj))
    characters = [ties.character_from(root) for root in roots]
    carried = {part for character in characters for part in character.parts - {character.root}}
    characters = [character for character in characters if character.root not in carried]
    characters = [character for character in characters if character.has_body] or characters
    if len(characters) + len(cast.characters) > MOST_SUBJECTS:
        raise CameraiError(
            f"a shot has at most {MOST_SUBJECTS:,} subjects, and {player.name!r} alone has {len(characters):,}; "
            f"bind {role} to a smaller collection, or parent its members to one Empty"
        )
    yield from characters


def _join(cast: Cast, character: Character) -> int:
    if character not in cast.characters:
        cast.characters.append(character)
    return cast.characters.index(character)
