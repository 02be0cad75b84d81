"""The shutter at both ends of a bake, and the user's modifiers on its curves."""

import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera.basis import why_stale
from camerai.camerai_addon.blender.camera.keys import baked_curves, baked_frames


def bake(**settings):
    return api.bake(api.Shot(target="Hero", **settings))


def speed_at(scene, first, last):
    curve = baked_curves(scene.camera)[1]
    return (curve.evaluate(last) - curve.evaluate(first)) / (last - first)


@pytest.mark.parametrize("settings", [{}, {"editable": True}, {"mount": "dolly"}, {"rebake": (5, 25)}])
def test_with_motion_blur_the_camera_moves_through_the_first_and_the_last_shutter(scene, hero, settings):
    scene.render.use_motion_blur = True
    bake(frames=(10, 40))
    bake(frames=(10, 40), **settings)
    assert speed_at(scene, 9.25, 10) == pytest.approx(-0.06, abs=0.003)
    assert speed_at(scene, 40, 40.75) == pytest.approx(-0.06, abs=0.003)
    assert baked_frames(scene.camera, scene) == range(10, 41)


def test_where_the_subjects_keys_stop_dead_the_camera_does_too(scene, hero):
    scene.render.use_motion_blur = True
    bake(frames=(1, 40))
    assert speed_at(scene, 0.5, 1) == 0
    assert speed_at(scene, 40, 40.5) == pytest.approx(-0.06, abs=0.003)


def test_the_panel_says_when_motion_blur_came_after_the_bake(scene, hero):
    bake()
    scene.render.use_motion_blur = True
    assert "Motion blur" in why_stale(scene, scene.camera)
    bake()
    assert why_stale(scene, scene.camera) is None


@pytest.mark.parametrize("settings", [{}, {"mount": "tripod"}, {"rebake": (10, 30)}, {"takes": 2, "side": "left"}])
def test_a_bake_keeps_the_users_modifiers_and_says_so(scene, hero, settings):
    bake()
    baked_curves(scene.camera)[3].modifiers.new("NOISE").strength = 0.02
    report = bake(**settings)
    curves = baked_curves(scene.camera)
    assert [len(curve.modifiers) for curve in curves] == [0, 0, 0, 1, 0, 0]
    assert curves[3].modifiers[0].strength == pytest.approx(0.02)
    assert np.array(curves[3].range()).tolist() == [1, 48]
    assert any("kept their modifiers (Noise)" in note for note in report.notes)
