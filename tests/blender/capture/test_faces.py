"""The head, the eyes and the gaze of any rig."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.demo.shapes import link
from mathutils import Euler, Matrix, Vector
from rigs import Bone, biped, bird, car, cat, rigged
from scenes import captured, cuboid, key, walk_south, world_heading

CONVENTIONS = {
    "Rigify": ("DEF-spine", "DEF-spine.003", "DEF-spine.006", "DEF-thigh.L", "DEF-thigh.R"),
    "Mixamo": tuple(f"mixamorig:{name}" for name in ("Hips", "Spine", "Head", "LeftUpLeg", "RightUpLeg")),
    "VRM": ("J_Bip_C_Hips", "J_Bip_C_Chest", "J_Bip_C_Head", "J_Bip_L_UpperLeg", "J_Bip_R_UpperLeg"),
    "MMD": ("下半身", "上半身", "頭", "左足", "右足", "左腕", "右腕"),
    "quick": ("Body", "Chest", "Head", "Foot.L", "Foot.R"),
    "none": (),
}


@pytest.fixture(autouse=True)
def short(scene):
    scene.frame_end = 2


def face_of(picked, **settings):
    excerpt = captured(picked, profile="close_up", **settings)
    return excerpt.target.face.moved(excerpt.to_world)


@pytest.mark.parametrize("head", [0.24, 0.6])
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_eyes_are_on_the_front_of_the_head_and_turn_with_it(convention, head):
    rig = rigged(biped(head), CONVENTIONS[convention])
    bone = rig.pose.bones[2]
    key(bone, "rotation_euler", [(0, 0, 0), (0, np.pi / 2, 0)])  # about its own length, which is upright
    face = face_of(rig)
    forward = 0.37 * head
    assert face.head == bone.name
    assert face.is_guess == (convention in ("quick", "none"))  # no names tell their left from their right
    assert face.eyes == pytest.approx(np.array([[0, -forward, 1.8 - head / 2], [forward, 0, 1.8 - head / 2]]), abs=0.02)
    assert face.gaze == pytest.approx(np.array([[0, -1, 0], [1, 0, 0]]), abs=1e-3)
    assert (face.size, face.stature) == pytest.approx((head, 1.8), abs=0.03)


@pytest.mark.parametrize("eyes", [("eye.L", "eye.R"), ("左目", "右目"), ("J_Adj_L_FaceEye", "J_Adj_R_FaceEye")])
def test_eye_bones_place_the_eyes_and_turn_the_gaze_and_their_controls_do_not(eyes):
    bones = biped()[:5] + [Bone(2, (x, y, 1.72)) for y in (-0.9, -0.06) for x in (0.03, -0.03)]
    rig = rigged(bones, [*CONVENTIONS["Mixamo"], "eye_ctrl.L", "eye_ctrl.R", *eyes])
    for name in eyes:
        rig.pose.bones[name].rotation_euler.y = np.radians(30)
    face = face_of(rig)
    assert face.eyes[0] == pytest.approx([0, -0.06, 1.72], abs=1e-3)
    assert face.gaze[0] == pytest.approx([0.5, -np.sqrt(0.75), 0], abs=1e-3)
    assert face.axes[0, 0] == pytest.approx([0, -1, 0], abs=1e-3)


@pytest.mark.parametrize("turn", [0, 90, 180])
@pytest.mark.parametrize("animal", [cat, bird])
def test_an_animal_with_no_names_has_its_head_and_front_found_whichever_way_it_was_modelled(animal, turn):
    cos, sin = np.cos(np.radians(turn)).round(), np.sin(np.radians(turn)).round()

    def turned(points):
        return np.array(points) @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]

    rig = rigged([Bone(one.parent, turned(one.joint), np.sort(turned(one.skin), axis=0).tolist()) for one in animal()])
    face = face_of(rig)
    assert face.head == "Bone.002"
    assert face.gaze[0] == pytest.approx(turned([0, -1, 0]), abs=1e-3)
    assert np.cos(np.radians(world_heading(captured(rig)) - 270 - turn)) == pytest.approx(1)


def test_long_hair_on_the_head_and_a_spear_that_has_a_head_leave_the_face_where_it_is():
    spear = Bone(5, (0.8, 0, 1.5), ((0.78, -0.02, 1.5), (0.82, 0.02, 1.7)))
    rig = rigged([*biped(), spear], [*CONVENTIONS["Rigify"], "arm.L", "arm.R", "Spear_Head"])
    hair = cuboid("Hair", (-0.2, 0.1, 0.6), (0.2, 0.14, 1.8))
    hair.vertex_groups.new(name="DEF-spine.006").add(range(8), 1, "REPLACE")
    hair.parent = hair.modifiers.new("Armature", "ARMATURE").object = rig
    face = face_of(rig, head="DEF-spine.006")
    assert face.eyes[0] == pytest.approx([0, -0.09, 1.68], abs=0.03)
    hair.hide_render = True
    assert face_of(rig).head == "DEF-spine.006"


def test_a_head_light_is_no_head():
    cuboid("Head Light", (0.4, -2.1, 0.5), (0.8, -2, 0.8)).parent = body = cuboid("Car", (-1, -2, 0), (1, 2, 1.4))
    assert face_of(body).head == ""


def test_the_head_setting_overrides_the_guess_and_is_saved(scene):
    rigged(biped(), CONVENTIONS["quick"])
    report = api.bake(api.Shot(target="Actor", profile="close_up", head="Chest"))
    assert (report.head, scene.camera.camerai.head, scene.camera.camerai.found_head) == ("Chest",) * 3
    with pytest.raises(api.CameraiError, match=r"the head 'Hed' is no bone of 'Actor'.*'Head'"):
        api.bake(api.Shot(target="Actor", head="Hed"))


def test_a_rig_with_no_head_gets_a_note_that_names_the_setting_but_only_in_a_shot_of_its_face():
    rigged(car())
    assert any("Head setting" in note for note in api.bake(api.Shot(target="Actor", profile="medium")).notes)
    chase = api.bake(api.Shot(target="Actor"))
    assert (chase.notes, chase.face_in_view, chase.head) == ((), None, None)


@pytest.mark.parametrize(("name", "setting"), [("Head", None), ("Cube", "Cube"), ("Cube", None)])
def test_a_figure_with_no_rig_has_its_large_head_found(name, setting):
    body = cuboid("Body", (-0.25, -0.15, 0), (0.25, 0.15, 1.1))
    cuboid("Neck", (-0.05, -0.05, 1.1), (0.05, 0.05, 1.2)).parent = body
    cuboid(name, (-0.25, -0.25, 1.2), (0.25, 0.25, 1.8)).parent = body
    face = face_of(body, head=setting)
    assert (face.eyes[0, 2], face.size) == pytest.approx((1.5, 0.6), abs=0.06)
    assert face.is_guess
    assert face_of(body, head=setting, forward="-y").is_guess == (not face.head)


@pytest.mark.parametrize("scales", [[0] * 30 + [0.5] + [1] * 17, [1] * 17 + [0.5] + [0] * 30])
@pytest.mark.parametrize("scaled", ["rig", "parent", "bone"])
def test_one_who_grows_from_nothing_or_shrinks_to_it_is_framed_at_full_size(scaled, scales):
    rig = rigged(biped(), CONVENTIONS["Mixamo"])
    rig.parent = walk_south(link("Path", None))
    key({"rig": rig, "parent": rig.parent, "bone": rig.pose.bones[0]}[scaled], "scale", np.outer(scales, [1, 1, 1]))
    face = face_of(rig)
    assert face.eyes[:, 2] == pytest.approx(1.68, abs=0.02)
    assert face.size == pytest.approx(0.24, abs=0.02)
    report = api.bake(api.Shot(target="Actor", profile="close_up"))
    assert [problem.kind for problem in report.problems] == ["not_rendered"]
    assert report.not_in_view == pytest.approx(100 * 30 / 48)


def test_a_bare_skeleton_has_a_face_above_its_heads_joint():
    rig = rigged(biped(), CONVENTIONS["Mixamo"])
    bpy.data.batch_remove(rig.children)
    assert 1.56 < face_of(rig).eyes[0, 2] < 1.7


LYING = {"back": (-np.pi / 2, 0, 0), "side": (0, np.pi / 2, 0), "front": (np.pi / 2, 0, 0)}


def jointed():
    body = cuboid("Actor", (-0.2, -0.1, 0), (0.2, 0.1, 1.56))
    cuboid("Actor Head", (-0.09, -0.09, 1.56), (0.09, 0.09, 1.8)).parent = body
    return body


@pytest.mark.parametrize("pose", LYING)
@pytest.mark.parametrize("convention", ["Mixamo", "none", "jointed"])
def test_one_who_is_laid_down_has_the_face_that_she_had_standing(convention, pose):
    actor = jointed() if convention == "jointed" else rigged(biped(), CONVENTIONS[convention])
    actor.rotation_euler = LYING[pose]
    turn = np.array(actor.rotation_euler.to_matrix())
    face = face_of(actor)
    assert face.eyes[0] == pytest.approx(turn @ [0, -0.09, 1.68], abs=0.02)
    assert face.axes[0, 0] == pytest.approx(turn @ [0, -1, 0], abs=1e-3)
    assert (face.size, face.stature) == pytest.approx((0.24, 1.8), abs=0.03)


@pytest.mark.parametrize("pose", ["back", "side"])
def test_one_whose_hips_lay_her_down_is_filmed_from_in_front_of_her_face(scene, pose):
    rig = rigged(biped(), CONVENTIONS["Mixamo"])
    hips = rig.pose.bones[0]
    hips.matrix = Matrix.Translation((0, 0, 0.3)) @ Euler(LYING[pose]).to_matrix().to_4x4() @ hips.bone.matrix_local
    assert api.bake(api.Shot(target="Actor", profile="medium_close_up")).verdict == "clean"
    turn = Euler(LYING[pose]).to_matrix()
    to_camera = scene.camera.matrix_world.translation - turn @ Vector((0, -0.09, 1.68)) - Vector((0, 0, 0.3))
    assert to_camera.angle(turn @ Vector((0, -1, 0))) < np.radians(50)


@pytest.mark.parametrize("fixing", ["parent", "socket", "constraint"])
def test_a_close_up_holds_a_tall_hat_which_leaves_the_eyes_where_they_are(scene, fixing):
    rig = rigged(biped(), CONVENTIONS["Mixamo"])
    hat = cuboid("Hat", (-0.12, -0.12, 1.8), (0.12, 0.12, 2.1))
    if fixing == "constraint":
        tie = hat.constraints.new("CHILD_OF")
        tie.target = rig
        tie.subtarget = "mixamorig:Head"
    else:
        fixed = link("Socket", None) if fixing == "socket" else hat
        hat.parent = fixed if fixing == "socket" else None
        fixed.parent = rig
        fixed.parent_type = "BONE"
        fixed.parent_bone = "mixamorig:Head"
        bpy.context.view_layer.update()
        fixed.matrix_parent_inverse = fixed.matrix_world.inverted()
    assert face_of(rig).eyes[0, 2] == pytest.approx(1.68, abs=0.02)
    api.bake(api.Shot(target="Actor", profile="close_up"))
    chin, top = (world_to_camera_view(scene, scene.camera, Vector((0, -0.1, z))).y for z in (1.56, 2.1))
    assert 0 < chin < 0.3 and 0.8 < top < 1


@pytest.mark.parametrize("kind", ["with a driver", "rigged"])
def test_a_car_has_no_face_and_its_close_up_says_so(kind):
    if kind == "rigged":
        lights = Bone(0, (0, -2, 0.7), ((-0.6, -2.1, 0.6), (0.6, -2, 0.8)))
        rigged(
            [*car(), lights], ["Body", *(f"Wheel.{end}.{side}" for side in "LR" for end in "BF"), "HeadLights"], "Car"
        )
    else:
        rigged(biped(), CONVENTIONS["Mixamo"]).parent = cuboid("Car", (-1, -2.4, 0), (1, 2.4, 2))
    report = api.bake(api.Shot(target="Car", profile="close_up"))
    assert (report.head, report.face_in_view, report.problems) == (None, None, ())
    assert any(note.startswith("Car has no face") for note in report.notes)


@pytest.mark.parametrize("holder", ["rig", "box"])
def test_a_prop_does_not_ride_on_the_one_who_holds_it(scene, holder):
    scene.frame_end = 12
    actor = walk_south(rigged(biped(), CONVENTIONS["Mixamo"]) if holder == "rig" else jointed())
    cuboid("Can", (-0.04, -0.25, 1), (0.04, -0.17, 1.12)).parent = actor
    assert api.bake(api.Shot(target="Can", part_only=True)).carrier is None
