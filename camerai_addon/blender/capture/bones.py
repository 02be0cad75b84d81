"""An armature's bones: where they are, and which of them the skin follows."""

import re
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats, Ints
from ..data.character import skinning_rig
from .pieces import Piece

NO_BONE = -1
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def words_of(bone: Any) -> list[str]:
    """Those in its name, in any of the usual spellings, without a namespace such as Mixamo's."""
    return [word.lower() for word in _WORD.findall(bone.name.rpartition(":")[2])]


def skeleton_of(rig: Object) -> list[int]:
    """The pose bones that outline a body: not its controls, and not a root that stays behind. One alone does not."""
    bones: list[Any] = [pose_bone.bone for pose_bone in rig.pose.bones]
    deforming = [index for index, bone in enumerate(bones) if bone.use_deform] or range(len(bones))
    skeleton = [index for index in deforming if bones[index].parent or "root" not in words_of(bones[index])]
    return skeleton if len(skeleton) > 1 else []


def bone_matrices(rig: Object) -> Floats:
    """Each pose bone's matrix in the world, (bones, 4, 4). The rig is an evaluated one."""
    matrices = np.empty((len(rig.pose.bones), 4, 4), np.float32)
    rig.pose.bones.foreach_get("matrix", matrices.ravel())
    return np.array(rig.matrix_world) @ matrices.swapaxes(1, 2)


def leading_bones(graph: Depsgraph, piece: Piece, rig: Object, indices: Ints) -> Ints:
    """For some of a piece's vertices, the index of the pose bone that each follows most, or NO_BONE."""
    source = piece.source
    if skinning_rig(source) != rig:
        carried = source.parent == rig and source.parent_type == "BONE"
        return np.full(len(indices), rig.pose.bones.find(source.parent_bone) if carried else NO_BONE)
    evaluated: Any = source.evaluated_get(graph)
    if evaluated.type != "MESH" or len(vertices := evaluated.data.vertices) != len(piece.mesh.vertices):
        return np.full(len(indices), NO_BONE)
    groups = {group.index: rig.pose.bones.find(group.name) for group in source.vertex_groups}
    bones = {group: bone for group, bone in groups.items() if bone != NO_BONE}
    ties = (vertices[index].groups for index in indices.tolist())
    pulls = ([(tie.weight, bones[tie.group]) for tie in some if tie.group in bones] for some in ties)
    return np.array([max(pull, default=(0, NO_BONE))[1] for pull in pulls], int)
