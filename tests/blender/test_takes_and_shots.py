import json
from itertools import combinations

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender.camera.basis import why_stale
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.ui.overlay import framings
from camerai.camerai_addon.demo.shapes import link
from scenes import cuboid, key, keys_of, poses_of, walk_south


def cameras():
    return sorted((obj for obj in bpy.data.objects if obj.type == "CAMERA"), key=lambda obj: obj.camerai.rank)


def key_range(name):
    keys = keys_of(bpy.data.objects[name])["location", 0]
    return keys[0][0], keys[-1][0]


@pytest.mark.parametrize("profile", [None, "medium"])
def test_takes_clearly_differ_and_are_audited_and_ranked(scene, hero, profile):
    cuboid("Wall", (-9, 0.8, 0), (9, 1, 9))
    for _ in range(2):
        report = api.bake(api.Shot(target="Hero", takes=4, profile=profile))
    assert [take.camera for take in report.takes] == [camera.name for camera in cameras()]
    assert (len(report.takes), len(bpy.data.cameras), len(bpy.data.actions), scene.camera) == (4, 4, 5, cameras()[0])
    for take in report.takes:
        audit = api.audit(api.Shot(target="Hero", camera=take.camera, profile=profile))
        assert (audit.fully_in_view, audit.collisions) == (take.fully_in_view, 0)
    assert report.takes[0].fully_in_view >= report.takes[-1].fully_in_view
    for first, second in combinations([poses_of(camera, [24])[0, :3, 3] for camera in cameras()], 2):
        assert np.linalg.norm(first - second) > 0.8


def test_the_take_that_is_kept_takes_the_cameras_place_and_bakes_the_same_again(scene, hero):
    api.bake(api.Shot(target="Hero", bind=True))
    (lamp := link("Lamp", None)).parent = scene.camera
    bpy.ops.camerai.bake_takes()
    scene.camerai.row = scene.objects.find("Chase Camera, further left")
    scene.frame_set(5)
    keys = keys_of(scene.camera)
    assert scene.camera.location.x > 2
    bpy.ops.camerai.keep_take()
    (kept,) = cameras()
    assert (kept.name, scene.camera, lamp.parent, scene.timeline_markers[0].camera) == ("Chase Camera", *[kept] * 3)
    assert (len(bpy.data.cameras), len(bpy.data.actions), len(kept.users_collection)) == (1, 2, 1)
    bpy.ops.camerai.bake_chase()
    assert keys_of(kept) == keys


def test_where_the_camera_has_no_room_to_differ_there_are_fewer_takes(hero):
    cuboid("Booth", (4, 0, 1), (4.5, 0.5, 1.5)).hide_render = True
    report = api.bake(api.Shot(target="Hero", takes=3, stay_inside="Booth"))
    assert (len(cameras()), report.notes[0]) == (1, "Only 1 of 3 takes came out clearly different.")


def test_shots_follow_their_markers_with_spare_frames(scene, hero):
    walk_south(hero, 120)
    bpy.ops.camerai.bake_chase()
    scene.frame_set(50)
    bpy.ops.camerai.add_shot()
    scene.camera.camerai.side = "front"
    scene.timeline_markers["Shot 2"].frame = 70
    bpy.ops.camerai.rebake_all()
    assert (key_range("Chase Camera"), key_range("Shot 2")) == ((-7, 77), (62, 128))
    report = api.audit(api.Shot(target="Hero"))
    assert (report.cuts, report.fully_in_view) == ((70,), 100)


def test_rebake_all_changes_nothing_if_one_shot_fails(scene, hero):
    for name, frames in {"A": (1, 20), "B": (21, 48)}.items():
        api.bake(api.Shot(target="Hero", camera=name, frames=frames, bind=True))
    keys = keys_of(bpy.data.objects["A"])
    bpy.data.objects["A"].camerai.distance = 9
    bpy.data.objects["B"].camerai.target = None
    with pytest.raises(RuntimeError, match="B: the shot has no target"):
        bpy.ops.camerai.rebake_all()
    assert keys_of(bpy.data.objects["A"]) == keys


def test_the_command_line_lists_shots_bakes_them_all_and_plots(hero, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "s.blend"))
    for line in (
        "bake s.blend --output s.blend --target Hero --camera A --frames=1:20 --bind --spare 2",
        "bake s.blend --output s.blend --target Hero --camera B --frames=21:48 --bind --profile wide",
        "bake s.blend --output s.blend --all --quality draft --report all.json",
        "audit s.blend --plot plot.png --report cut.json",
    ):
        assert cli.main(line.split()) == 0
    reports = json.loads((tmp_path / "all.json").read_text())
    assert [(report["camera"], report["frames"]) for report in reports] == [("A", [-1, 22]), ("B", [13, 56])]
    assert json.loads((tmp_path / "cut.json").read_text())["frames"] == [1, 48]
    assert len(set(bpy.data.images.load(str(tmp_path / "plot.png")).pixels[:])) > 100


def test_the_overlay_has_a_profiles_framing_along_its_ramps():
    text = """version = 1
    constraint = [{kind = "size", size = [0.2, 0.6]}, {kind = "position", x = 0.3}, {kind = "visibility"}]"""
    assert framings(api.Profile.from_toml(text), 0.5) == {"target": {"x": 0.3, "size": pytest.approx(0.4)}}


def test_takes_keep_the_bake_that_is_there_and_a_take_that_was_renamed(scene, hero):
    bpy.ops.camerai.bake_chase()
    own = scene.camera
    fcurves_of(own)[2].keyframe_points[20].co.y += 0.01
    keys = keys_of(own)
    bpy.ops.camerai.bake_takes()
    assert (keys_of(own), own.camerai.look, len(cameras())) == (keys, "as baked", 4)
    scene.objects["Chase Camera, further left"].name = "Mine"
    bpy.data.objects.remove(own)
    scene.camerai.camera = scene.objects["Chase Camera, further right"]
    bpy.ops.camerai.keep_take()
    assert sorted(camera.name for camera in cameras()) == ["Chase Camera", "Mine"]


def test_a_shot_is_stale_once_its_marker_is_dragged_beyond_its_keys(scene, hero):
    api.bake(api.Shot(target="Hero", frames=(30, 48), camera="B", bind=True))
    api.bake(api.Shot(target="Hero", frames=(1, 29), camera="A", bind=True))
    assert not why_stale(scene, scene.objects["B"])
    scene.timeline_markers["B"].frame = 10
    assert "markers" in why_stale(scene, scene.objects["B"])


def test_a_new_shot_takes_over_the_later_pins(scene, hero):
    pins = [{"frame": frame, "location": (0, 4, 2), "rotation": (1.4, 0, 3.14)} for frame in (5, 40)]
    api.bake(api.Shot(target="Hero", pins=pins))
    scene.frame_set(20)
    bpy.ops.camerai.add_shot()
    assert [[pin.frame for pin in scene.objects[name].camerai.pins] for name in ("Chase Camera", "Shot 2")] == [
        [5],
        [40],
    ]


def test_a_new_shot_has_the_keys_of_the_settings_too(scene, hero):
    bpy.ops.camerai.bake_chase()
    key(scene.camera.camerai, "distance", [3, 6])
    scene.frame_set(20)
    bpy.ops.camerai.add_shot()
    assert keys_of(scene.objects["Shot 2"]) == {("camerai.distance", 0): [(1, 3), (2, 6)]}


def test_a_pin_goes_to_the_shot_that_the_markers_show(scene, hero):
    for name, frames in {"A": (1, 20), "B": (21, 48)}.items():
        api.bake(api.Shot(target="Hero", camera=name, frames=frames, bind=True))
    scene.frame_set(5)
    scene.camera.location = (1, 2, 3)
    bpy.ops.camerai.pin(source="CAMERA")
    assert [[pin.location[:] for pin in scene.objects[name].camerai.pins] for name in "AB"] == [[(1, 2, 3)], []]
