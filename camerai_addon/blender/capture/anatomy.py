"""Reads what a character is like at rest, and makes its face from the bones or the object that carry that."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...anatomy.facing import front_axis, up_as_modelled
from ...anatomy.head import (
    Skull,
    eye_bones,
    front_by_shape,
    head_by_shape,
    head_of_bare,
    heights_of,
    named_head,
    skull_of,
)
from ...anatomy.parts import parts_by_bones, parts_by_height
from ...anatomy.skeleton import NO_BONE, RestingSkin, is_head, is_headwear, words_of
from ...geometry.arrays import TINY, UP, Bools, Floats, Ints, rotate, split, transform
from ...geometry.obstacles import box_corners, extent_of
from ...scene.face import Face
from ...scene.subject import HEAD, PROPORTIONS
from ..data.character import Character, is_passenger, root_by_ties, skinning_rig
from .bones import bone_matrices, rest_matrices, skeleton_at_rest
from .motion import Motion, from_rest
from .pieces import Piece
from .skin import FEWEST_SPOTS, Skin

_UPRIGHT = np.cos(np.radians(45))  # a figure that tips further lies down
_ROOMY = 1.5  # a vehicle's length over the longest side of a passenger's box, at least
_CROWN = 1.12  # a person's height over that of the joints of their skeleton
_EYES_FROM_JOINT = np.array([0.35, 0, 0.35])  # in head sizes, forward, left and up, where there is no skin to measure


class RigAnatomy:
    """The head, the trunk and the front of a rig. Make it at the frame that the skin was read at.

    `head` and `trunk` are indices of pose bones, or None. `front` is the axis that the body faces along at rest, where
    its names or its shape tell that. The matrices of its `bones` must be recorded.
    """

    def __init__(self, graph: Depsgraph, character: Character, skin: Skin | None, forward: str) -> None:
        self._character = character
        self._skeleton = skeleton_at_rest(character.rig)
        rig = character.rig.evaluated_get(graph)
        shown = np.array(character.instance_matrix(graph) @ rig.matrix_world)
        self._skin = RestingSkin(np.empty((0, 3)), np.empty(0, int))
        self._is_worn = np.empty(0, bool)
        if skin:
            worn = [bone for bone, words in enumerate(self._skeleton.words) if is_headwear(words)]
            self._is_worn = skin.is_worn | np.isin(skin.bones, worn)
            places = transform(np.linalg.pinv(character.instance_matrix(graph)), skin.places)
            self._skin = RestingSkin(_at_rest(rig, places, skin.bones), skin.bones)

        self.head = self._skeleton.names.index(character.head) if character.head in self._skeleton.names else None
        if self.head is None:
            self.head = named_head(self._skeleton, self._skin)
        up = self._skeleton.up(self._skin)
        if up is None:
            joint = None if self.head is None else self._skeleton.joints[self.head]
            up = up_as_modelled(self._skin.spots, UP @ shown[:3, :3], joint)
        self._up = up
        self.front = self._skeleton.front(self._up)
        likely_front = _level(front_axis(forward, self._up), self._up)
        if self.front is None and skin and forward == "auto":
            self.front = front_by_shape(self._skeleton, self._skin, self.head, self._up, likely_front)
        may_have_a_head = self.head is None and not self._skeleton.has_wheels
        if may_have_a_head and skin:
            front = likely_front if self.front is None else self.front
            self.head = head_by_shape(self._skeleton, self._skin, self._up, front)
        elif may_have_a_head:
            self.head = head_of_bare(self._skeleton, self._up)
        if self.head is None and not self._skeleton.left_and_right:
            self.front = None  # it is no animal after all

        on_trunk = self._skin.bones[(self._skin.bones != NO_BONE) & (self._skin.bones != self.head)]
        self.trunk = int(np.bincount(on_trunk).argmax()) if len(on_trunk) else None
        self.parts: dict[str, Bools] = {}
        if skin and self.head is not None:
            self.parts = parts_by_bones(self._skeleton, self._skin, self.head)
        elif skin:
            self.parts = parts_by_height(skin.places)
        self._eyes = None if self.head is None else eye_bones(self._skeleton, self._skull(likely_front))
        self.bones = [bone for bone in (self.head, self.trunk, *(self._eyes or ())) if bone is not None]

    def face(self, motion: Motion, own_front: Floats | None) -> Face | None:
        """The face in the world. `own_front` (3,) is the way that the body faces at rest, unless its hips say that."""
        if self.head is None:
            return None
        front = self.front if own_front is None else _level(own_front, self._up)
        skull = self._skull(front)
        head = from_rest(motion, self._character, self.head)
        gaze = None
        if self._eyes:
            skull = skull._replace(eyes=self._skeleton.joints[list(self._eyes)].mean(axis=0))
            gaze = np.mean([rotate(from_rest(motion, self._character, eye), front) for eye in self._eyes], axis=0)
        return face_on(head, _axes(front, self._up), skull, self._stature(front), self._skeleton.names[self.head], gaze)

    def _skull(self, likely_front: Floats) -> Skull:
        axes = _axes(likely_front, self._up)
        if self.parts:
            # The part has some neck and shoulder too. A control moves no skin itself, so there it goes by height.
            is_carried = np.isin(self._skin.bones, self._skeleton.branch(self.head))
            is_above = (self._skin.spots - self._skeleton.joints[self.head]) @ self._up > 0
            on_skull = self.parts[HEAD] & (is_carried if is_carried.sum() >= FEWEST_SPOTS else is_above)
            if on_skull.sum() >= FEWEST_SPOTS:
                skull = skull_of(self._skin.spots[on_skull], axes, self._is_worn[on_skull])
                return skull._replace(heights=heights_of(self._skin.spots[on_skull | is_carried], self._up))
        size = PROPORTIONS[HEAD][0] * self._stature(likely_front)
        eyes = self._skeleton.joints[self.head] + size * _EYES_FROM_JOINT @ axes
        return Skull(eyes, size, eyes @ self._up + np.array([-size, size]) / 2)

    def _stature(self, front: Floats) -> float:
        """The body's height or its length. Its width does not count, since arms are spread at rest."""
        if len(self._skin.spots):
            return float(np.ptp(self._skin.spots @ np.array([front, self._up]).T, axis=0).max())
        return _CROWN * float(np.ptp(self._skeleton.joints @ np.array([front, self._up]).T, axis=0).max())


class JointedAnatomy:
    """The `head` of a figure with no rig: the piece that is called that, if there is one."""

    def __init__(self, character: Character, pieces: Sequence[Piece], skin: Skin, frame: int) -> None:
        self._frame = frame
        self._skin = skin
        plain = [piece for piece in pieces if not piece.instance]
        named = [piece for piece in plain if piece.source.name == character.head]
        likely = [piece for piece in plain if _is_a_head(piece, character, skin)]
        named += sorted(likely, key=lambda piece: len(words_of(piece.source.name)))
        self.head = next(iter(named), None)
        on_head = None
        if self.head:
            carried = {self.head.source, *self.head.source.children_recursive}
            on_head = np.isin(skin.pieces, [index for index, piece in enumerate(pieces) if piece.source in carried])
            if on_head.sum() < FEWEST_SPOTS or on_head.all():
                self.head = None
                on_head = None
        self._lying = _axes_if_lying(character, skin, self.head) if self.head else None
        self.parts = parts_by_height(skin.places if self._lying is None else skin.places @ self._lying.T, on_head)

    def face(self, motion: Motion, fronts: Floats) -> Face | None:
        """The face in the world. At the frame that it was read at, the head faces the body's way, `fronts` (n, 3)."""
        if not self.head:
            return None
        axes = self._lying
        if axes is None:
            axes = _axes(_level(fronts[self._frame - motion.frames[0]], UP), UP)
        skull = skull_of(self._skin.places[self.parts[HEAD]], axes, self._skin.is_worn[self.parts[HEAD]])
        stature = float(np.ptp(self._skin.places @ axes[::2].T, axis=0).max())
        head = motion.matrices(self.head.source) @ np.linalg.pinv(self.head.matrix)
        return face_on(head, axes, skull, stature, self.head.source.name)


def face_on(head: Floats, axes: Floats, skull: Skull, stature: float, name: str, gaze: Floats | None = None) -> Face:
    """The face that matrices (n, 4, 4) make of a head at rest. Without a `gaze` (n, 3), it looks straight ahead."""
    turned, scales = split(rotate(head[:, None], axes))
    scale = float(np.median(scales[scales >= scales.max() / 2]))  # as it is when full grown
    looks = turned[:, 0] if gaze is None else split(gaze)[0]
    below, above = abs(skull.heights - skull.eyes @ axes[2]) / (skull.size + TINY)
    eyes = transform(head, skull.eyes)
    return Face(eyes, turned, looks, scale * skull.size, scale * stature, name, reach=(float(below), float(above)))


def _axes(front: Floats, up: Floats) -> Floats:
    """Front, left and up, as rows (3, 3)."""
    return np.array([front, np.cross(up, front), up])


def _level(front: Floats, up: Floats) -> Floats:
    """The direction (3,) nearest to a front that is square to `up`."""
    level, size = split(front - (front @ up) * up)
    return level if size > 0.1 else front_axis("auto", up)


def without_passengers(character: Character, pieces: Sequence[Piece]) -> Character:
    """The character without its rig, where that only sits in it. A car does not have its driver's face."""
    rig = character.rig
    if rig in (None, character.root) or character.head or character.instancer:
        return character
    carried = set(rig.children_recursive)
    own: list[Floats] = []
    others: list[Floats] = []
    for piece in pieces:
        corners = transform(piece.matrix, box_corners(*piece.mesh.extent))
        if piece.source in carried or skinning_rig(piece.source) == rig:
            own.append(corners)
        elif not skinning_rig(piece.source):
            others.append(corners)
    if not (own and others):
        return character
    passenger = extent_of(np.concatenate(own))
    low, high = extent_of(np.concatenate(others))
    middle = passenger.mean(axis=0)
    is_inside = ((low < middle) & (middle < high)).all()
    is_roomy = (high - low)[:2].max() > _ROOMY * np.ptp(passenger, axis=0).max()
    return replace(character, rig=None) if is_inside and is_roomy else character


def _is_a_passengers(piece: Piece, character: Character) -> bool:
    root = root_by_ties(piece.source)
    return root != character.root and root in character.parts and (root.type == "ARMATURE" or is_passenger(root))


def _axes_if_lying(character: Character, skin: Skin, head: Piece) -> Floats | None:
    """The front, left and up (3, 3) of a figure with no rig whose root has been turned to lay it down."""
    root = np.array(character.root.matrix_world)
    to_own = np.linalg.pinv(np.nan_to_num(root))
    middle = transform(to_own @ head.matrix, head.mesh.extent.mean(axis=0))
    own_up = up_as_modelled(transform(to_own, skin.places), UP @ root[:3, :3], middle)
    (front, up), _ = split(np.array([front_axis("auto", own_up), own_up]) @ root[:3, :3].T)
    return _axes(_level(front, up), up) if up[2] < _UPRIGHT else None


def _is_a_head(piece: Piece, character: Character, skin: Skin) -> bool:
    """Whether a piece is called just that, or has the word in its name and is at the top. A passenger's is not."""
    words = words_of(piece.source.name)
    if not is_head(words) or _is_a_passengers(piece, character):
        return False
    lying = _axes_if_lying(character, skin, piece)
    up = UP if lying is None else lying[2]
    heights = skin.places @ up
    top = (piece.mesh.moved(piece.matrix).vertices @ up).max()
    return len(words) == 1 or bool(top > heights.max() - PROPORTIONS[HEAD][0] * np.ptp(heights))


def _at_rest(rig: Any, spots: Floats, bones: Ints) -> Floats:
    """The spots (k, 3) in the rig's own space, with the pose undone."""
    # NO_BONE is -1, so it picks the last matrix.
    rest = np.concatenate([rest_matrices(rig), [np.eye(4)]])
    posed = np.concatenate([bone_matrices(rig), [rig.matrix_world]])
    return transform((rest @ np.linalg.pinv(posed))[bones], spots)
