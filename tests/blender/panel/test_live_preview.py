import time

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.blender.data import cache
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.ui import following, live_preview
from camerai.camerai_addon.blender.ui.live_preview import preview_camera
from camerai.camerai_addon.shot.mounts import MOUNTS
from films import eyes_of
from layouts import words
from scenes import cuboid, key, keys_of, walker


@pytest.fixture
def space():
    (area,) = [area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D"]
    return area.spaces.active


@pytest.fixture
def shot(scene, space):
    """The settings of a baked chase of a figure that walks east, with the preview on."""
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    walker()
    api.bake(api.Shot(target="Walker"))
    scene.frame_set(24)
    live_preview.switch_on(space)
    following.tick()
    yield scene.camera.camerai
    live_preview.switch_off()


def offset():
    """Where the preview's camera is, from the walker's feet."""
    following.tick()
    return np.array(preview_camera().matrix_world.translation - bpy.data.objects["Walker"].matrix_world.translation)


def census():
    return {kind: getattr(bpy.data, kind).keys() for kind in ("objects", "cameras", "actions", "scenes")}


def test_a_bake_that_is_up_to_date_is_shown_as_it_is(scene, shot, space):
    assert (preview_camera(), space.use_local_camera) == (None, False)


def test_distance_height_and_side_show_at_the_next_tick(shot, space):
    shot.distance = 7
    assert offset()[:2] == pytest.approx([-7, 0], abs=1)
    assert (space.camera, space.region_3d.view_perspective) == (preview_camera(), "CAMERA")
    shot.height = 4
    assert offset()[2] == pytest.approx(0.9 + 4, abs=0.6)
    shot.side = "left"
    assert offset()[:2] == pytest.approx([0, 7], abs=1.5)


def test_a_longer_lens_is_put_on_and_stands_further_back(scene, shot):
    scene.camera.data.lens = 48
    assert np.linalg.norm(offset()[:2]) == pytest.approx(7, abs=1)
    assert preview_camera().data.lens == 48


def test_a_close_up_frames_the_eyes_and_size_takes_it_nearer(scene, shot):
    bpy.ops.camerai.choose_profile(profile="close_up")
    following.tick()
    x, y, depth = world_to_camera_view(scene, preview_camera(), eyes_of("Walker"))
    assert (x, y) == pytest.approx((0.5, 0.66), abs=0.15)
    assert depth * 20.25 / 65 == pytest.approx(0.5, rel=0.2)  # the picture's height, on a sensor 20.25 mm high
    shot.screen_size = 0.5
    following.tick()
    assert world_to_camera_view(scene, preview_camera(), eyes_of("Walker")).z == pytest.approx(2 * depth, rel=0.2)


@pytest.mark.parametrize("mount", MOUNTS)
@pytest.mark.parametrize("preset", ["", "full"])
def test_each_mount_is_previewed_with_the_subject_in_the_picture(scene, shot, mount, preset):
    bpy.ops.camerai.choose_profile(profile=preset)
    shot.mount = mount
    following.tick()
    x, y, depth = world_to_camera_view(scene, preview_camera(), eyes_of("Walker"))
    assert (0 < x < 1, 0 < y < 1, depth > 0) == (True, True, True)
    travel = np.ptp(live_preview.current().preview.channels, axis=0)
    still = {"locked": slice(0, 6), "tripod": slice(0, 3), "dolly": slice(2, 3)}
    assert travel[still.get(mount, slice(0))] == pytest.approx(0, abs=1e-6)


def test_a_zoom_plays(scene, shot):
    bpy.ops.camerai.choose_profile(profile="zoom_in")
    following.tick()
    lenses = []
    for frame in (1, 48):
        scene.frame_set(frame)
        lenses.append(preview_camera().data.lens)
    assert lenses[1] / lenses[0] == pytest.approx(api.Profile.load("zoom_in").zoom, rel=0.01)


def test_the_preview_stays_on_the_subjects_side_of_a_wall(shot):
    cuboid("Wall", (-50, 2, 0), (50, 2.2, 9))
    shot.side = "left"
    assert 0 < offset()[1] < 2


def test_it_moves_with_the_playhead_and_needs_no_tick_for_that(scene, shot):
    shot.distance = 5
    before = offset()
    scene.frame_set(40)
    walker_x = bpy.data.objects["Walker"].location.x
    assert preview_camera().matrix_world.translation.x - walker_x == pytest.approx(before[0], abs=0.5)


def test_a_change_of_setting_does_not_step_through_the_timeline_again(scene, shot):
    shot.distance = 5
    following.tick()
    frames = []
    bpy.app.handlers.frame_change_post.append(note := lambda scene, *_: frames.append(scene.frame_current))
    try:
        for name, value in (("height", 2), ("side", "front"), ("mount", "crane")):
            setattr(shot, name, value)
            following.tick()
        bpy.ops.camerai.choose_profile(profile="medium")
        following.tick()
    finally:
        bpy.app.handlers.frame_change_post.remove(note)
    assert (frames, live_preview.current().preview.mount, preview_camera().data.lens) == ([], "crane", 45)


def test_it_keeps_the_capture(scene, shot):
    capture = cache.current_capture()
    shot.distance = 5
    following.tick()
    scene.frame_set(30)
    scene.frame_set(31)
    live_preview.switch_off()
    assert cache.current_capture() is capture


def test_an_edit_to_the_animation_is_previewed_once_the_user_pauses(scene, shot, monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr(live_preview.time, "monotonic", lambda: now)
    shot.distance = 5
    offset()
    rig = bpy.data.objects["Walker"]
    for point in next(
        one for one in fcurves_of(rig) if (one.data_path, one.array_index) == ("location", 1)
    ).keyframe_points:
        point.co.y += 10
    rig.update_tag(refresh={"TIME"})
    bpy.context.view_layer.update()
    assert offset()[1] == pytest.approx(-10, abs=1)
    now += 1
    assert offset()[1] == pytest.approx(0, abs=1)
    assert scene.frame_current == 24


def test_a_keyed_distance_is_followed_and_not_previewed_again_at_each_frame(scene, shot):
    key(shot, "distance", np.linspace(6, 7, 48))
    scene.frame_set(24)
    assert offset()[0] == pytest.approx(-6.5, abs=1)
    preview = live_preview.current().preview
    scene.frame_set(30)
    following.tick()
    assert live_preview.current().preview is preview


def test_it_writes_nothing_and_leaves_nothing_when_switched_off(scene, shot, space):
    before = census(), keys_of(scene.camera), scene.camera.data.lens, scene.objects.keys()
    handlers = len(bpy.app.handlers.frame_change_post)
    bpy.ops.camerai.choose_profile(profile="close_up")
    following.tick()
    assert preview_camera()
    bpy.ops.camerai.live_preview()
    assert (census(), keys_of(scene.camera), scene.camera.data.lens, scene.objects.keys()) == before
    assert (space.use_local_camera, len(bpy.app.handlers.frame_change_post)) == (False, handlers - 1)


def test_a_saved_file_has_no_trace_of_it_and_loading_switches_it_off(scene, shot, save):
    before = census()
    shot.distance = 5
    following.tick()
    save()
    following.tick()
    assert preview_camera()
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    spaces = [space for screen in bpy.data.screens for area in screen.areas for space in area.spaces]
    assert (census(), live_preview.current()) == (before, None)
    assert not any(space.use_local_camera for space in spaces if space.type == "VIEW_3D")


def test_an_audit_of_the_old_keys_does_not_pass_for_a_bake_of_new_settings(shot):
    shot.distance = 6
    bpy.ops.camerai.audit()
    assert offset()[0] == pytest.approx(-6, abs=1)
    assert "Clean. The settings have changed since this bake" in words("camera")


def test_a_shot_with_its_own_range_is_previewed_in_a_scene_that_is_too_long_to_bake(scene, shot):
    shot.use_range = True
    shot.frame_start, shot.frame_end = scene.frame_start, scene.frame_end
    scene.frame_end = 300_000
    shot.distance = 6
    assert offset()[0] == pytest.approx(-6, abs=1)


def test_a_bake_makes_it_final(scene, shot, space):
    shot.distance = 6
    previewed = offset()
    bpy.ops.camerai.bake_chase()
    following.tick()
    baked = scene.camera.matrix_world.translation - bpy.data.objects["Walker"].location
    assert (preview_camera(), space.use_local_camera) == (None, False)
    assert baked[:] == pytest.approx(previewed, abs=1)


def test_a_shot_with_no_camera_yet_is_previewed(scene, hero, space):
    live_preview.switch_on(space)
    following.tick()
    assert (space.camera, scene.camera, preview_camera().data.lens) == (preview_camera(), None, 24)
    live_preview.switch_off()


def test_a_prop_can_be_selected_without_becoming_the_subject(scene, hero, space):
    live_preview.switch_on(space)
    following.tick()
    bpy.context.view_layer.objects.active = scene.objects["Floor"]
    following.tick()
    bpy.ops.camerai.bake_chase()
    live_preview.switch_off()
    assert scene.camera.camerai.target == hero


def test_a_shot_that_cannot_be_previewed_says_why_and_recovers(scene, shot):
    shot.bone = "tail"
    following.tick()
    assert ("unknown bone 'tail'" in live_preview.current().error, preview_camera()) == (True, None)
    shot.bone = "head"
    following.tick()
    assert (live_preview.current().error, bool(preview_camera())) == ("", True)


def test_a_tripod_is_placed_for_all_of_a_long_shot_and_keeps_its_subject(scene, hero, space):
    key(hero, "location", [(0, -0.02 * frame, 0) for frame in range(600)])
    scene.frame_end = 600
    scene.camerai.new_shot.mount = "tripod"
    live_preview.switch_on(space)
    following.tick()
    places = set()
    for frame in (1, 203, 600):
        scene.frame_set(frame)
        following.tick()
        places.add(preview_camera().matrix_world.translation.to_tuple(4))
        x, y, depth = world_to_camera_view(scene, preview_camera(), hero.matrix_world @ hero.data.vertices[0].co)
        assert (0 < x < 1, 0 < y < 1, depth > 0) == (True, True, True)
    live_preview.switch_off()
    assert len(places) == 1
