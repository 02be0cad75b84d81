"""Which spots of a character's skin belong to its head, and to its body from the chest or the waist up."""

from typing import Any

import numpy as np
from bpy.types import Object

from ...geometry.arrays import Bools, Floats, Ints, length, split, transform
from ...scene.subject import PROPORTIONS
from .bones import NO_BONE, bone_matrices, words_of
from .facing import left_and_right

# Where each part starts, on a scale from 0 at the hip joints to 1 at the head's joint.
_STARTS = {"waist_up": 0.2, "chest_up": 0.55, "head": 0.94}
_SHOULDERS = 0.42  # on that scale, how far from the spine the trunk reaches; arms would swing a part's box about
_UPRIGHT_SHOULDERS = 0.15  # the same, as a share of the height


def on_parts(rig: Object | None, spots: Floats, bones: Ints) -> dict[str, Bools]:
    """For each part, which spots are on it (k,).

    `rig` is evaluated, `spots` (k, 3) are in the world, and `bones` (k,) are those that they follow.
    """
    spine = _spine(rig) if rig else None
    if not rig or spine is None:
        return _by_height(spots)
    hips, head = spine
    up, size = split(head - hips)
    resting = _at_rest(rig, spots, bones) - hips
    along = resting @ up / size
    out = length(np.cross(resting, up)) / size
    on_head = (along > _STARTS["head"]) & ((bones == NO_BONE) | ~np.isin(bones, _arms(rig)))
    return {part: on_head | ((along > start) & (out < _SHOULDERS)) for part, start in _STARTS.items()}


def _by_height(spots: Floats) -> dict[str, Bools]:
    """The spots on each part of a body with no head bone, which is taken to be a standing person."""
    height = np.ptp(spots[:, 2])
    down = (spots[:, 2].max() - spots[:, 2]) / (height or 1)
    on_head = down <= PROPORTIONS["head"][0]
    reach = max(_UPRIGHT_SHOULDERS * height, np.ptp(spots[on_head, :2], axis=0).max() * np.sqrt(0.5))
    near = length(spots[:, :2] - spots[on_head, :2].mean(axis=0)) <= reach
    return {part: on_head | (near & (down <= share)) for part, (share, _) in PROPORTIONS.items()}


def _spine(rig: Object) -> tuple[Floats, Floats] | None:
    """Where the hips and the head are joined on, at rest."""
    bones: list[Any] = [pose_bone.bone for pose_bone in rig.pose.bones]
    heads = [bone for bone in bones if "head" in words_of(bone)]
    if not heads:
        return None
    head = min(heads, key=lambda bone: (len(words_of(bone)), len(bone.parent_recursive)))
    pair = left_and_right(rig, shoulders=False)
    hips = np.mean([bones[index].head_local for index in pair], axis=0) if pair else _foot_of_spine(head)
    return (hips, np.array(head.head_local)) if length(hips - head.head_local) else None


def _foot_of_spine(head: Any) -> Floats:
    trunk = [bone for bone in head.parent_recursive if {"hips", "hip", "pelvis", "spine"} & {*words_of(bone)}]
    return np.array((trunk or [head])[-1].head_local)


def _arms(rig: Object) -> list[int]:
    limbs = {"arm", "forearm", "hand", "shoulder", "clavicle", "wing"}
    return [
        index
        for index, bone in enumerate(rig.pose.bones)
        if any(limbs & {*words_of(one)} for one in [bone, *bone.parent_recursive])
    ]


def _at_rest(rig: Object, spots: Floats, bones: Ints) -> Floats:
    """The spots (k, 3) in the rig's own space, with the pose undone."""
    # NO_BONE is -1, so it picks the last matrix.
    rest = np.array([*(bone.bone.matrix_local for bone in rig.pose.bones), np.eye(4)])
    posed = np.concatenate([bone_matrices(rig), [rig.matrix_world]])
    return transform((rest @ np.linalg.pinv(posed))[bones], spots)
