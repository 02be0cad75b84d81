"""How large a character is at the current frame, before anything has been recorded of it."""

from collections.abc import Iterator, Sequence

import numpy as np
from bpy.types import Depsgraph

from ...geometry.arrays import Floats, transform
from ...geometry.obstacles import box_corners, extent_of
from ..data.character import Character, skinning_rig
from .bones import read_pose, skeleton_of
from .limbs import limbs_under
from .pieces import Piece

_OF_ITS_BODY = 0.6  # the least that a bone counts for, as a subject
_OUTSIZE = 2.0  # times the length of the body proper, from its middle


def rough_size(graph: Depsgraph, character: Character, pieces: Sequence[Piece]) -> float:
    """The longest side of the character, or of its bone. It is 0 where there is no body."""
    if not character.bone:
        return _size_of_whole(graph, character, pieces)
    bones = _shown_pose(graph, character)
    limbs = limbs_under(graph, pieces, character.rig, character.bones)
    own = _longest_side([transform(bones[limb.bone], limb.mesh.vertices) for limb in limbs])
    return max(own, least_size(graph, character, pieces))


def least_size(graph: Depsgraph, character: Character, pieces: Sequence[Piece]) -> float:
    """What a bone counts for at least. A camera in proportion to a hand would have to dart about as that does."""
    return _OF_ITS_BODY * _size_of_whole(graph, character, pieces) if character.bone else 0.0


def outsize_advice(character: Character, pieces: Sequence[Piece]) -> Iterator[str]:
    """An effect that is parented to a character, such as rain, would be framed with it."""
    cores = [piece for piece in pieces if piece.owner == character.root or skinning_rig(piece.source)]
    if not cores or len(cores) == len(pieces):
        return
    boxes = {piece: transform(piece.matrix, box_corners(*piece.mesh.extent)) for piece in pieces}
    core = extent_of(np.concatenate([boxes[piece] for piece in cores]))
    reach = {piece: abs(box - core.mean(axis=0)).max() for piece, box in boxes.items()}
    farthest = max(pieces, key=reach.__getitem__)
    if reach[farthest] > _OUTSIZE * np.ptp(core, axis=0).max():
        name = farthest.owner.name
        yield f"{name} makes {character.name} far larger. If it is no part of it, put it in a collection to ignore."


def _size_of_whole(graph: Depsgraph, character: Character, pieces: Sequence[Piece]) -> float:
    if pieces or not character.rig:
        return _longest_side([transform(piece.matrix, piece.mesh.vertices) for piece in pieces])
    skeleton = skeleton_of(character.rig)
    return _longest_side([_shown_pose(graph, character)[skeleton, :3, 3]]) if skeleton else 0.0


def _shown_pose(graph: Depsgraph, character: Character) -> Floats:
    rig = character.rig.evaluated_get(graph)
    return np.array(character.carrier(graph) @ rig.matrix_world) @ read_pose(rig)


def _longest_side(clouds: Sequence[Floats]) -> float:
    return float(np.ptp(extent_of(np.concatenate(clouds)), axis=0).max()) if clouds else 0.0
