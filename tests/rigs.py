"""Rigged figures of boxes, under any bone names. All face -Y."""

from typing import NamedTuple

import bpy
from camerai.camerai_addon.demo.shapes import link
from scenes import cuboid


class Bone(NamedTuple):
    """A bone's parent by its place, its joint, and the low and high corner of its skin, if it has any."""

    parent: int | None
    joint: tuple
    skin: tuple | None = None


def biped(head=0.24):
    """Hips, chest, head, and the left and right leg and arm. It is 1.8 tall, with its arms spread."""
    neck = 1.8 - head
    hip = 0.58 * neck
    half = 0.37 * head
    legs = [Bone(0, (x, 0, hip), ((x - 0.07, -0.07, 0), (x + 0.07, 0.07, hip))) for x in (0.1, -0.1)]
    arms = [
        Bone(1, (0.2 * x, 0, neck - 0.1), ((0.5 * x - 0.3, -0.04, neck - 0.14), (0.5 * x + 0.3, 0.04, neck - 0.06)))
        for x in (1, -1)
    ]
    chest = Bone(0, (0, 0, hip + 0.1), ((-0.2, -0.1, hip), (0.2, 0.1, neck - 0.04)))
    skull = Bone(1, (0, 0, neck), ((-half, -half, neck), (half, half, 1.8)))
    return [Bone(None, (0, 0, hip)), chest, skull, *legs, *arms]


def cat():
    """Body, neck, head, a tail that stands higher than the head, and four legs."""
    legs = [
        Bone(0, (x, y, 0.2), ((x - 0.02, y - 0.02, 0), (x + 0.02, y + 0.02, 0.2)))
        for x in (0.05, -0.05)
        for y in (0.15, -0.15)
    ]
    return [
        Bone(None, (0, 0.15, 0.25), ((-0.07, -0.2, 0.18), (0.07, 0.2, 0.3))),
        Bone(0, (0, -0.2, 0.26), ((-0.03, -0.25, 0.24), (0.03, -0.2, 0.31))),
        Bone(1, (0, -0.25, 0.3), ((-0.05, -0.35, 0.26), (0.05, -0.25, 0.36))),
        Bone(0, (0, 0.2, 0.3), ((-0.01, 0.2, 0.3), (0.01, 0.23, 0.55))),
        *legs,
    ]


def bird():
    """Body, neck, head, a large beak, tail, and two wings that are wider than it is long."""
    wings = [Bone(0, (0.05 * x, 0, 0.2), ((0.25 * x - 0.2, -0.06, 0.2), (0.25 * x + 0.2, 0.08, 0.21))) for x in (1, -1)]
    return [
        Bone(None, (0, 0.05, 0.15), ((-0.05, -0.1, 0.1), (0.05, 0.1, 0.21))),
        Bone(0, (0, -0.09, 0.2), ((-0.02, -0.12, 0.2), (0.02, -0.08, 0.25))),
        Bone(1, (0, -0.11, 0.25), ((-0.035, -0.15, 0.25), (0.035, -0.07, 0.32))),
        Bone(2, (0, -0.15, 0.28), ((-0.012, -0.22, 0.27), (0.012, -0.15, 0.3))),
        Bone(0, (0, 0.1, 0.15), ((-0.04, 0.1, 0.13), (0.04, 0.22, 0.14))),
        *wings,
    ]


def car():
    wheels = [
        Bone(0, (x, y, 0.3), ((x - 0.1, y - 0.3, 0), (x + 0.1, y + 0.3, 0.6))) for x in (0.9, -0.9) for y in (1.3, -1.3)
    ]
    return [Bone(None, (0, 0, 0.5), ((-0.9, -2, 0.3), (0.9, 2, 1.4))), *wheels]


def rigged(bones, names=(), name="Actor"):
    """The armature. Bones beyond the `names` get Blender's own, which say nothing."""
    names = [*names, *(f"Bone.{index:03}" for index in range(len(names), len(bones)))]
    rig = link(name, bpy.data.armatures.new(name))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, bone in zip(names, bones, strict=True):
        made = rig.data.edit_bones.new(bone_name)
        made.head = bone.joint
        made.tail = (*bone.joint[:2], bone.joint[2] + 0.05)
        made.parent = None if bone.parent is None else rig.data.edit_bones[names[bone.parent]]
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone_name, bone in zip(names, bones, strict=True):
        rig.pose.bones[bone_name].rotation_mode = "XYZ"
        if bone.skin:
            skin = cuboid(f"{name} {bone_name}", *bone.skin)
            skin.vertex_groups.new(name=bone_name).add(range(8), 1, "REPLACE")
            skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = rig
    return rig
