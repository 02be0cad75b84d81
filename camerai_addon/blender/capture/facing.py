"""Which way a character faces."""

from typing import Any

import numpy as np
from bpy.types import Object

from ...geometry.arrays import UP, Floats, length
from .bones import deforming_bones, skeleton_of, words_of

# Bones whose heads lie to the left and right of the body, by the words in their names. The surest come first.
_HIPS = ("thigh", "upleg", "upperleg", "femur", "hip")
_PAIRED_BONES = (*_HIPS, "upperarm", "leg", "arm", "shoulder", "clavicle")
_SIDES = {"l": 0, "left": 0, "r": 1, "right": 1}
_LEAST_SPREAD = 0.01  # of the skeleton's size; some rigs start both hips at one point
_LEVEL_ENOUGH = 0.3  # the share of a unit vector that must be horizontal for it to give a heading


def left_and_right(rig: Object, shoulders: bool = True) -> tuple[int, int] | None:
    """The indices of the pose bones at the rig's left and right hips, or failing those its shoulders."""
    bones: list[Any] = [pose_bone.bone for pose_bone in rig.pose.bones]
    pairs: dict[str, dict[int, int]] = {}
    for index in sorted(range(len(bones)), key=lambda i: (not bones[i].use_deform, len(bones[i].parent_recursive))):
        words = words_of(bones[index])
        if sides := [_SIDES[word] for word in words if word in _SIDES]:
            pairs.setdefault("".join(word for word in words if word not in _SIDES), {}).setdefault(sides[0], index)
    heads = np.array([bone.head_local for bone in bones])
    words_to_try = _PAIRED_BONES if shoulders else _HIPS
    for word in words_to_try:
        for name, pair in pairs.items():
            if word in name and len(pair) == 2:
                left, right = pair[0], pair[1]
                if length(heads[left] - heads[right]) > _LEAST_SPREAD * np.ptp(heads, axis=0).max():
                    return left, right
    return None


def telling_bones(rig: Object) -> set[int]:
    """The pose bones that a shot of the rig's character reads: those that move its skin, outline it or face it."""
    return {*deforming_bones(rig), *skeleton_of(rig), *(left_and_right(rig) or ())}


def front_of_hips(left: Floats, right: Floats) -> Floats:
    return np.cross(left - right, UP)


def front_of_object(axes: Floats, forward: str) -> Floats:
    """The way (n, 3) that an object with axes (n, 3, 3), as columns, faces."""
    if forward == "auto":
        stands_on_y = np.median(abs(axes[:, 2, 1])) > np.sqrt(0.5)  # as after a Y-up import
        forward = "+z" if stands_on_y else "-y"
    return axes[:, :, "xyz".index(forward[1])] * (1 if forward[0] == "+" else -1)


def headings(fronts: Floats) -> Floats:
    """The headings (n,) of front directions (n, 3), as unwrapped angles from +X.

    They carry on smoothly through frames in which the front points up or down.
    """
    level = np.flatnonzero(length(fronts[:, :2]) > _LEVEL_ENOUGH * np.median(length(fronts)))
    if not len(level):
        return np.full(len(fronts), -np.pi / 2)
    return np.interp(np.arange(len(fronts)), level, np.unwrap(np.arctan2(fronts[level, 1], fronts[level, 0])))
