"""Which objects make up the character that was picked by any one of its parts."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from bpy.types import Object, Scene

from .keys import location_is_animated

_SHAPED = {"MESH", "CURVE", "SURFACE", "META", "FONT"}
_ATTACHING = {"CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE"}


@dataclass(frozen=True)
class Character:
    """`root` names it and gives its box its axes. `rig` is its main armature, if it has one."""

    root: Object
    rig: Object | None
    parts: frozenset[Object]

    @property
    def has_body(self) -> bool:
        return any(part.type in _SHAPED or part.instance_type != "NONE" for part in self.parts)

    def describe(self) -> str:
        meshes = sum(part.type == "MESH" for part in self.parts)
        count = f"{meshes} mesh{'es' * (meshes != 1)}"
        if self.rig:
            return f"{self.root.name} (rig, {count})" if meshes else f"{self.root.name} (skeleton)"
        return f"{self.root.name} ({count})" if meshes > 1 else self.root.name


class Ties:
    """What follows what in a scene."""

    def __init__(self, scene: Scene) -> None:
        self._followers: dict[Object, list[Object]] = defaultdict(list)
        for obj in scene.objects:
            for leader in _leaders(obj):
                self._followers[leader].append(obj)

    def character(self, picked: Object) -> Character:
        return self.character_from(root_of(picked))

    def character_from(self, root: Object) -> Character:
        parts, waiting = {root}, [root]
        while waiting:
            joining = [obj for obj in self._followers[waiting.pop()] if obj not in parts]
            parts.update(joining)
            waiting += joining
        rigs = [part for part in parts if part.type == "ARMATURE"]
        main = min(rigs, key=lambda rig: (rig != root, -len(rig.pose.bones), rig.name), default=None)
        return Character(root, main, frozenset(parts))


def skinning_rig(obj: Object) -> Object | None:
    modifiers: Any = obj.modifiers
    return next((modifier.object for modifier in modifiers if modifier.type == "ARMATURE" and modifier.object), None)


def root_of(picked: Object) -> Object:
    """The nearest rig that carries the part. Failing that, the nearest thing that travels, or else the part itself."""
    chain = [picked]
    while chain[-1].type != "ARMATURE" and (leaders := [obj for obj in _leaders(chain[-1]) if obj not in chain]):
        chain.append(leaders[0])
    if chain[-1].type == "ARMATURE":
        return chain[-1]
    return next((obj for obj in chain if _travels(obj)), picked)


def _travels(obj: Object) -> bool:
    on_path = any(constraint.type == "FOLLOW_PATH" for constraint in obj.constraints)
    return on_path or location_is_animated(obj) or bool(obj.rigid_body and obj.rigid_body.type == "ACTIVE")


def _leaders(obj: Object) -> list[Object]:
    """What an object is fixed to, the closest tie first."""
    constraints: Any = [one for one in obj.constraints if one.type in _ATTACHING and one.enabled and one.influence]
    ties = [tie for one in constraints for tie in (one.targets if one.type == "ARMATURE" else [one])]
    return [leader for leader in (skinning_rig(obj), obj.parent, *(tie.target for tie in ties)) if leader]
