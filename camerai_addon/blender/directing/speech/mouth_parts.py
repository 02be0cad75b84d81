"""Finds an actor's head, and the shape keys, bones, objects and vertices that can move its lower face."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ....anatomy.facing import headings, own_front
from ....anatomy.head import skull_of
from ....anatomy.parts import parts_by_height
from ....geometry.arrays import Bools, Floats, Ints, homogeneous, rotate, transform
from ....geometry.pose import rotations_of, yaw_matrices
from ....scene.face import Face
from ....scene.subject import HEAD, PROPORTIONS
from ....speech.mouths import (
    WIDE_OPEN,
    Hint,
    hint_in,
    in_head,
    is_called_a_jaw,
    is_like_a_jaw,
    shapes_the_mouth,
)
from ...capture.anatomy import JointedAnatomy, RigAnatomy
from ...capture.bones import head_by_name, sample_of, skeleton_at_rest
from ...capture.motion import Motion, from_rest
from ...capture.pieces import Piece, Stage
from ...capture.skin import FEWEST_SPOTS, Skin
from ...capture.unrigged import UnriggedAnatomy, moves_by_its_vertices
from ...data.character import Character, instanced_by, moves_itself, skinning_rig
from ...data.meshes import read_vertices, read_weights
from ...data.vertex_animation import CACHES, shape_of
from .animated import Animated, followed_by

_CHINS = (0.15, 0.5)  # head sizes below the eyes: the least on a wide head, and the most
_ALL_HEAD = 1.8  # height over depth, up to which a figure with no head to be found is taken to be one

_JAW_TURN = 0.35  # radians, when it is wide open
_MOST_TRACED = 60  # vertices of a mouth, and of a skull
_LIPS = np.array([[-0.25, -0.5, -0.55], [2.0, 0.5, -0.18]])  # in face space, and clear of the neck
_CROWN = 0.15  # in face space, above which a head is rigid
_SAME_JOINT = 0.1  # head sizes


class Holder(NamedTuple):
    """An object, or one of its pose bones."""

    obj: Object
    bone: int | None = None


class Head(NamedTuple):
    """What carries a head, and matrices (4, 4) into the face space of `speech.mouths`.

    `from_world` takes what is in the world now, and `from_rest` a skin or a bone as it is with no pose. `size` is in
    the world. A head that `is_a_guess` is only the top of the body.
    """

    holder: Holder
    from_world: Floats
    from_rest: Floats
    size: float
    is_a_guess: bool


def head_of(stage: Stage, actor: Character, pieces: Sequence[Piece]) -> Head | None:
    """An actor's head, or None with neither a skin nor a bone to go by. An instanced rig is taken in its own place."""
    graph = stage.graph
    skin = Skin.of(graph, actor, pieces) if pieces else None
    instanced = np.array(actor.instance_matrix(graph))
    axes = rotations_of(np.array((actor.rig or actor.root).evaluated_get(graph).matrix_world)[None])
    front = own_front(axes, "auto")
    if actor.rig and actor.rig.pose.bones:
        anatomy = RigAnatomy(graph, actor, skin, "auto")
        if anatomy.head is not None:
            moment = Motion.now(graph, actor.rig)
            face = anatomy.face(moment, front if anatomy.front is None else None)
            to_face = _face_space(face, skin.places[anatomy.parts[HEAD]] if skin else None)
            posed = from_rest(moment, actor, anatomy.head)[0] @ np.linalg.pinv(moment.matrices(actor.rig)[0])
            return Head(Holder(actor.rig, anatomy.head), to_face @ instanced, to_face @ posed, face.size, False)
    if not skin:
        return None

    if not actor.rig and moves_by_its_vertices(stage, pieces, skin):
        unrigged = UnriggedAnatomy(stage, actor, pieces, skin, "auto")
        if found := unrigged.face(skin.places[None, unrigged.fit_spots]):
            to_face = _face_space(found, skin.places[unrigged.parts[HEAD]])
            return Head(Holder(unrigged.head), to_face, to_face, found.size, False)

    fronts = rotations_of(instanced[None]) @ axes @ front
    jointed = JointedAnatomy(actor, pieces, skin, 0)
    on_head = jointed.parts[HEAD] if jointed.head else _likely_head(skin)
    level = yaw_matrices(-headings(fronts))
    skull = skull_of(skin.places[on_head], level[0])
    face = Face(skull.eyes[None], level, level[:, 0], skull.size, 0.0)
    to_face = _face_space(face, skin.places[on_head]) @ instanced
    largest = pieces[int(np.bincount(skin.pieces[on_head]).argmax())]
    return Head(Holder((jointed.head or largest).source), to_face, to_face, skull.size, not jointed.head)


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


class ShapeKey(NamedTuple):
    """A shape key by its index. One that `is_named` is called a part of speech."""

    obj: Object
    block: int
    is_named: bool


class Lever(NamedTuple):
    """Points (p, 3) in the space of a bone or an object, which moves against a `base`.

    They go `wide_open` far in the world as the mouth opens.
    """

    holder: Holder
    base: Holder
    points: Floats
    wide_open: float
    is_named: bool


class Trace(NamedTuple):
    """Vertices of a mesh that a cache deforms: some on the skull, and some round the mouth."""

    piece: Piece
    skull: Ints
    lips: Ints
    wide_open: float


class Mouth(NamedTuple):
    shapes: list[ShapeKey]
    levers: list[Lever]
    traces: list[Trace]


def mouth_of(stage: Stage, actor: Character, pieces: Sequence[Piece]) -> Mouth:
    """All that can move an actor's lower face."""
    objects: list[Any] = sorted(actor.parts.union(*map(instanced_by, actor.parts)), key=lambda obj: obj.name_full)
    if not any(_may_move_a_face(obj, actor, stage) for obj in objects):  # finding a head is slow, in a crowd
        return Mouth([], [], [])
    head = head_of(stage, actor, pieces)
    has_bone = head is not None and head.holder.bone is not None
    animated = Animated(head.holder.obj.pose.bones[head.holder.bone] if has_bone else None)
    shapes = [shape for obj in objects for shape in _shapes(obj, head, animated)]
    levers = [lever for obj in objects if obj.pose for lever in _jaws(obj, animated)]
    if not head:
        return Mouth(shapes, levers, [])
    levers += [lever for obj in objects if obj.pose for lever in _bones(obj, objects, head, animated)]
    levers += [lever for obj in objects if (lever := _loose_part(obj, head))]
    played = [piece for piece in pieces if piece.source in stage.deforming and _is_played(piece.source)]
    to_face = head.from_world @ np.linalg.pinv(actor.instance_matrix(stage.graph))
    return Mouth(shapes, levers, [trace for piece in played if (trace := _trace(piece, to_face, head.size))])


def _may_move_a_face(obj: Any, actor: Character, stage: Stage) -> bool:
    if obj.pose:
        return obj != actor.rig or _may_have_face_bones(obj)
    keys = getattr(obj.data, "shape_keys", None)
    is_played = obj in stage.deforming and _is_played(obj)
    return bool(keys and keys.animation_data) or is_played or (obj != actor.root and moves_itself(obj))


def _may_have_face_bones(rig: Any) -> bool:
    """Whether a jaw, or a bone under or as high as the head, can move. With no bone called the head, any may."""
    skeleton = skeleton_at_rest(rig)
    head = head_by_name(rig)
    if head is None:
        return True
    heights = transform(np.array(rig.matrix_world), skeleton.joints)[:, 2]
    near = {*skeleton.branch(head), *np.flatnonzero(heights >= heights[head]).tolist()}
    animated = Animated(rig.pose.bones[head])
    bones = [bone for index, bone in enumerate(rig.pose.bones) if index in near or is_called_a_jaw(bone.name)]
    return any(map(animated.bone, bones))


def _to_face(obj: Any, head: Head) -> Floats:
    """The matrix (4, 4) from an object's own data to face space."""
    is_posed = obj.type == "ARMATURE" or skinning_rig(obj)
    return (head.from_rest if is_posed else head.from_world) @ np.array(obj.matrix_world)


def _shapes(obj: Any, head: Head | None, animated: Animated) -> Iterator[ShapeKey]:
    keys = getattr(obj.data, "shape_keys", None)
    if not keys or not keys.use_relative:
        return
    for index, block in enumerate(keys.key_blocks):
        if block.mute or not animated.setting(keys, block.path_from_id("value")):
            continue
        hint = hint_in(block.name)
        if hint == Hint.MOUTH and (not head or head.is_a_guess):
            yield ShapeKey(obj, index, True)
        elif head and shapes_the_mouth(*_shifts(obj, block, _to_face(obj, head)), hint):
            yield ShapeKey(obj, index, hint == Hint.MOUTH)


def _shifts(obj: Any, block: Any, to_face: Floats) -> tuple[Floats, Floats]:
    """The places (v, 3) that a shape key moves, and how far (v, 3), in face space."""
    basis = shape_of(block.relative_key)
    shifts = shape_of(block) - basis
    moved = np.flatnonzero(shifts.any(axis=1))
    shifts = shifts[moved]
    if obj.type == "MESH" and (group := obj.vertex_groups.get(block.vertex_group)):
        shifts *= read_weights(obj.data, moved, len(obj.vertex_groups))[:, [group.index]]
    return transform(to_face, basis[moved]), rotate(to_face, shifts)


def _jaws(rig: Any, animated: Animated) -> Iterator[Lever]:
    """The bones that are called jaws, each against its parent. They need no skin, and no head that was found."""
    for index, bone in enumerate(rig.pose.bones):
        if bone.parent and is_called_a_jaw(bone.name) and animated.bone(bone):
            reach = bone.bone.length
            base = Holder(rig, rig.pose.bones.find(bone.parent.name))
            wide_open = _JAW_TURN * reach * rig.matrix_world.median_scale
            yield Lever(Holder(rig, index), base, reach * np.eye(3)[1:], wide_open, True)


def _bones(rig: Any, objects: Sequence[Any], head: Head, animated: Animated) -> Iterator[Lever]:
    """The bones in the head that carry some of the lower face, each against the head."""
    to_face = _to_face(rig, head)
    bones = list(rig.pose.bones)
    joints = transform(to_face, np.array([bone.bone.head_local for bone in bones]).reshape(-1, 3))
    moving = [index for index in np.flatnonzero(in_head(joints)).tolist() if animated.bone(bones[index])]
    moving = [index for index in moving if hint_in(bones[index].name) in (Hint.NONE, Hint.MOUTH)]
    carried = _carried(rig, objects, head) if moving else {}
    for index in moving:
        bone = bones[index]
        if bone.name not in carried and not bone.bone.use_deform:
            continue
        place = carried.get(bone.name, transform(to_face, np.array(bone.bone.tail_local)))
        base = head.holder
        if base.bone is None and bone.parent:  # no bone is known as the head, and the skin's object does not turn
            base = Holder(rig, rig.pose.bones.find(bone.parent.name))
        if is_like_a_jaw(joints[index], place) and not _is_of_the_body(bone, head):
            point = transform(np.linalg.pinv(to_face @ np.array(bone.bone.matrix_local)), place)
            yield Lever(Holder(rig, index), base, point[None], WIDE_OPEN * head.size, False)


def _carried(rig: Any, objects: Sequence[Any], head: Head) -> dict[str, Floats]:
    """For each bone that moves some of the head, the middle (3,) of that in face space."""
    totals: dict[str, Floats] = {}  # the sum of the weighted places, and then of the weights
    for obj in objects:
        is_skinned = skinning_rig(obj) == rig
        if obj.type != "MESH" or not (is_skinned or (obj.parent == rig and obj.parent_type == "BONE")):
            continue
        places = transform(_to_face(obj, head), read_vertices(obj.data))
        vertices = sample_of(np.flatnonzero(in_head(places)))
        names = obj.vertex_groups.keys() if is_skinned else [obj.parent_bone]
        weights = read_weights(obj.data, vertices, len(names)) if is_skinned else np.ones((len(vertices), 1))
        sums = weights.T @ homogeneous(places[vertices])
        for name, own in zip(names, sums, strict=True):
            totals[name] = totals.get(name, 0) + own
    return {name: total[:3] / total[3] for name, total in totals.items() if total[3] > 0}


def _loose_part(obj: Any, head: Head) -> Lever | None:
    """A mouth or a jaw that is an object with motion of its own, or an Empty that a hook follows."""
    if obj.pose or obj == head.holder.obj or skinning_rig(obj) or not moves_itself(obj):
        return None
    hint = hint_in(obj.name)
    corners = np.array(obj.bound_box) if obj.data else np.zeros((1, 3))
    places = transform(_to_face(obj, head), corners)
    if hint not in (Hint.NONE, Hint.MOUTH) or not in_head(places).all() or not _hangs_from(obj, head):
        return None
    middle = places.mean(axis=0)
    if not is_like_a_jaw(middle, middle):
        return None
    return Lever(Holder(obj), head.holder, corners, WIDE_OPEN * head.size, hint == Hint.MOUTH)


def _hangs_from(obj: Any, head: Head) -> bool:
    """Whether an object goes with the head. A cup at the lips goes with a hand."""
    holder, bone = head.holder
    while obj.parent and obj.parent != holder:
        obj = obj.parent
    if bone is None or not obj.parent:
        return bool(obj.parent)
    carrier = holder.pose.bones.get(obj.parent_bone) if obj.parent_type == "BONE" else None
    return bool(carrier) and not _is_of_the_body(carrier, head)


def _is_of_the_body(bone: Any, head: Head) -> bool:
    """Whether a bone of the head's rig follows nothing at the head's joint, where a control rig has several bones."""
    rig = bone.id_data
    if rig != head.holder.obj or head.holder.bone is None:
        return False
    joint = rig.pose.bones[head.holder.bone].bone.head_local
    gaps = [(one.bone.head_local - joint).length for one in followed_by(bone) if one.id_data == rig]
    return bool(min(gaps) * rig.matrix_world.median_scale > _SAME_JOINT * head.size)


def _is_played(obj: Any) -> bool:
    """Whether a cache, absolute shape keys or nodes deform a mesh, so that only its vertices tell how."""
    keys = getattr(obj.data, "shape_keys", None)
    kinds = {modifier.type for modifier in obj.modifiers}
    return bool(kinds & CACHES) or bool(keys and not keys.use_relative) or ("NODES" in kinds and not skinning_rig(obj))


def _trace(piece: Piece, to_face: Floats, size: float) -> Trace | None:
    places = transform(to_face @ piece.matrix, piece.mesh.vertices)
    skull = np.flatnonzero(in_head(places) & (places[:, 2] > _CROWN))
    lips = np.flatnonzero(((places > _LIPS[0]) & (places < _LIPS[1])).all(axis=1))
    if len(skull) < 3 or not len(lips):
        return None
    return Trace(piece, sample_of(skull, _MOST_TRACED), sample_of(lips, _MOST_TRACED), WIDE_OPEN * size)
