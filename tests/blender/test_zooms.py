"""Zooms that the user keys, and those that a bake keys."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.blender.data.curves import fcurves_of
from mathutils import Vector
from scenes import camera, key, keys_of, poses_of

FRAMES = range(1, 121)


@pytest.fixture(autouse=True)
def actor(scene, hero):
    hero.animation_data_clear()
    hero.location = (0, 0, 0)
    scene.frame_end = len(FRAMES)


def bake(**settings):
    return api.bake(api.Shot(target="Hero", **settings))


def head_sizes_and_lenses():
    scene = bpy.context.scene
    found = []
    for frame in FRAMES:
        scene.frame_set(frame)
        chin, crown = (world_to_camera_view(scene, scene.camera, Vector((0, -0.1, z))).y for z in (1.55, 1.8))
        found.append((crown - chin, scene.camera.data.lens))
    return np.transpose(found)


def travel():
    return np.linalg.norm(np.ptp(poses_of(bpy.context.scene.camera, FRAMES)[:, :3, 3], axis=0))


@pytest.mark.parametrize(
    "settings", [{"profile": "medium"}, {"profile": "medium", "mount": "tripod"}, {"mount": "locked"}]
)
def test_a_keyed_lens_on_a_camera_that_stands_tightens_the_shot(settings):
    key(camera("Zoom", (0, 0, 0)).data, "lens", np.linspace(35, 70, len(FRAMES)))
    report = bake(camera="Zoom", **settings)
    sizes, _ = head_sizes_and_lenses()
    assert sizes[-1] / sizes[0] == pytest.approx(2, rel=0.05)
    assert (travel(), report.verdict) == (0, "clean")


def test_a_zoom_in_keys_the_lens_from_one_held_frame_to_another(scene):
    report = bake(profile="zoom_in")
    sizes, lenses = head_sizes_and_lenses()
    assert lenses[[0, 5, -6, -1]] == pytest.approx([30, 30, 90, 90])
    assert (np.diff(lenses) > -0.015).all()
    assert sizes[-1] / sizes[0] == pytest.approx(3, rel=0.05)
    assert (travel(), report.verdict) == (0, "clean")
    assert len(keys_of(scene.camera.data)["lens", 0]) < 25


def test_a_dolly_zoom_keeps_the_subjects_size_while_the_lens_widens():
    report = bake(profile="dolly_zoom")
    sizes, lenses = head_sizes_and_lenses()
    assert lenses[[0, -1]] == pytest.approx([60, 21])
    assert sizes == pytest.approx(np.median(sizes), rel=0.08)
    assert travel() > 1
    assert (report.mount, report.verdict) == ("dolly", "clean")


def test_the_bakes_own_zoom_is_replaced_by_the_next_bake_and_kept_by_a_partial_one(scene):
    bake(profile="zoom_in")
    first = keys_of(scene.camera.data)
    bake(profile="zoom_in")
    assert keys_of(scene.camera.data) == first
    bake(profile="zoom_in", rebake=(30, 60))
    assert keys_of(scene.camera.data) == first
    bake(profile="zoom_in", lens=20)
    assert head_sizes_and_lenses()[1][[0, -1]] == pytest.approx([20, 60])
    assert bake(profile="medium").verdict == "clean"
    assert not fcurves_of(scene.camera.data)
    assert scene.camera.data.lens == 45


def test_deleting_the_bake_takes_its_zoom_away(scene):
    bake(profile="zoom_in")
    scene.frame_set(100)
    bpy.ops.camerai.delete_bake()
    assert (scene.camera.data.lens, bool(fcurves_of(scene.camera.data))) == (30, False)


def test_each_take_has_its_own_zoom(scene):
    for take in bake(profile="zoom_in", takes=2).takes:
        assert keys_of(scene.objects[take.camera].data)["lens", 0][-1][1] == pytest.approx(90)


def test_the_users_own_lens_keys_come_before_a_profiles_zoom(scene):
    key(camera("Zoom", (0, 0, 0)).data, "lens", np.linspace(35, 70, len(FRAMES)))
    before = keys_of(scene.objects["Zoom"].data)
    report = bake(camera="Zoom", profile="zoom_in")
    assert keys_of(scene.camera.data) == before
    assert "The lens of Zoom is animated, so it was kept." in report.notes


def test_a_zoom_that_the_user_has_changed_is_the_users(scene):
    bake(profile="zoom_in")
    fcurves_of(scene.camera.data)[0].keyframe_points[-1].co.y = 70
    before = keys_of(scene.camera.data)
    bake(profile="medium")
    assert keys_of(scene.camera.data) == before
