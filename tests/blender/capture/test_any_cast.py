"""Actors whose motion is in their vertices, heads on rigs of their own, and who is cast."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.data.character import Ties
from camerai.camerai_addon.blender.directing.cast import actor_named, cast_advice, cast_of
from camerai.camerai_addon.blender.directing.speech.speakers import cast_names
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.shot.treatment import Treatment
from layouts import words
from rigs import Bone, biped, bird, car, cat, rigged
from scenes import captured, key

NAMES = ("Hips", "Spine", "Head", "Thigh.L", "Thigh.R")
STEPS = np.linspace(0, 1, 9)


@pytest.fixture(autouse=True)
def short(scene):
    scene.frame_end = len(STEPS)


def actor(name, x=0, bones=None, names=NAMES):
    rig = rigged(bones or biped()[:5], names, name)
    rig.location.x = x
    key(rig.pose.bones[0], "location", [(0, 0, 0), (0, 0.01, 0)])
    return rig


def cast(*names, **settings):
    return [one.name for one in cast_of(bpy.context.scene, Treatment(cast=names, **settings))]


def select(*objects):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)


def through_a_cache(tmp_path, kind="abc", **options):
    """Leaves a new scene, in which a file moves what was in the old one."""
    path = str(tmp_path / f"cache.{kind}")
    if not getattr(bpy.app.build_options, "alembic" if kind == "abc" else "usd"):
        pytest.skip("this build cannot read that format")
    if kind == "abc":
        bpy.ops.wm.alembic_export(filepath=path, as_background_job=False, **options)
    else:
        bpy.ops.wm.usd_export(filepath=path, export_animation=True, export_armatures=False)
    bpy.ops.wm.read_homefile(use_empty=True)
    if kind == "abc":
        bpy.ops.wm.alembic_import(filepath=path, as_background_job=False)
    else:
        bpy.ops.wm.usd_import(filepath=path)
    select()


def into_shape_keys(rig):
    """Replaces a rig and its skins by one mesh, with a shape key for each frame."""
    shapes = []
    for frame in range(1, len(STEPS) + 1):
        bpy.context.scene.frame_set(frame)
        skins = [skin.evaluated_get(bpy.context.evaluated_depsgraph_get()) for skin in rig.children]
        shapes.append([skin.matrix_world @ vertex.co for skin in skins for vertex in skin.data.vertices])
    faces = [np.add(face.vertices, 8 * place) for place, skin in enumerate(skins) for face in skin.data.polygons]
    name = rig.name
    bpy.data.batch_remove([rig, *rig.children])
    merged = link(name, bpy.data.meshes.new(name))
    merged.data.from_pydata(shapes[0], [], np.array(faces).tolist())
    merged.shape_key_add()
    for shape, values in zip(shapes, np.eye(len(shapes)), strict=True):
        block = merged.shape_key_add()
        block.data.foreach_set("co", np.ravel(shape))
        key(block, "value", values)


def face_of(picked):
    excerpt = captured(picked, profile="close_up")
    return excerpt.target.face.moved(excerpt.to_world), excerpt


@pytest.mark.parametrize("kind", ["abc", "usdc", "loose", "shape keys"])
def test_the_face_follows_vertices_that_walk_and_crouch_and_turn_the_head(kind, tmp_path):
    rig = actor("Ana")
    hips, _, head, *_ = rig.pose.bones
    hips.rotation_euler.y = np.pi / 2  # so that she faces +X, and her object does not
    key(hips, "location", [(3 * step, -0.3 * step, 0) for step in STEPS])
    turns = 0.8 * np.sin(2 * np.pi * STEPS)
    key(head, "rotation_euler", [(0, turn, 0) for turn in turns])
    if kind == "shape keys":
        into_shape_keys(rig)
    elif kind == "loose":
        through_a_cache(tmp_path, flatten=True)
    else:
        through_a_cache(tmp_path, kind)
    meshes = [obj for obj in bpy.data.objects if obj.type == "MESH"]
    face, excerpt = face_of(meshes[-1])
    looks = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    centres = np.column_stack([3 * STEPS, 0 * STEPS, 1.68 - 0.3 * STEPS])
    assert face.gaze == pytest.approx(looks, abs=0.1)
    assert face.eyes == pytest.approx(centres + 0.09 * looks, abs=0.03)
    assert excerpt.to_world[:2, 0] == pytest.approx([1, 0], abs=0.1)


def test_one_who_lies_in_a_cache_looks_up_from_the_end_that_has_the_head(tmp_path):
    actor("Ana", names=()).rotation_euler.x = -np.pi / 2
    through_a_cache(tmp_path)
    face, _ = face_of(bpy.data.objects["Ana"])
    assert face.gaze[0] == pytest.approx([0, 0, 1], abs=0.1)
    assert face.is_guess  # boxes are the same from behind
    assert face.eyes[0] == pytest.approx([0, 1.68, 0.09], abs=0.04)


@pytest.mark.parametrize("tilts", [(0, 0, 0.5, 1, 1, 1, 1, 1, 1), (1, 1, 1, 1, 1, 1, 0.5, 0, 0)])
def test_the_face_stays_on_vertices_that_fall_or_get_up(tilts):
    rig = actor("Ana", names=())
    angles = np.pi / 2 * np.array(tilts)
    key(rig, "rotation_euler", [(-angle, 0, 0) for angle in angles])
    into_shape_keys(rig)
    face, _ = face_of(bpy.data.objects["Ana"])
    looks = np.column_stack([0 * angles, -np.cos(angles), np.sin(angles)])
    ups = np.column_stack([0 * angles, np.sin(angles), np.cos(angles)])
    assert face.gaze == pytest.approx(looks, abs=0.1)
    assert face.eyes == pytest.approx(1.68 * ups + 0.09 * looks, abs=0.04)


def test_one_who_lies_with_her_arms_out_is_no_pool():
    arms = Bone(1, (0, 0, 1.4), ((-0.85, -0.04, 1.36), (0.85, 0.04, 1.44)))
    rig = actor("Ana", bones=[*biped()[:5], arms], names=())
    rig.rotation_euler.x = -np.pi / 2
    into_shape_keys(rig)
    face, _ = face_of(bpy.data.objects["Ana"])
    assert face.eyes[0] == pytest.approx([0, 1.68, 0.09], abs=0.04)


def test_a_car_in_a_cache_faces_the_way_that_it_goes_and_has_no_head(tmp_path):
    rig = rigged(car(), name="Car")
    rig.pose.bones[0].rotation_euler.y = np.pi / 2
    key(rig.pose.bones[0], "location", [(9 * step, 0, 0) for step in STEPS])
    through_a_cache(tmp_path)
    face, excerpt = face_of(bpy.data.objects["Car"])
    assert not face.head
    assert excerpt.to_world[1, 0] == pytest.approx(0, abs=0.01) and excerpt.to_world[0, 0] > 0


def sheet(name, place, upright):
    bpy.ops.mesh.primitive_grid_add(size=3, location=place, rotation=(np.pi / 2 * upright, 0, 0))
    obj = bpy.context.object
    obj.name = name
    obj.modifiers.new("Wave", "WAVE").height = 0.05
    return obj


@pytest.mark.parametrize("flatten", [False, True])
def test_actors_in_a_cache_are_cast_apart_and_cloth_and_water_are_not(flatten, tmp_path):
    for name, x in (("Ana", 0), ("Ben", 0.42)):
        actor(name, x).parent = bpy.data.objects.get("Shot") or link("Shot", None)
    sheet("Curtain", (0, 0.15, 1.5), upright=True)
    sheet("Flag", (5, 0, 3), upright=True).modifiers.new("Solidify", "SOLIDIFY")
    sheet("Pond", (0, 0, 0), upright=False).modifiers.new("Solidify", "SOLIDIFY").thickness = 0.4
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5, location=(-3, 0, 0.5))
    bpy.context.object.modifiers.new("Wave", "WAVE").height = 0.05
    through_a_cache(tmp_path, flatten=flatten)
    if flatten:
        select(*bpy.context.scene.objects)  # as an import leaves them
    found = cast_of(bpy.context.scene, Treatment())
    assert [{part.name[:3] for part in one.parts} for one in found] == [{"Ana"}, {"Ben"}]
    assert [sum(part.type == "MESH" for part in one.parts) for one in found] == [4, 4]


def with_a_head_rig(tie):
    """A body with no skin on its head, and a rig that has that skin and two eye bones."""
    bones = biped()[:5]
    body = rigged([*bones[:2], bones[2]._replace(skin=None), *bones[3:]], NAMES, "Ana")
    eyes = [Bone(0, (x, -0.06, 1.72)) for x in (0.03, -0.03)]
    head = rigged([bones[2]._replace(parent=None), *eyes], ("Head", "Eye.L", "Eye.R"), "Face")
    if tie == "constraints":
        copy = head.pose.bones[0].constraints.new("COPY_TRANSFORMS")
        copy.target, copy.subtarget = body, "Head"
    elif tie == "empty":
        head.parent = body.parent = link("Both", None)
    else:
        head.parent = body
        if tie == "bone":
            head.parent_type, head.parent_bone = "BONE", "Head"
            bpy.context.view_layer.update()
            head.matrix_parent_inverse = head.matrix_world.inverted()
    return body, head


@pytest.mark.parametrize("tie", ["constraints", "rig", "bone", "empty"])
def test_a_head_on_its_own_rig_is_one_actor_with_its_body_and_has_the_face(tie):
    body, head = with_a_head_rig(tie)
    is_led = tie in ("constraints", "bone")
    key((body if is_led else head).pose.bones["Head"], "rotation_euler", [(0, 0, 0), (0, np.pi / 2, 0)])
    key(body.pose.bones["Hips"], "location", [(4 * is_led, 0, 0)] * 2)
    select()
    assert cast() == cast("Face") == cast("Face Head", "Ana") == ["Ana"]
    face, _ = face_of(head)
    assert face.eyes[:2] - [4 * is_led, 0, 0] == pytest.approx(np.array([[0, -0.06, 1.72], [0.06, 0, 1.72]]), abs=1e-3)
    assert (face.size, face.stature) == pytest.approx((0.24, 1.8), abs=0.03)


def test_a_bird_on_a_hand_and_a_partner_in_a_hug_stay_actors_of_their_own(scene):
    ana = actor("Ana")
    ben = actor("Ben", 0.1)
    pet = actor("Bird", 0.2, bird(), ())
    pet.location.z = 0.9
    pet.parent = ben.parent = ana
    bpy.context.view_layer.update()
    assert [Ties(scene).root_of(rig) for rig in (ana, ben, pet)] == [ana, ben, pet]


def lamp():
    column = [Bone(None, (0, 0, 0), ((-0.1, -0.1, 0), (0.1, 0.1, 0.05)))]
    column += [Bone(up, (0, 0, z), ((-0.03, -0.03, z), (0.03, 0.03, z + 0.2))) for up, z in enumerate((0.05, 0.25))]
    return actor("Lamp", 3, column, ("Base", "Arm", "Head"))


def test_a_rigged_lamp_or_flag_is_no_actor_beside_an_animal_unless_it_speaks(scene, tmp_path):
    lamp()
    select()
    assert cast() == ["Lamp"]
    strips = [Bone(0, (0, 0, z), ((0, 0, z), (1, 0.001, z + 0.3))) for z in (1, 1.3, 1.6)]
    actor("Flag", 5, [Bone(None, (0, 0, 0)), *strips], ())
    actor("Cat", 0, cat(), ())
    select(*scene.objects)
    assert cast() == ["Cat"]
    select()
    assert cast() == ["Cat"]
    assert "leaves out Flag, Lamp" in next(cast_advice(scene, Treatment(), cast_of(scene, Treatment())))
    (speech := tmp_path / "talk.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nLAMP: Hello.\n")
    assert cast(speech=speech) == ["Cat", "Lamp"]


@pytest.mark.parametrize("source", ["subtitles", "markers"])
def test_whoever_the_speech_names_is_cast_whatever_is_selected_and_the_panel_says_so(scene, tmp_path, source):
    ana, ben, _ = (actor(name, x) for x, name in enumerate(("Ana", "Ben", "Cy")))
    select(ben, lamp())
    assert "Cast: Ben" in words("camera")
    speech = None
    if source == "markers":
        scene.timeline_markers.new("Ana: Hello", frame=2)
    else:
        (speech := tmp_path / "talk.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nAna: Hello.\n")
        scene.camerai.film.speech = str(speech)
    assert cast(speech=speech) == ["Ana"]
    assert "Cast: Ana" in words("camera")
    assert cast("Ben", speech=speech) == ["Ben"]
    select(ana, ben)
    assert cast(speech=speech) == ["Ana", "Ben"]


def test_an_actor_answers_to_a_parent_that_is_its_alone(scene):
    both = link("Duel", None)
    for x, name in enumerate(("Knight", "Barbarian")):
        rig = actor("Rig", x)
        rig.parent = link(name, None)
        rig.parent.parent = both
    found = cast_of(scene, Treatment(cast=["Rig", "Rig.001"]))
    names = cast_names(found, {})
    assert [names.called(name) for name in ("KNIGHT", "Barbarian", "Duel")] == [[0], [1], []]
    assert actor_named(scene, found, "Barbarian") == 1


def test_a_selected_object_that_a_script_has_just_removed_is_passed_over():
    gone = actor("Ben", 1)
    select(actor("Ana"), gone)
    bpy.data.batch_remove([gone, *gone.children])
    assert cast() == ["Ana"]


def test_the_cast_of_an_audit_is_the_same_whatever_is_selected(scene):
    actor("Ana")
    select(actor("Ben", 1))
    scene.camera = link("Mine", bpy.data.cameras.new("Mine"))
    scene.camera.location = (0, -2, 1.5)
    scene.camera.rotation_euler.x = np.pi / 2
    scene.camera.data.lens = 80
    assert [shot.subject for shot in api.audit_cut().edit] == ["Ana"]
