"""The director keeps to the set in which a scene is played. What a picture shows is found with Blender's own rays."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.saved.shot import load_shot
from camerai.camerai_addon.demo.figure import build_figure, walk
from films import FPS, eyes_of, is_in_picture, place_at, talk
from mathutils import Vector
from scenes import cuboid, poses_of


def walls(half_width, half_depth, sides="NSEW"):
    plans = {
        "N": (-half_width, half_depth, half_width, half_depth + 0.1),
        "S": (-half_width, -half_depth - 0.1, half_width, -half_depth),
        "E": (half_width, -half_depth, half_width + 0.1, half_depth),
        "W": (-half_width - 0.1, -half_depth, -half_width, half_depth),
    }
    for left, front, right, back in (plans[side] for side in sides):
        cuboid("Wall", (left, front, 0), (right, back, 2.7))


def talk_in_the_open():
    rigs = talk(seconds=12)
    bpy.data.objects.remove(bpy.data.objects["Room"])
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    return rigs


def middles(report):
    return [(shot.first + shot.last) // 2 for shot in report.edit]


def share_of(name, frame):
    """How much of the picture is filled by an object."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    pose = scene.camera.matrix_world
    corner = scene.camera.data.view_frame(scene=scene)[0]
    graph = bpy.context.evaluated_depsgraph_get()
    steps = np.linspace(-0.95, 0.95, 12)
    sights = [pose.to_3x3() @ Vector((x * corner.x, y * corner.y, corner.z)) for x in steps for y in steps]
    hits = [scene.ray_cast(graph, pose.translation, sight)[4] for sight in sights]
    return np.mean([hit is not None and hit.name == name for hit in hits])


def visit(scene):
    """Ana walks from outside to the middle of a room, round it and out again. Its door is in the west wall."""
    cuboid("Floor", (-9, -9, -1), (9, 9, 0))
    walls(3, 2.5, "NSE")
    cuboid("Wall", (-3.1, -2.5, 0), (-3, -0.5, 2.7))
    cuboid("Wall", (-3.1, 0.5, 0), (-3, 2.5, 2.7))
    way = [(-4.5, -2.5), (-4.5, 0), (0, 0), (1.5, 1), (1.5, -1), (-1, 0), (-4.5, 0), (-4.5, 2.5)]
    scene.frame_end = walk(build_figure("Ana"), np.pad(way, [(0, 0), (0, 1)]) * 1.0, FPS)


def test_cameras_wait_inside_a_room_for_an_entrance_and_let_the_actor_leave(scene):
    visit(scene)
    report = api.direct(cast=["Ana"])
    assert all((abs(place_at(frame)[:2]) < (3, 2.5)).all() for frame in range(1, scene.frame_end, 6))
    assert all(is_in_picture(frame, "Ana") for frame in (report.edit[0].last, report.edit[-1].first))
    assert report.not_in_view > 5
    assert not [problem for problem in report.problems if problem.kind in ("hidden", "out_of_frame")]
    assert report.verdict != "bad"
    assert api.audit_cut().verdict == report.verdict

    waiting = scene.objects[report.edit[0].camera]
    before = poses_of(waiting, range(1, FPS))
    assert np.allclose(before, before[0], atol=0.01)
    api.bake(load_shot(scene, waiting))
    assert np.allclose(poses_of(waiting, range(1, FPS)), before, atol=0.01)


def test_cameras_go_outside_where_that_is_built_too(scene):
    visit(scene)
    cuboid("Neighbour", (-9, -6, 0), (-8, 6, 5))
    api.direct(cast=["Ana"])
    assert place_at(1)[0] < -3.1


@pytest.mark.parametrize(("sides", "front"), [("NEW", -1), ("SEW", 1)])
def test_a_set_with_three_walls_is_filmed_from_its_open_side(sides, front):
    talk_in_the_open()
    walls(4, 2.5, sides)
    assert all(place_at(frame)[1] * front > 0 for frame in middles(api.direct()))


@pytest.mark.parametrize("front", [-1, 1])
def test_a_stage_in_a_closed_hall_is_filmed_from_the_stalls(scene, front):
    talk(seconds=12)
    bpy.data.objects.remove(scene.objects["Room"])
    cuboid("Stalls", (-7, -7, -1.2), (7, 7, -1))
    cuboid("Stage", (-7, -4.5 - 2.5 * front, -1), (7, 4.5 - 2.5 * front, 0))
    walls(7, 7)
    assert all(place_at(frame)[1] * front > 0 for frame in middles(api.direct()))


def test_a_master_in_a_kitchen_looks_over_the_worktop_on_a_plain_lens():
    talk_in_the_open()
    walls(2.4, 2.2)
    cuboid("Worktop", (-2.4, -1.6, 0), (2.4, -1, 0.95))
    cuboid("Dresser", (-2.4, 1.1, 0), (2.4, 2.2, 2.2))
    report = api.direct()
    assert is_in_picture(1, "Ana") and is_in_picture(1, "Ben")
    assert min(shot.lens for shot in report.edit) >= 24
    assert max(share_of("Worktop", frame) for frame in middles(report)) < 0.1


def test_a_vase_between_two_does_not_part_them():
    talk(seconds=6)
    cuboid("Vase", (-0.1, -0.1, 0), (0.1, 0.1, 2))
    assert api.direct().edit[0].camera == "Master"


def test_two_who_walk_down_a_corridor_get_a_master(scene):
    cuboid("Corridor", (-9, -0.85, 0), (15, 0.85, 2.6))
    for name, y in (("Ana", 0.33), ("Ben", -0.33)):
        scene.frame_end = walk(build_figure(name), np.array([(0, y, 0), (8, y, 0)]), FPS)
    assert api.direct(cast=["Ana", "Ben"]).edit[0].camera == "Master"


def test_a_tripod_for_a_profile_stands_at_the_open_side():
    talk_in_the_open()
    walls(3, 2.5, "NEW")
    api.bake(api.Shot(target="Ana", profile="wide", frames=(1, 48)))
    assert place_at(24)[1] < -2.5


@pytest.mark.parametrize("scale", [0.93, 1, 1.07, 1.2])
def test_a_camera_with_room_keeps_the_lens_of_its_preset(scale):
    """The presets medium, medium_close_up and close_up have these lenses."""
    for rig in talk_in_the_open():
        rig.scale = (scale,) * 3
        rig.location *= scale
    singles = [shot for shot in api.direct().edit if shot.subject in shot.camera and "Two" not in shot.camera]
    assert singles and all(
        shot.lens == {"medium": 45, "medium_close_up": 60, "close_up": 65}[shot.size] for shot in singles
    )


def test_no_post_grows_out_of_a_head():
    """The posts are put right behind the heads, as the first edit sees them."""
    talk_in_the_open()

    def sights(seed):
        singles = [shot for shot in api.direct(seed=seed).edit if shot.subject in shot.camera]
        assert singles
        eyes = [place_at((shot.first + shot.last) // 2)[:2] for shot in singles]
        heads = [np.array(eyes_of(shot.subject))[:2] for shot in singles]
        return [(head, (head - eye) / np.linalg.norm(head - eye)) for head, eye in zip(heads, eyes, strict=True)]

    posts = [head + 3 * way for head, way in sights(0)]
    for x, y in posts:
        cuboid("Post", (x - 0.08, y - 0.08, 0), (x + 0.08, y + 0.08, 4))
    assert all(np.linalg.norm(head + 3 * way - post) > 0.2 for head, way in sights(1) for post in posts)
