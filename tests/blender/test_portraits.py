"""The film presets on people, measured with Blender's own projection."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.demo.figure import build_figure, walk
from mathutils import Vector
from scenes import cuboid, key, poses_of

EYES = Vector((0, -0.093, 1.676))  # of the demo's figure, at rest


@pytest.fixture
def pair(scene):
    """Ana faces east to Ben, who faces her from 1.3 m away."""
    cuboid("Floor", (-40, -40, -1), (40, 40, 0))
    scene.frame_end = 24
    actors = [build_figure("Ana"), build_figure("Ben")]
    for actor, side in zip(actors, (-1, 1), strict=True):
        actor.location.x = 0.65 * side
        actor.rotation_euler.z = -side * np.pi / 2
    return actors


def eyes_of(actor, frame=1):
    bpy.context.scene.frame_set(frame)
    head = actor.pose.bones["head"]
    return actor.matrix_world @ head.matrix @ head.bone.matrix_local.inverted() @ EYES


def on_screen(actor, frame=1):
    """The eyes' place in the picture, and the picture's height there in metres."""
    scene = bpy.context.scene
    x, y, depth = world_to_camera_view(scene, scene.camera, eyes_of(actor, frame))
    corners = np.array(scene.camera.data.view_frame(scene=scene))
    return x, y, depth * np.ptp(corners[:, 1]) / abs(corners[0, 2])


def bake(profile, target="Ana", partner=None, **settings):
    roles = {"partner": partner} if partner else {}
    return api.bake(api.Shot(target=target, profile=profile, roles=roles, camera=f"{profile} {target}", **settings))


@pytest.mark.parametrize("scale", [1, 0.6])
@pytest.mark.parametrize(("profile", "span"), [("close_up", 0.5), ("medium_close_up", 0.8), ("medium", 1.1)])
def test_a_portrait_has_its_size_the_eyes_on_the_upper_third_and_room_to_look_into(scene, pair, profile, span, scale):
    ana, _ = pair
    ana.scale = (scale,) * 3
    report = bake(profile, partner="Ben")
    x, y, height = on_screen(ana)
    assert (report.verdict, report.face_in_view) == ("clean", 100)
    assert height == pytest.approx(span * scale, rel=0.2)
    assert 0.6 < y < 0.76
    assert scene.camera.location.y < 0 and 0.3 < x < 0.47  # from the south, she looks to the right
    assert scene.camera.location.z == pytest.approx(eyes_of(ana).z, abs=0.12)


def test_two_of_the_demos_figures_are_the_same_mesh(pair):
    ana, ben = ([[face.vertices[:] for face in part.data.polygons] for part in actor.children] for actor in pair)
    assert ana == ben


def test_an_upright_frame_holds_the_whole_head(scene, pair):
    scene.render.resolution_x, scene.render.resolution_y = 1080, 1920
    report = bake("close_up")
    assert (report.verdict, report.constraints[1].part, report.constraints[1].error) == ("clean", "head", 0)


def test_the_camera_comes_down_for_one_who_sits_and_is_not_put_off_by_a_table(scene, pair):
    ana, _ = pair
    ana.location.z = -0.45
    for side in "LR":
        for bone, angle in (("thigh", -np.pi / 2), ("shin", np.pi / 2)):
            ana.pose.bones[f"{bone}.{side}"].rotation_mode = "XYZ"
            ana.pose.bones[f"{bone}.{side}"].rotation_euler.x = angle
    cuboid("Table", (-0.35, -0.8, 0), (0.35, 0.8, 0.75))
    assert bake("medium").verdict == "clean"
    assert scene.camera.location.z == pytest.approx(eyes_of(ana).z, abs=0.1)
    assert on_screen(ana)[2] == pytest.approx(1.1, rel=0.2)


@pytest.mark.parametrize("profile", ["clean_single", "dirty_single"])
def test_two_singles_match_and_keep_to_one_side_of_the_line_whoever_is_the_target(scene, pair, profile):
    shots = []
    for actor, other in (pair, pair[::-1]):
        assert bake(profile, actor.name, other.name).verdict == "clean"
        partner_x = on_screen(other)[0]
        assert (0 < partner_x < 1) == (profile == "dirty_single")
        shots.append([*scene.camera.location, on_screen(actor)[0] - 0.5, on_screen(actor)[2]])
    assert shots[1] == pytest.approx(np.multiply(shots[0], [-1, 1, 1, -1, 1]), abs=0.15)


def test_the_line_is_kept_on_the_side_that_has_room(scene, pair):
    cuboid("Wall", (-9, -1, 0), (9, -0.6, 3))
    bake("dirty_single", partner="Ben")
    assert scene.camera.location.y > 0


@pytest.mark.parametrize("profile", ["reverse", "medium_two_shot"])
def test_two_who_walk_side_by_side_are_filmed_from_the_front(scene, profile):
    for name, y in (("Ana", 0.4), ("Ben", -0.4)):
        scene.frame_end = walk(build_figure(name), np.array([[0, y, 0], [6, y, 0]]), 24)
    report = bake(profile, partner="Ben")
    assert (report.verdict, report.face_in_view) == ("clean", 100)
    assert scene.camera.location.x > bpy.data.objects["Ana"].location.x


def test_a_two_shot_holds_both_faces_of_two_who_differ_in_height(pair):
    pair[1].scale = (0.65,) * 3
    assert bake("medium_two_shot", partner="Ben").verdict == "clean"
    assert all(0.1 < place < 0.9 for actor in pair for place in on_screen(actor)[:2])


def test_an_action_preset_takes_in_a_second_subject_only_where_the_shot_binds_one(pair):
    _, ben = pair
    ben.name = "Partner"
    ben.location = (0, 7, 0)
    assert bake("leading").notes == ()
    assert on_screen(ben)[0] > 1
    bake("leading", partner="Partner")
    assert 0 < on_screen(ben)[0] < 1


@pytest.mark.parametrize("bounds", [{"lowest": 2}, {"highest": 1.2}, {"lowest": 1.9, "highest": 1.9}])
def test_a_camera_that_stands_still_is_exactly_within_its_heights(scene, pair, bounds):
    bake("medium", **bounds)
    assert bounds.get("lowest", 0) - 1e-5 < scene.camera.location.z < bounds.get("highest", 9) + 1e-5


def test_a_dirty_single_of_one_who_is_shorter_is_past_the_others_shoulder(scene, pair):
    ana, ben = pair
    ana.scale = (0.8,) * 3
    assert bake("dirty_single", partner="Ben").verdict == "clean"
    assert 0.5 < on_screen(ben)[0] < 1
    assert scene.camera.location.z == pytest.approx(eyes_of(ben).z, abs=0.15)


def test_a_dirty_single_that_cannot_reach_the_others_shoulder_says_so(pair):
    pair[0].scale = (0.55,) * 3
    report = bake("dirty_single", partner="Ben")
    assert [(problem.kind, problem.subject) for problem in report.problems] == [("left_out", "Ben (head)")]


def test_side_tracking_in_a_narrow_street_crops_the_legs_and_stays_in_profile(scene):
    for y in (-2.1, 2):
        cuboid("House", (-9, y, 0), (19, y + 0.1, 8))
    scene.frame_end = walk(build_figure("Ana"), np.array([[0, 0, 0], [10, 0, 0]]), 24)
    report = bake("side_tracking")
    assert report.off_brief == 0 and report.partly_in_view > 50
    frames = range(1, scene.frame_end)
    offsets = poses_of(scene.camera, frames)[:, :2, 3] - poses_of(bpy.data.objects["Ana"], frames)[:, :2, 3]
    assert np.median(abs(offsets[:, 0] / offsets[:, 1])) < 0.4


def test_a_group_shot_goes_back_and_up_until_it_has_the_whole_crowd(scene):
    scene.frame_end = 24
    scene.collection.children.link(crowd := bpy.data.collections.new("group"))
    for x, y in np.ndindex(4, 4):
        crowd.objects.link(cuboid(f"Extra {x}{y}", (2 * x, 2 * y, 0), (2 * x + 0.5, 2 * y + 0.5, 1.8)))
    report = bake("group", target="Extra 11")
    assert (report.verdict, report.fully_in_view) == ("clean", 100)
    assert scene.camera.location.z > 5


def test_a_portrait_of_a_thing_has_it_in_the_middle(scene):
    cuboid("Crate", (-0.5,) * 3, (0.5,) * 3)
    scene.frame_end = 2
    bake("medium", target="Crate")
    scene.frame_set(1)
    assert world_to_camera_view(scene, scene.camera, Vector()).y == pytest.approx(0.5, abs=0.05)


def test_nods_and_sways_move_nothing(scene, pair):
    ana, _ = pair
    scene.frame_end = 240
    seconds = np.arange(240) / 24
    key(ana, "location", np.outer(0.08 * np.sin(2 * seconds), [0, 1, 0]) + ana.location)
    ana.pose.bones["head"].rotation_mode = "XYZ"
    key(ana.pose.bones["head"], "rotation_euler", np.outer(np.sin(5 * seconds), [0.2, 0.3, 0]))
    bake("medium_close_up")
    assert np.ptp(poses_of(scene.camera, range(1, 241)), axis=0).max() < 1e-6


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("step", "is_carried"), [(0.6, False), (5, True)])
def test_the_camera_rests_reframes_once_for_a_real_move_and_rests_again(scene, step, is_carried, seed):
    ana = build_figure("Ana")
    scene.frame_end = 480
    key(ana, "location", np.outer(np.interp(range(480), [200, 200 + 20 * step], [0, step]), [1, 0, 0]))
    assert bake("medium_close_up", seed=seed).verdict == "clean"
    poses = poses_of(scene.camera, range(1, 481))
    is_moving = abs(np.diff(poses, axis=0)).max(axis=(1, 2)) > 1e-6
    assert np.count_nonzero(np.diff(is_moving)) == 2
    assert not is_moving[:110].any() and not is_moving[-90:].any()
    assert (np.ptp(poses[:, :3, 3], axis=0).max() > 0) == is_carried


def test_size_and_position_can_be_keyed(scene):
    ana = build_figure("Ana")
    scene.frame_end = 192
    bake("medium")
    _, y, span = on_screen(ana)
    key(scene.camera.camerai, "screen_size", np.linspace(1, 2, 192))
    key(scene.camera.camerai, "screen_y", np.linspace(0, -0.15, 192))
    assert bake("medium").verdict == "clean"
    assert on_screen(ana, 1)[1:] == pytest.approx((y, span), abs=0.08)
    assert on_screen(ana, 192)[1:] == pytest.approx((y - 0.15, span / 2), abs=0.06)
    assert api.audit(api.Shot(target="Ana", profile="medium")).verdict == "clean"
