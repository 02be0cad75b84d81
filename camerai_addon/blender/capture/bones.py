"""An armature's bones: where they are, which of them the skin follows, and the boxes that stand for that skin."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object

from ...anatomy.head import named_head
from ...anatomy.skeleton import NO_BONE, RestingSkin, Skeleton, is_eye, is_head
from ...geometry.arrays import Floats, Ints, length, transform
from ...geometry.obstacles import Mesh
from ...speech.mouths import is_called_a_jaw
from ..data.character import skinning_rig
from ..data.meshes import read_weights
from .pieces import Piece

_MOST_WEIGHED = 4000  # vertices of a mesh whose weights are read, since Blender gives those one by one

_FIXING = ("CHILD_OF", "COPY_TRANSFORMS")
_LOOSE = 0.05  # the share of a skin's vertices that may follow no bone, if limbs are to stand for it
_GLAZED = 0.05  # the share of a limb's vertices that may be on glass, as those of eyes are, if a box is to stand for it


def skeleton_at_rest(rig: Object) -> Skeleton:
    """The rig's bones, in the order of its pose bones."""
    bones: list[Any] = [pose_bone.bone for pose_bone in rig.pose.bones]
    places = {bone.name: index for index, bone in enumerate(bones)}
    return Skeleton(
        names=list(places),
        parents=[places[bone.parent.name] if bone.parent else NO_BONE for bone in bones],
        joints=np.array([bone.head_local for bone in bones]).reshape(-1, 3),
        deforms=np.array([bone.use_deform for bone in bones], bool),
    )


def head_by_name(rig: Object) -> int | None:
    """The pose bone that is called the head, if there is one."""
    return named_head(skeleton_at_rest(rig), RestingSkin(np.empty((0, 3)), np.empty(0, int)))


def spare_bones(rig: Object) -> set[int]:
    """The pose bones that any shot or speech may read: those of the rig's skin, outline, hips, head, eyes and jaws."""
    skeleton = skeleton_at_rest(rig)
    of_face = [bone for bone, words in enumerate(skeleton.words) if is_head(words) or is_eye(words)]
    jaws = [bone for bone, name in enumerate(skeleton.names) if is_called_a_jaw(name)]
    of_face += [*jaws, *(skeleton.parents[jaw] for jaw in jaws)]
    return {
        *np.flatnonzero(skeleton.deforms).tolist(),
        *skeleton.outline,
        *(skeleton.left_and_right or ()),
        *of_face,
    } - {NO_BONE}


def read_pose(rig: Object) -> Floats:
    """Each pose bone's matrix (bones, 4, 4) in the space of its rig, which is an evaluated one."""
    matrices = np.empty((len(rig.pose.bones), 4, 4), np.float32)
    rig.pose.bones.foreach_get("matrix", matrices.ravel())
    return matrices.swapaxes(1, 2)


def bone_matrices(rig: Object) -> Floats:
    """Each pose bone's matrix (bones, 4, 4) in the world. The rig is an evaluated one."""
    return np.array(rig.matrix_world) @ read_pose(rig)


def rest_matrices(rig: Object) -> Floats:
    """Each pose bone's matrix (bones, 4, 4) at rest, in the space of its rig."""
    pose_bones: Any = rig.pose.bones
    return np.array([pose_bone.bone.matrix_local for pose_bone in pose_bones]).reshape(-1, 4, 4)


def sample_of(vertices: Ints, most: int = _MOST_WEIGHED) -> Ints:
    return vertices[:: 1 + len(vertices) // most]


def influences(graph: Depsgraph, piece: Piece, rig: Any, vertices: Ints) -> tuple[Ints, Floats]:
    """The pose bones (b,) that pull on some vertices of a piece that the rig skins, and their weights (v, b)."""
    evaluated: Any = piece.source.evaluated_get(graph)
    if evaluated.type != "MESH" or len(evaluated.data.vertices) != len(piece.mesh.vertices):
        return np.empty(0, int), np.empty((len(vertices), 0))
    bones = np.array([rig.pose.bones.find(group.name) for group in piece.source.vertex_groups], int)
    deforms = np.array([bone != NO_BONE and rig.pose.bones[bone].bone.use_deform for bone in bones], bool)
    weights = read_weights(evaluated.data, vertices, len(bones))
    pulls = deforms & weights.any(axis=0)
    return bones[pulls], weights[:, pulls]


def leading_bones(graph: Depsgraph, piece: Piece, rig: Object, vertices: Ints) -> Ints:
    """For some of a piece's vertices, the index of the pose bone that each follows most, or NO_BONE."""
    source = piece.source
    if skinning_rig(source) != rig:
        return np.full(len(vertices), _carrying_bone(source, rig))
    unique, places = np.unique(vertices, return_inverse=True)
    bones, weights = influences(graph, piece, rig, unique)
    strongest = np.column_stack([np.zeros(len(unique)), weights]).argmax(axis=1)
    return np.append(NO_BONE, bones)[strongest[places]]


def _carrying_bone(obj: Any, rig: Object) -> int:
    """The pose bone that an object, or one of its parents, is parented or constrained to, or NO_BONE."""
    while obj and obj != rig:
        names = [one.subtarget for one in obj.constraints if one.type in _FIXING and one.target == rig and one.enabled]
        if obj.parent == rig and obj.parent_type == "BONE":
            names.append(obj.parent_bone)
        if names:
            return int(rig.pose.bones.find(names[0]))
        obj = obj.parent
    return NO_BONE


class Limb(NamedTuple):
    """The index of a pose bone, and a shape in that bone's own space."""

    bone: int
    mesh: Mesh


def limbs_of(graph: Depsgraph, piece: Piece, rig: Object, roomy: float = np.inf) -> list[Limb]:
    """A box round the skin that follows each bone most, or nothing where much of the skin follows none.

    Where a box would be more than `roomy` across, and so could hold the subject, the skin itself stands in for it.
    It does so too where much of it is glass.
    """
    vertices = piece.mesh.vertices
    indices = sample_of(np.arange(len(vertices)))
    bones = leading_bones(graph, piece, rig, indices)
    if (bones == NO_BONE).mean() > _LOOSE:
        return []
    to_world = np.array(piece.source.evaluated_get(graph).matrix_world)
    to_bones = np.linalg.pinv(bone_matrices(rig.evaluated_get(graph))) @ to_world
    limbs = [
        Limb(bone, Mesh.box_round(transform(to_bones[bone], vertices[indices[bones == bone]])))
        for bone in np.unique(bones[bones != NO_BONE]).tolist()
    ]
    scales = length((piece.matrix @ np.linalg.pinv(to_bones))[:, :3, :3].swapaxes(1, 2))
    large = [limb for limb in limbs if np.median(np.ptp(limb.mesh.extent, axis=0) * scales[limb.bone]) > roomy]
    if piece.mesh.glass is not None:
        on_glass = np.isin(indices, piece.mesh.triangles[piece.mesh.glass])
        large += [limb for limb in limbs if limb not in large and on_glass[bones == limb.bone].mean() > _GLAZED]
    if not large:
        return limbs
    leaders = leading_bones(graph, piece, rig, np.arange(len(vertices)))[piece.mesh.triangles]
    skins = [Limb(bone, piece.mesh.only((leaders == bone).any(axis=1)).moved(to_bones[bone])) for bone, _ in large]
    return [limb for limb in limbs if limb not in large] + [skin for skin in skins if len(skin.mesh.triangles)]
