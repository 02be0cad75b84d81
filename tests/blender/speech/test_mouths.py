"""A biped's head is a box from 1.56 to 1.8 high, which faces -Y. A line's frames are the scene's less one."""

import bpy
import numpy as np
import pytest
import rigs
from camerai.api import Shot
from camerai.camerai_addon.blender.capture import motion
from camerai.camerai_addon.blender.data.character import Ties
from camerai.camerai_addon.blender.directing.speech.from_mouths import speech_from_mouths
from camerai.camerai_addon.support.progress import finish
from mathutils import Matrix
from scenes import captured, collection_of, cuboid, instance_of, key
from talk import FLAPS, chin, shape_key

FRAMES = range(1, 73)
SPOKEN = ((0, 24, 48),)
NODS = [(0.3 * np.sin(frame), 0, 0.2 * np.cos(frame)) for frame in FRAMES]
NAMES = ["Hips", "Chest", "Head"]


def search(actor):
    scene = bpy.context.scene
    return speech_from_mouths(scene, [Ties(scene).character(actor)], FRAMES)


def lines_of(actor):
    return finish(search(actor)).lines


def nodding(*more, names=NAMES, head=0.24):
    """A biped with more bones, and its head's mesh."""
    rig = rigs.rigged([*rigs.biped(head), *more], names)
    rig.location = (3, 4, 0)
    rig.rotation_euler.z = 2
    bone = rig.pose.bones[names[2] if names else "Bone.002"]
    key(bone, "rotation_euler", NODS)
    return rig, bpy.data.objects[f"Actor {bone.name}"]


def flap(bone):
    key(bone, "rotation_euler", [(0.2 * value, 0, 0) for value in FLAPS])


def drive(block, obj, path):
    block.id_data.animation_data_clear()
    driver = block.driver_add("value").driver
    driver.type = "SUM"
    target = driver.variables.new().targets[0]
    target.id = obj
    target.data_path = path
    return target


def brow(place):
    return (0, 0, -0.02 * (place.y < 0 and place.z > 1.7))


def smile(place):
    return np.multiply((0.01 * np.sign(place.x), 0, 0.01), place.y < 0 and place.z < 1.6)


@pytest.mark.parametrize(("names", "head"), [(NAMES, 0.24), ([], 0.24), (NAMES, 0.6)])
def test_a_shape_key_of_any_name_speaks_if_it_moves_the_lower_face(names, head):
    rig, skull = nodding(names=names, head=head)
    shape_key(skull, "Key 1", chin)
    shape_key(skull, "Key 2", brow, [0, 1] * 36)
    assert lines_of(rig) == SPOKEN


@pytest.mark.parametrize(
    ("part", "name", "shift"),
    [
        ("Head", "Key 1", brow),
        ("Head", "O", brow),
        ("Head", "Key 1", smile),
        ("Head", "mouthSmile", lambda _: 0),
        ("Chest", "Key 1", lambda _: (0, -0.02, 0)),
    ],
)
def test_blinks_smiles_and_breaths_are_no_speech_and_are_not_stepped_through(part, name, shift):
    rig, _ = nodding()
    shape_key(bpy.data.objects[f"Actor {part}"], name, shift)
    assert list(search(rig)) == []
    assert lines_of(rig) == ()


def test_a_shape_key_moves_only_its_vertex_group():
    rig, skull = nodding()
    block = shape_key(skull, "Key 1", lambda place: np.add(chin(place), brow(place)))
    skull.vertex_groups.new(name="Low").add([one.index for one in skull.data.vertices if one.co.z < 1.6], 1, "ADD")
    block.vertex_group = "Low"
    assert lines_of(rig) == SPOKEN


@pytest.mark.parametrize(("name", "count"), [("Key 1", 0), ("jawOpen", 1)])
def test_one_opening_is_a_word_only_in_a_shape_that_is_named_for_speech(name, count):
    rig, skull = nodding()
    shape_key(skull, name, chin, np.interp(FRAMES, [20, 25, 30], [0, 1, 0]))
    assert len(lines_of(rig)) == count


def test_a_driven_shape_key_speaks_and_is_read_again_only_after_an_edit(scene):
    actor = cuboid("Ben", (0, 0, 0), (0.5, 0.5, 1.8))
    control = cuboid("Control", (0, 0, 0), (1, 1, 1))
    key(control, "location", [(value, 0, 0) for value in FLAPS])
    target = drive(shape_key(actor, "viseme_aa", lambda _: 0, []), control, "location.x")
    scene.frame_set(7)
    assert lines_of(actor) == SPOKEN
    assert scene.frame_current == 7
    assert list(search(actor)) == []
    target.data_path = "location.y"
    assert lines_of(actor) == ()


def test_a_key_that_the_rig_drives_speaks_unless_it_only_corrects_a_nod():
    rig, skull = nodding()
    target = drive(shape_key(skull, "Key 1", chin, []), rig, 'pose.bones["Head"].rotation_euler[0]')
    assert list(search(rig)) == []
    for frame, value in enumerate(FLAPS, 1):
        rig.pose.bones["Head"]["talk"] = float(value)
        rig.pose.bones["Head"].keyframe_insert('["talk"]', frame=frame)
    rig.update_tag()
    target.data_path = 'pose.bones["Head"]["talk"]'
    assert lines_of(rig) == SPOKEN
    assert skull.modifiers[0].show_viewport


@pytest.mark.parametrize(
    ("low", "high", "lines"),
    [
        ((-0.06, -0.1, 1.55), (0.06, 0, 1.6), SPOKEN),
        ((-0.06, -0.1, 1.7), (0.06, -0.08, 1.72), ()),
        ((-0.02, 0.09, 1.55), (0.02, 0.12, 1.62), ()),
    ],
    ids=["jaw", "brows", "ponytail"],
)
def test_a_bone_of_any_name_speaks_if_it_carries_the_lower_face(low, high, lines):
    rig, _ = nodding(rigs.Bone(2, (0, 0, 1.66), (low, high)))
    flap(rig.pose.bones["Bone.007"])
    assert lines_of(rig) == lines


def test_a_bone_under_the_chin_that_hangs_from_the_chest_is_no_mouth():
    rig, skull = nodding(rigs.Bone(1, (0.02, -0.05, 1.58), ((0, -0.1, 1.55), (0.06, 0, 1.6))))
    flap(rig.pose.bones["Bone.007"])
    shape_key(skull, "Blink", brow)
    assert lines_of(rig) == ()


def test_a_jaw_that_follows_a_control_is_stepped_through_only_once_that_has_keys():
    rig, _ = nodding(rigs.Bone(2, (0, 0, 1.66), ((-0.06, -0.1, 1.55), (0.06, 0, 1.6))), rigs.Bone(2, (0.5, 0, 1.66)))
    follow = rig.pose.bones["Bone.007"].constraints.new("COPY_ROTATION")
    follow.target = rig
    follow.subtarget = "Bone.008"
    assert list(search(rig)) == []
    flap(rig.pose.bones["Bone.008"])
    assert lines_of(rig) == SPOKEN


@pytest.mark.parametrize("is_instanced", [False, True])
def test_a_jaw_in_an_nla_strip_speaks_with_no_skin_and_a_nodding_head_does_not(is_instanced):
    rig, _ = nodding(rigs.Bone(2, (0, 0, 1.66)), names=[*NAMES, "a", "b", "c", "d", "DEF-jaw"])
    flap(rig.pose.bones["DEF-jaw"])
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("Talk", 1, animation.action)
    animation.action = None
    actor = instance_of(collection_of("Cy", rig, *rig.children, linked=False)) if is_instanced else rig
    assert lines_of(actor) == SPOKEN


def test_a_shape_key_speaks_in_an_instanced_collection():
    rig, skull = nodding()
    shape_key(skull, "Key 1", chin)
    actor = instance_of(collection_of("Cy", rig, *rig.children, linked=False))
    actor.matrix_world = Matrix.LocRotScale((9, 0, 2), Matrix.Rotation(1, 3, "Z"), (3, 3, 3))
    assert lines_of(actor) == SPOKEN


@pytest.fixture
def doll():
    """A body and a head with no rig, and no names."""
    body = cuboid("Cube", (-0.2, -0.1, 0), (0.2, 0.1, 1.5))
    skull = cuboid("Cube.001", (-0.12, -0.12, 1.5), (0.12, 0.12, 1.8))
    skull.parent = body
    return body, skull


def test_a_mouth_that_is_an_object_speaks(doll):
    body, skull = doll
    mouth = cuboid("Cube.002", (-0.03, -0.01, -0.01), (0.03, 0.01, 0.01))
    mouth.parent = skull
    mouth.location = (0, -0.12, 1.56)
    key(mouth, "scale", [(1, 1, 1 + value) for value in FLAPS])
    assert lines_of(body) == SPOKEN


def test_a_head_with_no_body_speaks():
    skull = cuboid("Cube", (-0.1, -0.1, 1.55), (0.1, 0.1, 1.8))
    shape_key(skull, "Key 1", chin)
    assert lines_of(skull) == SPOKEN


def test_absolute_shape_keys_speak_on_a_head_that_turns(doll):
    body, skull = doll
    opened = shape_key(skull, "Key 1", chin, [])
    keys = skull.data.shape_keys
    keys.use_relative = False
    key(keys, "eval_time", np.multiply(FLAPS, opened.frame))
    key(body, "rotation_euler", [(0, 0, np.sin(frame - 1)) for frame in FRAMES])
    assert lines_of(body) == SPOKEN


def test_the_pass_for_mouths_serves_the_shots_too(scene, monkeypatch):
    scene.frame_end = FRAMES[-1]
    rig, skull = nodding()
    shape_key(skull, "Key 1", lambda place: np.multiply(chin(place), 0.1))
    assert lines_of(rig) == SPOKEN
    monkeypatch.delattr(motion, "step_through")
    assert len(captured(rig, frames=(1 - Shot.spare, 72 + Shot.spare)).target.box) == 72 + 2 * Shot.spare


def test_the_pass_for_a_shot_serves_a_jaw_that_moves_no_skin_too(monkeypatch):
    rig, _ = nodding(rigs.Bone(2, (0, 0, 1.66)), names=[*NAMES, "a", "b", "c", "d", "jaw"])
    rig.data.bones["jaw"].use_deform = False
    flap(rig.pose.bones["jaw"])
    captured(rig, frames=(1 - Shot.spare, 72 + Shot.spare))
    monkeypatch.delattr(motion, "step_through")
    assert lines_of(rig) == SPOKEN
