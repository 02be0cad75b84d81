"""Whether a bone or a shape key can move apart from the head, going by its keys, drivers and constraints."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Object
from bpy.utils import unescape_identifier

from ...data.curves import all_curves, read_keys

_OF_A_BONE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')

_Bone = tuple[Object, str]


class Animated:
    """Answers for one actor, whose `head` is a pose bone or None. What moves the head moves all the face alike."""

    def __init__(self, head: Any) -> None:
        self._curves: dict[Any, dict[str, list[Any]]] = {}
        self._with_head = followed_by(head) if head else set()
        self._moves: dict[_Bone, bool] = {}
        self._asked: set[Any] = set()  # the drivers that are being followed, which may read each other

    def bone(self, rig: Any, name: str) -> bool:
        if (rig, name) in self._with_head:
            return False
        if (rig, name) not in self._moves:
            self._moves[rig, name] = False  # for a rig whose bones follow each other in a ring
            self._moves[rig, name] = self._bone_moves(rig.pose.bones[name])
        return self._moves[rig, name]

    def setting(self, block: Any, path: str) -> bool:
        """Whether a property of a data-block, such as a shape key's value, changes."""
        curves = [curve for curve in self._curves_on(block, path) if not curve.mute]
        if any(not curve.driver for curve in curves) and block.animation_data.nla_tracks:
            return True  # strips may blend keys that are all alike
        return any(map(self._varies, curves))

    def _bone_moves(self, bone: Any) -> bool:
        if bone.is_in_ik_chain or self.setting(bone.id_data, bone.path_from_id()):
            return True
        return any(not name or self.bone(obj, name) for obj, name in _leaders(bone))

    def _varies(self, curve: Any) -> bool:
        if not curve.driver:
            values = read_keys(curve, ["co"])["co"][:, 1]
            return bool(curve.modifiers or curve.sampled_points or len(np.unique(values)) > 1)
        if curve in self._asked:
            return False
        self._asked.add(curve)
        targets = [target for variable in curve.driver.variables for target in variable.targets]
        varies = not targets or "frame" in curve.driver.expression or any(map(self._target_varies, targets))
        self._asked.remove(curve)
        return varies

    def _target_varies(self, target: Any) -> bool:
        if not hasattr(target.id, "animation_data"):
            return True  # it reads the context, or is broken
        if target.data_path.endswith('"]'):  # a custom property
            return self.setting(target.id, target.data_path)
        in_path = _OF_A_BONE.match(target.data_path)
        name = unescape_identifier(in_path[1]) if in_path else target.bone_target
        return not _has_bone(target.id, name) or self.bone(target.id, name)

    def _curves_on(self, block: Any, path: str) -> list[Any]:
        """The curves of a property, or all those of a bone."""
        if block not in self._curves:
            self._curves[block] = defaultdict(list)
            for curve in all_curves(block):
                self._curves[block][curve.data_path].append(curve)
                if of_bone := _OF_A_BONE.match(curve.data_path):
                    self._curves[block][of_bone[0]].append(curve)
        return self._curves[block][path]


def followed_by(bone: Any) -> set[_Bone]:
    """A pose bone, what it follows, and so on."""
    found = {(bone.id_data, bone.name)}
    waiting = [bone]
    while waiting:
        for obj, name in _leaders(waiting.pop()):
            if name and (obj, name) not in found:
                found.add((obj, name))
                waiting.append(obj.pose.bones[name])
    return found


def _leaders(bone: Any) -> Iterator[tuple[Any, str]]:
    """A bone's parent and the targets of its constraints, each as an object and the name of a bone, or ""."""
    if bone.parent:
        yield bone.id_data, bone.parent.name
    for constraint in bone.constraints:
        for tie in constraint.targets if constraint.type == "ARMATURE" else [constraint]:
            if target := getattr(tie, "target", None):
                name = getattr(tie, "subtarget", "")
                yield target, name if _has_bone(target, name) else ""


def _has_bone(block: Any, name: str) -> bool:
    return isinstance(block, Object) and bool(block.pose) and name in block.pose.bones
