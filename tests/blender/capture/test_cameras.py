"""Cameras are read from their F-curves, and give just what Blender evaluates."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.capture import cameras
from camerai.camerai_addon.blender.commit import commit
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.rehearsal import ShotPlanner
from camerai.camerai_addon.geometry.arrays import transform
from camerai.camerai_addon.support.progress import finish
from scenes import camera, captured, key, walker


def assert_as_evaluated(footage, excerpt, filmed):
    for row, frame in enumerate(excerpt.frames):
        bpy.context.scene.frame_set(frame)
        matrix = np.array(filmed.matrix_world.normalized())
        assert transform(excerpt.to_world, footage.eyes[row]) == pytest.approx(
            filmed.matrix_world.translation, abs=1e-4
        )
        axes = footage.axes[row] @ excerpt.to_world[:3, :3].T / excerpt.unit
        assert axes == pytest.approx(matrix[:3, :3].T * [[1], [1], [-1]], abs=1e-4)
        assert footage.millimetres[row] == pytest.approx(filmed.data.lens, rel=1e-3)
        assert footage.clipping[row] * excerpt.unit == pytest.approx([filmed.data.clip_start, filmed.data.clip_end])


def turn_by_quaternions(filmed):
    filmed.rotation_mode = "QUATERNION"
    key(filmed, "rotation_quaternion", [(1, 0, 0, 0), (2, 1, 0.5, 0)])


def overshoot_the_lens(filmed):
    fcurves_of(filmed.data).find("lens").extrapolation = "LINEAR"
    for point in fcurves_of(filmed.data).find("lens").keyframe_points:
        point.interpolation = "LINEAR"


def push_down(filmed):
    animation = filmed.animation_data
    animation.nla_tracks.new().strips.new("Strip", 9, animation.action)
    animation.action = None


PLAYED = {
    "keys": lambda filmed: None,
    "another order of turns": lambda filmed: setattr(filmed, "rotation_mode", "ZXY"),
    "quaternions": turn_by_quaternions,
    "noise": lambda filmed: fcurves_of(filmed)[0].modifiers.new("NOISE"),
    "a muted curve": lambda filmed: setattr(fcurves_of(filmed)[1], "mute", True),
    "a lens beyond its limit": overshoot_the_lens,
    "time stretching": lambda filmed: setattr(bpy.context.scene.render, "frame_map_old", 30),
}
STEPPED = {
    "a parent": lambda filmed: setattr(filmed, "parent", bpy.data.objects["Hero"]),
    "a delta transform": lambda filmed: setattr(filmed, "delta_rotation_euler", (0.3, 0, 0)),
    "a driven lens": lambda filmed: setattr(filmed.data.driver_add("lens").driver, "expression", "20 + frame"),
    "a strip": push_down,
}


@pytest.mark.parametrize("change", PLAYED | STEPPED)
def test_footage_is_what_blender_evaluates_and_plain_keys_step_no_frame(hero, change, monkeypatch):
    filmed = camera("Filmed", (0, 0, 0))
    key(filmed, "location", [(1, 2, 3), (2, 4, 3), (0, 5, 1)])
    key(filmed, "rotation_euler", [(1, 0.2, 3), (1.2, 0, 4)])
    key(filmed.data, "lens", [50, 40])
    (PLAYED | STEPPED)[change](filmed)
    excerpt = captured(hero, frames=(1, 12))
    monkeypatch.setattr(cameras, "visiting", cameras.visiting if change in STEPPED else None)
    footage = finish(cameras.footage_of(filmed, excerpt, np.arange(12)))
    assert_as_evaluated(footage, excerpt, filmed)


@pytest.mark.parametrize("settings", [{}, {"editable": True, "shake": 0.5}, {"profile": "medium", "mount": "tripod"}])
def test_a_rehearsal_has_the_footage_that_its_keys_give_once_they_are_written(scene, hero, settings):
    key(hero, "location", [(9 * (frame > 20), -0.002 * frame**2, 0) for frame in range(48)])
    scene.render.frame_map_old = 90
    rehearsal = finish(ShotPlanner(api.Shot(target="Hero", quality="draft", **settings)).rehearse())
    commit(rehearsal)
    assert_as_evaluated(rehearsal.footage, rehearsal.excerpt, scene.camera)


def test_a_camera_on_a_vertex_of_a_skin_is_followed_while_skins_are_hidden():
    rig = walker()
    filmed = camera("Filmed", (0, 3, 0))
    filmed.parent = bpy.data.objects["Walker Coat"]
    filmed.parent_type = "VERTEX"
    excerpt = captured(rig, frames=(1, 12))
    footage = finish(cameras.footage_of(filmed, excerpt, np.arange(12)))
    assert np.ptp(footage.eyes, axis=0).max() > 0.1
    assert_as_evaluated(footage, excerpt, filmed)
