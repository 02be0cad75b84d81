"""A jointed figure, 1.8 m tall, that walks along a path."""

from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Vector

from ..geometry.arrays import Floats, blurred, length, resample
from .shapes import Colour, Point, add_object, link

_PACE = 1.7  # metres a second
_STRIDE = 1.6  # metres for a step with each foot
_COAT = (0.75, 0.06, 0.03)
_TROUSERS = (0.02, 0.04, 0.12)
_SKIN = (0.8, 0.52, 0.36)
_HAIR = (0.04, 0.015, 0.005)

# Each bone's parent, head, tail, thickness and colour. The figure faces -Y, and limbs are given for its left side.
_TRUNK: dict[str, tuple[str | None, Point, Point, float, Colour]] = {
    "hips": (None, (0, 0, 0.95), (0, 0, 1.05), 0.145, _TROUSERS),
    "chest": ("hips", (0, 0, 1.12), (0, 0, 1.36), 0.16, _COAT),
    "head": ("chest", (0, 0, 1.63), (0, 0, 1.69), 0.11, _SKIN),
}
_LIMBS: dict[str, tuple[str | None, Point, Point, float, Colour]] = {
    "thigh": ("hips", (0.09, 0, 0.92), (0.09, 0, 0.5), 0.078, _TROUSERS),
    "shin": ("thigh", (0.09, 0, 0.5), (0.09, 0, 0.09), 0.06, _TROUSERS),
    "foot": ("shin", (0.09, 0.01, 0.05), (0.09, -0.14, 0.05), 0.05, _TROUSERS),
    "upper_arm": ("chest", (0.2, 0, 1.41), (0.23, 0, 1.14), 0.053, _COAT),
    "forearm": ("upper_arm", (0.23, 0, 1.14), (0.24, 0, 0.88), 0.043, _SKIN),
}
# More shapes on the head bone, which give it a face: a neck and a nose, and then hair, eyes, brows and a mouth.
_FEATURES: dict[Colour, list[tuple[Point, Point, float]]] = {
    _SKIN: [((0, 0, 1.48), (0, 0, 1.58), 0.048), ((0, -0.1, 1.66), (0, -0.112, 1.635), 0.017)],
    _HAIR: [
        ((0, 0.028, 1.66), (0, 0.012, 1.705), 0.108),
        *(((x, -0.093, 1.672), (x, -0.093, 1.68), 0.012) for x in (-0.042, 0.042)),
        *(((0.026 * x, -0.099, 1.703), (0.058 * x, -0.086, 1.701), 0.005) for x in (-1, 1)),
        ((-0.02, -0.098, 1.595), (0.02, -0.098, 1.595), 0.006),
    ],
}
# Radians about each limb's X axis: the mean, the swing, and the swing's phase in the stride.
_GAIT = {"thigh": (-0.1, 0.45, 0), "shin": (0.45, 0.4, -1.3), "upper_arm": (0, -0.4, 0), "forearm": (-0.4, -0.2, 0)}


def build_figure(name: str, coat: Colour = _COAT) -> Any:
    """An armature, with one skinned mesh for each colour."""
    bones = dict(_TRUNK)
    for side, mirror in (("L", 1), ("R", -1)):
        for bone, (parent, head, tail, radius, colour) in _LIMBS.items():
            head, tail = ((mirror * x, y, z) for x, y, z in (head, tail))
            bones[f"{bone}.{side}"] = (f"{parent}.{side}" if parent in _LIMBS else parent, head, tail, radius, colour)
    rig = link(name, bpy.data.armatures.new(name))
    bpy.context.view_layer.objects.active = rig
    rig.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    for bone, (parent, head, tail, _, _) in bones.items():
        made = rig.data.edit_bones.new(bone)
        made.head = head
        made.tail = tail
        made.parent = rig.data.edit_bones.get(parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    for label, colour in {"Coat": _COAT, "Trousers": _TROUSERS, "Skin": _SKIN, "Hair": _HAIR}.items():
        capsules = [(bone, *row[1:4]) for bone, row in bones.items() if row[4] == colour]
        capsules += [("head", *feature) for feature in _FEATURES.get(colour, ())]
        _dress(rig, f"{name} {label}", coat if colour == _COAT else colour, capsules)
    return rig


def walk(rig: Any, waypoints: Floats, fps: float) -> int:
    """Keys a walk through the waypoints (n, 3) from frame 1. Returns its last frame."""
    along = np.concatenate([[0], length(np.diff(waypoints, axis=0)).cumsum()])
    walked = np.arange(0, along[-1], _PACE / fps)
    feet = blurred(resample(waypoints, along, walked), 0.35 * fps)
    travel = np.gradient(feet, axis=0)
    headings = np.unwrap(np.arctan2(travel[:, 1], travel[:, 0]))
    phases = 2 * np.pi * walked / _STRIDE
    for frame, (place, heading, phase) in enumerate(zip(feet, headings, phases, strict=True), 1):
        rig.location = place - [0, 0, 0.04 * np.sin(phase) ** 2]
        rig.rotation_euler.z = heading + np.pi / 2
        rig.keyframe_insert("location", frame=frame)
        rig.keyframe_insert("rotation_euler", frame=frame)
        for bone, (mean, swing, lead) in _GAIT.items():
            for side, offset in (("L", 0), ("R", np.pi)):
                limb = rig.pose.bones[f"{bone}.{side}"]
                limb.rotation_mode = "XYZ"
                limb.rotation_euler.x = mean + swing * np.sin(phase + offset + lead)
                limb.keyframe_insert("rotation_euler", index=0, frame=frame)
    return len(feet)


def _dress(rig: Any, name: str, colour: Colour, capsules: list[Any]) -> None:
    solid: Any = bmesh.new()
    weights = solid.verts.layers.deform.new()
    groups = list(dict.fromkeys(bone for bone, *_ in capsules))
    for bone, head, tail, radius in capsules:
        along = Vector(tail) - Vector(head)
        turn = along.to_track_quat("Z", "Y").to_matrix().to_4x4()
        ball = bmesh.ops.create_uvsphere(solid, u_segments=16, v_segments=9, radius=radius, matrix=turn)
        for vertex in ball["verts"]:
            vertex.co += Vector(tail if vertex.co.dot(along) > 0 else head)
            vertex[weights][groups.index(bone)] = 1
    skin = add_object(name, solid, colour)
    skin.data.shade_smooth()
    for bone in groups:
        skin.vertex_groups.new(name=bone)
    skin.parent = rig
    skin.modifiers.new("Armature", "ARMATURE").object = rig
