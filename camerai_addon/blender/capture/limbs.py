"""A skinned mesh as rigid parts that follow its bones. Reading the mesh itself at each frame would take minutes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object

from ...anatomy.skeleton import NO_BONE
from ...geometry.arrays import length, transform
from ...geometry.obstacles import Mesh
from .bones import bone_matrices, leading_bones
from .pieces import Piece

_SAMPLES = 4000  # vertices that the boxes are fitted to
_LOOSE = 0.05  # the share of them that may follow no bone


class Limb(NamedTuple):
    """The index of a pose bone, and a shape in that bone's own space."""

    bone: int
    mesh: Mesh


def limbs_under(graph: Depsgraph, pieces: Sequence[Piece], rig: Object, bones: Collection[int]) -> list[Limb]:
    """The boxes round what some of a rig's bones deform or carry."""
    return [limb for piece in pieces for limb in limbs_of(graph, piece, rig) if limb.bone in bones]


def limbs_of(graph: Depsgraph, piece: Piece, rig: Object, roomy: float = np.inf) -> list[Limb]:
    """A box round the skin that follows each bone most, or nothing where much of the skin follows none.

    Where a box would be more than `roomy` across, and so could hold the subject, the skin itself stands in for it.
    """
    vertices = piece.mesh.vertices
    indices = np.arange(0, len(vertices), 1 + len(vertices) // _SAMPLES)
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
    if not large:
        return limbs
    leaders = leading_bones(graph, piece, rig, np.arange(len(vertices)))[piece.mesh.triangles]
    skins = [Limb(bone, piece.mesh.only((leaders == bone).any(axis=1)).moved(to_bones[bone])) for bone, _ in large]
    return [limb for limb in limbs if limb not in large] + [skin for skin in skins if len(skin.mesh.triangles)]
