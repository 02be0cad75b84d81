"""Tells whether a target's animation has changed since a bake, without stepping through the timeline."""

from collections.abc import Iterable
from typing import Any

from bpy.types import Object, Scene

from ..data.character import Ties
from ..data.digests import Digests


def fingerprint(scene: Scene, target: Object, digests: Digests) -> str:
    return f"{sum(map(digests.motion, movers_of(scene, target))):x}"


def movers_of(scene: Scene, target: Object) -> set[Object]:
    """The objects that move a target: its root and rig, and what leads those."""
    character = Ties(scene).character(target)
    return with_leaders([character.root, character.rig])


def with_leaders(objects: Iterable[Object | None]) -> set[Object]:
    """Some objects, and all that they hang from or are constrained to."""
    found = set()
    waiting = list(objects)
    while waiting:
        if (obj := waiting.pop()) and obj not in found:
            found.add(obj)
            holders: list[Any] = [obj, *(obj.pose.bones if obj.pose else ())]
            waiting += [obj.parent, *(getattr(tie, "target", None) for one in holders for tie in one.constraints)]
    return found
