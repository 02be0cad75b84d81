"""The cameras with version 2 of the settings that b0ba1e3 saved."""

from pathlib import Path

import bpy
import pytest
from camerai import api
from camerai.camerai_addon.cli import main
from released.comparing import differences, read_json

EXPECTED = Path(__file__).parent / "expected"
SHOTS = read_json(EXPECTED / "shots.json")  # the keywords that made each camera
CAMERAS = read_json(EXPECTED / "settings.json")["cameras"]


def test_the_saved_keys_and_keyed_settings_play_as_they_did(scene):
    for frame, objects in read_json(EXPECTED / "keys.json").items():
        scene.frame_set(int(frame))
        assert differences(objects, scene.objects, tolerance=1e-4) == []


@pytest.mark.parametrize("camera", SHOTS)
def test_the_same_keywords_bake_a_camera_with_the_same_settings(scene, camera):
    api.bake(api.Shot(camera="New", **SHOTS[camera]))
    assert differences(CAMERAS[camera], scene.objects["New"].camerai) == []


def test_a_saved_shot_bakes_again_on_its_track_with_its_zoom_and_keeps_its_settings(project):
    assert main(["bake", "shots.blend", "--camera", "Portrait", "--shake", "0", "--output", "out.blend"]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(project / "out.blend"))
    scene = bpy.context.scene
    camera = scene.objects["Portrait"]
    assert differences(CAMERAS["Portrait"] | {"shake": 0.0}, camera.camerai) == []
    for frame, lens in [(1, 40), (36, 60)]:
        scene.frame_set(frame)
        assert camera.location.x == pytest.approx(2.5, abs=0.01)  # where the rails lie
        assert camera.data.lens == pytest.approx(lens, abs=0.1)


def test_a_saved_zoom_is_known_as_the_add_ons_own_and_goes_with_the_bake(scene):
    camera = scene.objects["Portrait"]
    scene.camerai.camera = camera
    bpy.ops.camerai.delete_bake()
    scene.frame_set(1)
    lens = camera.data.lens
    scene.frame_set(36)
    assert camera.data.lens == lens
