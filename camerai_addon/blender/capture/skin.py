"""A character's surface: spots on it, and points of it that recorded bones move as the Armature modifier would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from bpy.types import Depsgraph, Object

from ...anatomy.skeleton import NO_BONE
from ...geometry.arrays import Bools, Floats, Ints, length, transform
from ...geometry.surface import POOL, scatter_over_outline, spots_by_frame
from ...scene.subject import WHOLE
from ..data.character import DRAWINGS, Character, moves_itself, skinning_rig
from ..data.curves import is_animated
from ..data.timeline import Changing
from .bones import bone_matrices, influences, leading_bones, rest_matrices
from .motion import Motion
from .pieces import Piece

FEWEST_SPOTS = 4  # that make a part

# Modifiers that do the same at every frame, or that change the surface too little to matter.
_PASSIVE = {
    *("SUBSURF", "MULTIRES", "SMOOTH", "CORRECTIVE_SMOOTH", "LAPLACIANSMOOTH", "SOLIDIFY", "BEVEL", "MIRROR", "MASK"),
    *("TRIANGULATE", "EDGE_SPLIT", "DECIMATE", "WELD", "WEIGHTED_NORMAL", "NORMAL_EDIT", "DATA_TRANSFER"),
    *("UV_PROJECT", "UV_WARP", "COLLISION", "PARTICLE_SYSTEM"),
}
_SLIGHT = 0.02  # of a mesh's size: as far as an animated shape key may move it, as those of a face do
_SHORT = 0.2  # of a mesh's size: the longest bendy bone that stays close to a straight one


class Measures(NamedTuple):
    """A body at each of n frames: the axes (n, 3, 3) of its boxes as columns, and for each part its extent and spots.

    An extent (n, 2, 3) is the lowest and highest along those axes. Spots (n, k, 3, 3) are in the world.
    """

    axes: Floats
    extents: dict[str, Floats]
    spots: dict[str, Floats]


@dataclass(frozen=True)
class Skin:
    """A body's spots as they are at one frame. `members` has those of the whole, and of each part found."""

    pieces: Ints  # the index of the piece that each is on
    vertices: Ints  # (k, 3): those of its triangle
    weights: Floats  # (k, 3, 3): on those vertices, as in `scatter`
    triangles: Floats  # (k, 3, 3): in the world
    places: Floats  # (k, 3): the spots themselves, in the world
    bones: Ints  # the one that each follows most
    members: dict[str, Ints]

    @classmethod
    def of(cls, graph: Depsgraph, character: Character, pieces: Sequence[Piece]) -> Self:
        placed = [piece.mesh.moved(piece.matrix) for piece in pieces]
        triangles = np.concatenate([mesh.vertices[mesh.triangles] for mesh in placed])
        chosen, weights = scatter_over_outline(triangles)
        vertices = np.concatenate([mesh.triangles for mesh in placed])[chosen]
        owners = np.searchsorted(np.cumsum([len(mesh.triangles) for mesh in placed]), chosen, side="right")
        places = (weights @ triangles[chosen])[:, 0]
        bones = np.full(POOL, NO_BONE)
        if character.rig:
            for index, piece in enumerate(pieces):
                bones[owners == index] = leading_bones(graph, piece, character.rig, vertices[owners == index, 0])
        return cls(owners, vertices, weights, triangles[chosen], places, bones, {WHOLE: np.arange(POOL)})

    def turns(self, frames: int) -> dict[str, Ints]:
        """For each part, the spots (frames, k) that are tried at each frame."""
        return {part: spots[spots_by_frame(frames, len(spots))] for part, spots in self.members.items()}

    def with_parts(self, parts: Mapping[str, Bools]) -> Self:
        """The skin with more members, from which of the spots (k,) each part has."""
        found = {part: np.flatnonzero(on_it) for part, on_it in parts.items() if on_it.sum() >= FEWEST_SPOTS}
        return replace(self, members=self.members | found)


@dataclass(frozen=True)
class Bound:
    """Points that ride on c matrices: those of some `bones` of the `holder`, and then the holder's own.

    Each row of `table` (..., 4c) is a point. It has, for each matrix, its place in that space times its weight there.
    """

    holder: Object
    bones: Ints
    table: Floats

    def matrices(self, motion: Motion) -> Floats:
        """The matrices side by side (n, 3, 4c), so that they turn a row of the table into a point in the world."""
        own = motion.matrices(self.holder)[:, None, :3]
        if len(self.bones):
            own = np.concatenate([own @ motion.poses(self.holder, self.bones), own], axis=1)
        return own.swapaxes(1, 2).reshape(len(own), 3, -1)


def follows_matrices(graph: Depsgraph, piece: Piece, changing: Changing) -> bool:
    """Whether a piece is rigid, or is deformed by its rig's bones and by nothing else that shows."""
    source: Any = piece.source
    if piece.instance:
        return False
    if source not in changing.deforming:
        return True
    rig = skinning_rig(source)
    if not rig or source.type in DRAWINGS or not _has_plain_modifiers(source) or not _keeps_with(source, rig, changing):
        return False
    size = np.ptp(piece.mesh.moved(piece.matrix).extent, axis=0).max()
    evaluated = rig.evaluated_get(graph)
    has_vanished_bones = not np.linalg.det(bone_matrices(evaluated)).all()
    return not (has_vanished_bones or _has_long_bendy_bones(evaluated, size) or _has_large_shape_keys(source))


def bind(graph: Depsgraph, piece: Piece, changing: Changing, vertices: Ints) -> Bound:
    """Some vertices of a piece that follows matrices, from where they are at the current frame."""
    points = piece.mesh.vertices[vertices]
    if piece.source not in changing.deforming:
        return Bound(piece.source, np.empty(0, int), _homogeneous(points))

    rig = skinning_rig(piece.source)
    pulls = influences(graph, piece, rig, vertices)
    bones, columns = np.unique(pulls.bones, return_inverse=True)
    weights = np.zeros((len(vertices), len(bones) + 1))
    weights[pulls.rows, columns] = pulls.weights
    weights[:, -1] = ~weights.any(axis=1)  # a vertex that no bone pulls goes with the rig
    weights /= weights.sum(axis=1, keepdims=True)

    # Undo the pose, to find where each vertex rests in the rig's space.
    evaluated = rig.evaluated_get(graph)
    from_rest = np.linalg.inv(np.concatenate([rest_matrices(rig)[bones], [np.eye(4)]]))
    posed = np.concatenate([bone_matrices(evaluated)[bones], [evaluated.matrix_world]])
    blends = (weights @ (posed @ from_rest).reshape(-1, 16)).reshape(-1, 4, 4)
    resting = np.linalg.solve(blends, _homogeneous(transform(piece.matrix, points))[..., None])[..., 0]
    in_bone_spaces = (from_rest @ resting.T).transpose(2, 0, 1)
    return Bound(rig, bones, (weights[..., None] * in_bone_spaces).reshape(len(vertices), -1))


def _homogeneous(points: Floats) -> Floats:
    return np.column_stack([points, np.ones(len(points))])


def _has_plain_modifiers(source: Any) -> bool:
    """Whether one Armature modifier moves it by its vertex groups, and any others are passive."""
    shown = [modifier for modifier in source.modifiers if modifier.show_viewport]
    active = [modifier for modifier in shown if modifier.type not in _PASSIVE]
    if len(active) != 1 or any(is_animated(modifier, "show_render") for modifier in source.modifiers):
        return False
    (modifier,) = active
    if modifier.type != "ARMATURE" or modifier.object != skinning_rig(source):
        return False
    is_mirrored_after = any(later.type == "MIRROR" for later in shown[shown.index(modifier) :])
    return modifier.use_vertex_groups and not (
        modifier.use_bone_envelopes or modifier.vertex_group or is_mirrored_after
    )


def _keeps_with(source: Object, rig: Object, changing: Changing) -> bool:
    """Whether a mesh's object never moves in its rig's space."""
    if moves_itself(source) or source.parent_type != "OBJECT":
        return False
    if source.parent == rig or changing.moving.isdisjoint({source, rig}):
        return True
    return source.parent == rig.parent and rig.parent_type == "OBJECT" and not moves_itself(rig)


def _has_long_bendy_bones(rig: Any, size: float) -> bool:
    scale = max(map(abs, rig.matrix_world.to_scale()))
    bendy = [bone for bone in rig.data.bones if bone.use_deform and bone.bbone_segments > 1]
    return any(bone.length * scale > _SHORT * size for bone in bendy)


def _has_large_shape_keys(source: Any) -> bool:
    keys = source.data.shape_keys
    if not keys or not keys.animation_data:
        return False
    basis = shape_of(keys.reference_key)
    farthest = _SLIGHT * np.ptp(basis, axis=0).max()
    animated = [key for key in keys.key_blocks if not keys.use_relative or is_animated(key, "value")]
    return any(length(shape_of(key) - basis).max() > farthest for key in animated)


def shape_of(key: Any) -> Floats:
    points = np.empty((len(key.data), 3), np.float32)
    key.data.foreach_get("co", points.ravel())
    return points
