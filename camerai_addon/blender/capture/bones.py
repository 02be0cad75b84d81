"""An armature's bones: where they are, and which of them the skin follows."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object

from ...anatomy.names import words_of
from ...anatomy.skeleton import NO_BONE, Skeleton
from ...geometry.arrays import Floats, Ints
from ..data.character import skinning_rig
from .pieces import Piece


class Influences(NamedTuple):
    """One entry for each pull of a bone on a vertex: the vertex's place in the list, the bone and the weight."""

    rows: Ints
    bones: Ints
    weights: Floats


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


def deforming_bones(rig: Object) -> list[int]:
    pose_bones: Any = rig.pose.bones
    return [index for index, pose_bone in enumerate(pose_bones) if pose_bone.bone.use_deform]


def skeleton_of(rig: Object) -> list[int]:
    """The pose bones that outline a body: not its controls, and not a root that stays behind. One alone does not."""
    bones: list[Any] = [pose_bone.bone for pose_bone in rig.pose.bones]
    deforming = deforming_bones(rig) or range(len(bones))
    skeleton = [index for index in deforming if bones[index].parent or "root" not in words_of(bones[index].name)]
    return skeleton if len(skeleton) > 1 else []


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


def influences(graph: Depsgraph, piece: Piece, rig: Object, vertices: Ints) -> Influences:
    """How the rig's bones pull on some vertices of a piece that it skins."""
    entries = []
    evaluated: Any = piece.source.evaluated_get(graph)
    if evaluated.type == "MESH" and len(evaluated.data.vertices) == len(piece.mesh.vertices):
        deforming = set(deforming_bones(rig))
        named = {group.index: rig.pose.bones.find(group.name) for group in piece.source.vertex_groups}
        bones = {group: bone for group, bone in named.items() if bone in deforming}
        mesh_vertices = evaluated.data.vertices
        for row, vertex in enumerate(vertices.tolist()):
            entries += [(row, bones.get(tie.group, NO_BONE), tie.weight) for tie in mesh_vertices[vertex].groups]
    table = np.array(entries).reshape(-1, 3)
    rows, pulling, weights = table[(table[:, 1] != NO_BONE) & (table[:, 2] > 0)].T
    return Influences(rows.astype(int), pulling.astype(int), weights)


def leading_bones(graph: Depsgraph, piece: Piece, rig: Object, vertices: Ints) -> Ints:
    """For some of a piece's vertices, the index of the pose bone that each follows most, or NO_BONE."""
    source = piece.source
    if skinning_rig(source) != rig:
        is_carried = source.parent == rig and source.parent_type == "BONE"
        return np.full(len(vertices), rig.pose.bones.find(source.parent_bone) if is_carried else NO_BONE)
    unique, places = np.unique(vertices, return_inverse=True)
    pulls = influences(graph, piece, rig, unique)
    strongest_last = pulls.weights.argsort(kind="stable")
    leaders = np.full(len(unique), NO_BONE)
    leaders[pulls.rows[strongest_last]] = pulls.bones[strongest_last]
    return leaders[places]
