"""Reads a head that has a rig of its own, beside that of its body."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Depsgraph, Object

from ...anatomy.parts import parts_by_height
from ...anatomy.skeleton import NO_BONE, nearest_axis
from ...geometry.arrays import Bools, Floats, rotate, transform
from ...scene.face import Face
from ...scene.subject import HEAD
from ..data.character import Character
from .anatomy import RigAnatomy
from .bones import bone_matrices, head_by_name, leading_bones, rest_matrices, skeleton_at_rest
from .motion import Motion, from_rest
from .pieces import Piece
from .skin import Skin, spots_of_rig

_BARE = 0.3  # of the skin of a head's rig: a body with less on its own head bone has no head of its own


class HeadRigAnatomy:
    """The face that a head's own rig carries, so that its turns and its eye bones count. Its `bones` are of `rig`."""

    def __init__(
        self, graph: Depsgraph, character: Character, rig: Object, pieces: Sequence[Piece], skin: Skin
    ) -> None:
        self.rig = rig
        self._body_has_head = head_by_name(character.rig) is not None
        self._character = replace(character, rig=rig)
        bones = np.full(len(skin.bones), NO_BONE)
        for index, piece in enumerate(pieces):
            own = skin.pieces == index
            bones[own] = leading_bones(graph, piece, rig, skin.vertices[own, 0])
        # The rest of the body gives the head its proportions, so it is moved as if it hung from the rig's first bone.
        main = int(np.bincount(bones[bones != NO_BONE], minlength=1).argmax())
        top = [main, *skeleton_at_rest(rig).ancestors[main]][-1]
        evaluated = rig.evaluated_get(graph)
        to_rest = (
            np.array(evaluated.matrix_world) @ rest_matrices(rig)[top] @ np.linalg.pinv(bone_matrices(evaluated)[top])
        )
        places = np.where((bones == NO_BONE)[:, None], transform(to_rest, skin.places), skin.places)
        self._anatomy = RigAnatomy(graph, self._character, replace(skin, bones=bones, places=places), "auto")
        self._places = skin.places
        self._own = bones != NO_BONE
        self.bones = self._anatomy.bones
        self.has_head = self._anatomy.head is not None and bool((self._anatomy.parts[HEAD] & self._own).any())

    def parts(self, of_body: dict[str, Bools]) -> dict[str, Bools]:
        """The spots (k,) of each part. They are those `of_body`, if the body's rig has a bone called the head."""
        if self._body_has_head:
            return of_body
        return parts_by_height(self._places, self._anatomy.parts[HEAD] & self._own)

    def face(self, motion: Motion, fronts: Floats) -> Face | None:
        """The face in the world. Where its bones' names do not tell, it looks along the body's `fronts` (n, 3)."""
        if self._anatomy.front is not None:
            return self._anatomy.face(motion, None)
        head = from_rest(motion, self._character, self._anatomy.head)
        return self._anatomy.face(motion, nearest_axis(rotate(head.swapaxes(1, 2), fronts).mean(axis=0)))


def head_rig_of(graph: Depsgraph, character: Character, pieces: Sequence[Piece], skin: Skin) -> HeadRigAnatomy | None:
    """The anatomy of the rig that has most of the head. There is none where further rigs only move hair or a hat."""
    shares = {rig: spots_of_rig(skin.pieces, pieces, rig) for rig in character.head_rigs}
    if not shares:
        return None
    rig = max(shares, key=lambda rig: (shares[rig] & ~skin.is_worn).sum())
    on_body = ~np.logical_or.reduce(list(shares.values()))
    head = head_by_name(character.rig)
    on_own_head = on_body & np.isin(skin.bones, [] if head is None else skeleton_at_rest(character.rig).branch(head))
    if on_own_head.sum() >= _BARE * shares[rig].sum():
        return None
    anatomy = HeadRigAnatomy(graph, character, rig, pieces, skin)
    return anatomy if anatomy.has_head else None
