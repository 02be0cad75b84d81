import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.blender.bake import bake
from camerai.camerai_addon.blender.camera.optics import picture_of, read_optics
from camerai.camerai_addon.blender.capture.trees import BlenderTree
from camerai.camerai_addon.demo.courtyard import build_demo
from camerai.camerai_addon.goals.chase.look_ahead import INPUTS
from camerai.camerai_addon.goals.chase.policy import Policy
from mathutils import Vector
from scenes import camera, captured, cuboid, key, keys_of


def census():
    scene = bpy.context.scene
    data = bpy.data
    return len(data.objects), len(data.cameras), len(data.actions), scene.frame_current, scene.camera


def test_one_press_keys_a_camera_that_blender_itself_finds_the_hero_in(scene, hero):
    scene.frame_set(7)
    assert bpy.ops.camerai.bake_chase() == {"FINISHED"}
    assert (scene.frame_current, bpy.context.object, bpy.context.selected_objects) == (7, hero, [hero])
    assert [len(keys) for keys in keys_of(scene.camera).values()] == [48] * 6
    assert (scene.camera.data.lens, scene.camera.parent, len(scene.camera.constraints)) == (24, None, 0)
    for frame in (1, 24, 48):
        scene.frame_set(frame)
        for corner in hero.bound_box:
            x, y, depth = world_to_camera_view(scene, scene.camera, hero.matrix_world @ Vector(corner))
            assert 0 < x < 1 and 0 < y < 1 and depth > 0


@pytest.mark.parametrize(("refine", "inputs"), [(True, INPUTS), (False, 48)])
def test_a_network_decides_each_move_from_ray_casts_on_blenders_own_tree(scene, hero, monkeypatch, refine, inputs):
    steps = []
    cast, decide = BlenderTree.cast, Policy.__call__
    monkeypatch.setattr(BlenderTree, "cast", lambda *arguments: steps.append("cast") or cast(*arguments))
    monkeypatch.setattr(Policy, "__call__", lambda policy, seen: steps.append(seen.shape) or decide(policy, seen))
    assert api.bake(api.Shot(target="Hero", refine=refine)).rerouted == 0
    decisions = [index for index, step in enumerate(steps) if step != "cast"]
    assert len(decisions) > 10
    assert {(steps[index - 1], steps[index]) for index in decisions} == {("cast", (1, inputs))}


def test_a_bound_that_needs_refine_gives_the_same_keys_with_it_off(scene, hero):
    api.bake(api.Shot(target="Hero", lowest=2))
    refined = keys_of(scene.camera)
    api.bake(api.Shot(target="Hero", lowest=2, refine=False))
    np.testing.assert_equal(keys_of(scene.camera), refined)


@pytest.mark.parametrize("mode", ["EDIT", "SCULPT"])
def test_the_mode_comes_back(hero, mode):
    bpy.ops.object.mode_set(mode=mode)
    assert api.bake(api.Shot(target="Hero")).fully_in_view == 100
    assert hero.mode == mode


def test_the_buttons_are_greyed_out_with_a_reason():
    with pytest.raises(RuntimeError, match="Select the character"):
        bpy.ops.camerai.bake_chase()
    with pytest.raises(RuntimeError, match="has no bake"):
        bpy.ops.camerai.delete_bake()


def test_the_preview_range_is_used_where_it_is_on(scene, hero):
    scene.use_preview_range = True
    scene.frame_preview_start = 10
    scene.frame_preview_end = 20
    assert api.bake(api.Shot(target="Hero")).frames == (10, 20)


def test_each_camera_keeps_its_own_settings_through_a_save(hero, tmp_path):
    api.bake(api.Shot(target="Hero", camera="Near", distance=3.3, side="left"))
    api.bake(api.Shot(target="Hero", camera="Far", distance=8, frames=(5, 30)))
    before = keys_of(bpy.data.objects["Near"])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shots.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shots.blend"))
    near, far = bpy.data.objects["Near"], bpy.data.objects["Far"]
    assert (far.camerai.distance, far.camerai.frame_end, far.camerai.version) == (8, 30, 4)
    bpy.context.scene.camerai.camera = near
    bpy.ops.camerai.bake_chase()
    assert keys_of(near) == before


def test_a_second_bake_replaces_its_own_keys_after_a_rename_and_keeps_other_channels(scene, hero):
    bpy.ops.camerai.bake_chase()
    baked = scene.camera
    baked.name = baked.animation_data.action.name = "Renamed"
    key(baked, "pass_index", [3])
    before = census()
    scene.frame_end = 20
    bpy.ops.camerai.bake_chase()
    assert census() == before
    assert len(keys_of(baked)["location", 0]) == 20
    bpy.ops.camerai.delete_bake()
    assert keys_of(baked) == {("pass_index", 0): [(1, 3)]}


def test_delete_bake_leaves_no_action_behind_and_spares_a_duplicate(scene, hero):
    bpy.ops.camerai.bake_chase()
    twin = scene.camera.copy()
    scene.collection.objects.link(twin)
    bpy.ops.camerai.delete_bake()
    assert (keys_of(scene.camera), len(keys_of(twin)), len(bpy.data.actions)) == ({}, 6, 2)


@pytest.mark.parametrize(
    "claim",
    [
        lambda mine: key(mine, "location", [(0, 5, 2), (1, 5, 2)]),
        lambda mine: mine.constraints.new("TRACK_TO"),
        lambda mine: setattr(mine, "parent", bpy.data.objects["Hero"]),
    ],
)
def test_a_camera_with_the_users_work_on_it_is_left_alone(scene, hero, claim):
    claim(mine := camera("Mine", (0, 5, 2)))
    before = keys_of(mine)
    report = api.bake(api.Shot(target="Hero", camera="Mine", lens=30))
    assert (keys_of(mine), mine.data.lens, scene.camera.data.lens, report.camera) == (before, 50, 30, "Chase Camera")
    assert "left alone" in report.notes[0]


def test_a_bake_that_is_stopped_at_any_point_leaves_no_trace(scene, hero):
    hero.hide_set(True)
    scene.frame_set(9)
    before = census()
    for stop in (0.1, 0.4, 0.8):
        work = bake(api.Shot(target="Hero"))
        next(share for share in work if share > stop)
        work.close()
        assert (census(), hero.hide_get()) == (before, True)


@pytest.mark.parametrize("refine", [True, False])
def test_rotation_keys_go_the_short_way_through_laps(scene, hero, refine):
    angles = np.linspace(0, 15 * np.pi, 720)
    scene.frame_end = 720
    key(hero, "location", 4 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]))
    key(hero, "rotation_euler", np.outer(angles + np.pi, [0, 0, 1]))
    api.bake(api.Shot(target="Hero", refine=refine))
    yaws = np.array(keys_of(scene.camera)["rotation_euler", 2])[:, 1]
    assert np.ptp(yaws) > 3 * np.pi
    assert abs(np.diff(yaws)).max() < 0.3


@pytest.mark.parametrize(("position", "opens"), [("START", 0), ("CENTER", -0.45), ("END", -0.9)])
def test_no_open_shutter_sees_a_cut(scene, hero, position, opens):
    key(hero, "location", [(40 * (frame >= 25), -0.06 * frame, 0) for frame in range(1, 49)])
    scene.render.motion_blur_position = position
    assert api.bake(api.Shot(target="Hero")).cuts == (25,)
    for frame in (24, 25):
        for time in frame + opens + np.linspace(0, 0.9, 7):
            scene.frame_set(int(time), subframe=time % 1)
            assert scene.camera.location.x == pytest.approx(40 * (frame == 25), abs=4)


def test_a_marker_that_overrides_the_camera_is_pointed_out(scene, hero):
    scene.timeline_markers.new("B", frame=100).camera = camera("Other", (0, 9, 2))
    assert api.bake(api.Shot(target="Hero")).notes == (
        "The marker at frame 100 switches to Other, and overrides Chase Camera.",
    )


def test_a_near_plane_that_would_reach_into_walls_is_drawn_in(hero):
    camera("Mine", (0, 0, 0)).data.clip_start = 2
    assert "Clip Start is now 0.129" in api.bake(api.Shot(target="Hero", camera="Mine")).notes[0]


def test_a_far_plane_that_would_hide_the_subject_is_pushed_out(hero):
    camera("Mine", (0, 0, 0)).data.clip_end = 2
    report = api.bake(api.Shot(target="Hero", camera="Mine"))
    assert (report.fully_in_view, report.notes[0][:20]) == (100, "Clip End is now 1000")


def test_a_long_lens_sets_out_for_a_gateway_in_time_and_does_not_dash():
    build_demo()
    reports = [api.bake(api.Shot(target="Walker", lens=85, seed=seed)) for seed in range(3)]
    assert max(report.acceleration for report in reports) < 3
    assert not any(report.collisions for report in reports)


def test_obstacles_are_what_renders_and_viewport_hiding_is_put_back(hero):
    hidden, unrendered = (cuboid(name, (5, 5, 0), (6, 6, 1)) for name in ("Hidden", "Unrendered"))
    hidden.hide_viewport = unrendered.hide_render = True
    assert {obstacle.name for obstacle in captured(hero).obstacles} == {"Floor", "Hidden"}
    assert hidden.hide_viewport


@pytest.mark.parametrize("fit", ["AUTO", "HORIZONTAL", "VERTICAL"])
@pytest.mark.parametrize(("width", "pixel_aspect"), [(1920, 1), (600, 1), (900, 1.5)])
def test_the_lens_agrees_with_blenders_own_frame(scene, fit, width, pixel_aspect):
    scene.render.resolution_x = width
    scene.render.pixel_aspect_x = pixel_aspect
    mine = camera("Mine", (0, 0, 0))
    mine.data.sensor_fit = fit
    mine.data.shift_x = 0.1
    mine.data.shift_y = -0.2
    theirs = sorted((x / -z, y / -z) for x, y, z in mine.data.view_frame(scene=scene))
    ours = sorted(picture_of([read_optics(mine, 1)], scene).corners[0, :, :2].tolist())
    assert np.array(ours) == pytest.approx(np.array(theirs), abs=1e-6)
