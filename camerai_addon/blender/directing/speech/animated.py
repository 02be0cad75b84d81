"""Whether a bone or a shape key can move apart from the head, going by its keys, drivers and constraints."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Object
from bpy.utils import unescape_identifier

from ...data.character import reachable
from ...data.curves import all_curves, read_keys
from ...data.dependence import targets_of

_OF_A_BONE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')


class Animated:
    """Answers for one actor, whose `head` is a pose bone or None. What moves the head moves all the face alike."""

    def __init__(self, head: Any) -> None:
        self._curves: dict[Any, dict[str, list[Any]]] = {}
        # The answers so far, by pose bone or driver. One is False while it is sought, since they may form a ring.
        self._changes = dict.fromkeys(followed_by(head), False)

    def bone(self, bone: Any) -> bool:
        """Whether a pose bone moves."""
        if bone not in self._changes:
            self._changes[bone] = False
            is_moved = bone.is_in_ik_chain or self.setting(bone.id_data, bone.path_from_id())
            self._changes[bone] = is_moved or any(not leader or self.bone(leader) for leader in _leaders(bone))
        return self._changes[bone]

    def setting(self, block: Any, path: str) -> bool:
        """Whether a property of a data-block, such as a shape key's value, changes."""
        curves = [curve for curve in self._curves_on(block, path) if not curve.mute]
        if any(not curve.driver for curve in curves) and block.animation_data.nla_tracks:
            return True  # strips may blend keys that are all alike
        return any(map(self._varies, curves))

    def _varies(self, curve: Any) -> bool:
        if not curve.driver:
            values = read_keys(curve, ["co"])["co"][:, 1]
            return bool(curve.modifiers or curve.sampled_points or len(np.unique(values)) > 1)
        if curve not in self._changes:
            self._changes[curve] = False
            targets = targets_of(curve.driver)
            goes_by_time = not targets or "frame" in curve.driver.expression
            self._changes[curve] = goes_by_time or any(map(self._target_varies, targets))
        return self._changes[curve]

    def _target_varies(self, target: Any) -> bool:
        if not hasattr(target.id, "animation_data"):
            return True  # it reads the context, or is broken
        if target.data_path.endswith('"]'):  # a custom property
            return self.setting(target.id, target.data_path)
        in_path = _OF_A_BONE.match(target.data_path)
        bone = _pose_bone(target.id, unescape_identifier(in_path[1]) if in_path else target.bone_target)
        return not bone or self.bone(bone)

    def _curves_on(self, block: Any, path: str) -> list[Any]:
        """The curves of a property, or all those of a bone."""
        if block not in self._curves:
            self._curves[block] = defaultdict(list)
            for curve in all_curves(block):
                self._curves[block][curve.data_path].append(curve)
                if of_bone := _OF_A_BONE.match(curve.data_path):
                    self._curves[block][of_bone[0]].append(curve)
        return self._curves[block][path]


def followed_by(bone: Any) -> set[Any]:
    """A pose bone, the bones that it follows, and so on."""
    return reachable([bone], _leaders)


def _leaders(bone: Any) -> Iterator[Any]:
    """A pose bone's parent and the targets of its constraints. None stands for a target that is no bone."""
    if bone.parent:
        yield bone.parent
    for constraint in bone.constraints:
        for tie in constraint.targets if constraint.type == "ARMATURE" else [constraint]:
            if target := getattr(tie, "target", None):
                yield _pose_bone(target, getattr(tie, "subtarget", ""))


def _pose_bone(block: Any, name: str) -> Any:
    return block.pose.bones.get(name) if isinstance(block, Object) and block.pose else None
