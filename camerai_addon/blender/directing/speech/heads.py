"""Where an actor's head is at the current frame, as a space in which to look for the mouth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object

from ....anatomy.eyes import skull_of
from ....anatomy.parts import parts_by_height
from ....geometry.arrays import Bools, Floats
from ....geometry.pose import rotations_of, yaw_matrices
from ....scene.face import Face
from ....scene.subject import HEAD, PROPORTIONS
from ...capture.anatomy import JointedAnatomy, RigAnatomy
from ...capture.facing import headings, own_front
from ...capture.motion import Motion, from_rest
from ...capture.pieces import Piece
from ...capture.skin import FEWEST_SPOTS, Skin
from ...data.character import Character

_CHINS = (0.15, 0.5)  # head sizes below the eyes: the least on a wide head, and the most
_ALL_HEAD = 1.8  # height over depth, up to which a figure with no head to be found is taken to be one


class Holder(NamedTuple):
    """An object, or one of its pose bones."""

    obj: Object
    bone: int | None = None


class Head(NamedTuple):
    """What carries a head, and matrices (4, 4) into the face space of `speech.lower_face`.

    `from_world` takes what is in the world now, and `from_rest` a skin or a bone as it is with no pose. `size` is in
    the world. A head that `is_a_guess` is only the top of the body.
    """

    holder: Holder
    from_world: Floats
    from_rest: Floats
    size: float
    is_a_guess: bool


def head_of(graph: Depsgraph, actor: Character, pieces: Sequence[Piece]) -> Head | None:
    """It is None for an actor with neither a skin nor a bone to go by. An instanced rig is taken in its own place."""
    skin = Skin.of(graph, actor, pieces) if pieces else None
    carrier = np.array(actor.carrier(graph))
    axes = rotations_of(np.array((actor.rig or actor.root).evaluated_get(graph).matrix_world)[None])
    front = own_front(axes, "auto")
    if actor.rig and actor.rig.pose.bones:
        anatomy = RigAnatomy(graph, actor, skin, "auto")
        if anatomy.head is not None:
            moment = Motion.now(graph, anatomy.bones)
            face = anatomy.face(moment, front if anatomy.front is None else None)
            to_face = _face_space(face, skin.places[anatomy.parts[HEAD]] if skin else None)
            posed = from_rest(moment, actor, anatomy.head)[0] @ np.linalg.pinv(moment.matrices(actor.rig)[0])
            return Head(Holder(actor.rig, anatomy.head), to_face @ carrier, to_face @ posed, face.size, False)
    if not skin:
        return None

    fronts = rotations_of(carrier[None]) @ axes @ front
    jointed = JointedAnatomy(actor, pieces, skin, 0)
    on_head = jointed.parts[HEAD] if jointed.objects else _likely_head(skin)
    level = yaw_matrices(-headings(fronts))
    skull = skull_of(skin.places[on_head], level[0])
    face = Face(skull.eyes[None], level, level[:, 0], skull.size, 0.0)
    to_face = _face_space(face, skin.places[on_head]) @ carrier
    largest = pieces[int(np.bincount(skin.pieces[on_head]).argmax())]
    holder = next(iter(jointed.objects), largest.source)
    return Head(Holder(holder), to_face, to_face, skull.size, not jointed.objects)


def _likely_head(skin: Skin) -> Bools:
    """The spots (k,) of the pieces that are at the top, and no lower than halfway. Else those at the top themselves."""
    depth, width, height = np.ptp(skin.places, axis=0)
    at_top = parts_by_height(skin.places)[HEAD]
    is_low = skin.places[:, 2] < skin.places[:, 2].min() + height / 2
    on_head = np.isin(skin.pieces, np.setdiff1d(skin.pieces[at_top], skin.pieces[is_low]))
    if on_head[at_top].all() and on_head.sum() >= FEWEST_SPOTS:
        return on_head
    has_neck = np.ptp(skin.places[at_top, 2]) > PROPORTIONS[HEAD][0] * height  # or that much is taken as usual
    return at_top if has_neck or height > _ALL_HEAD * min(depth, width) else np.full(len(at_top), True)


def _face_space(face: Face, spots: Floats | None) -> Floats:
    """The matrix (4, 4) from the world. Up is scaled so that the lowest of the head's spots (k, 3) is its chin."""
    chin = _CHINS[1]
    if spots is not None and len(spots):
        chin = np.clip(((face.eyes[0] - spots) @ face.axes[0, 2]).max() / face.size, *_CHINS)
    matrix = np.eye(4)
    matrix[:3, :3] = face.axes[0] / face.size
    matrix[2] *= _CHINS[1] / chin
    matrix[:3, 3] = -matrix[:3, :3] @ face.eyes[0]
    return matrix
