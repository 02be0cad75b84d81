"""Keys, zones, styles, takes, repairs and re-bakes all go together."""

import json
from itertools import combinations

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.data.curves import fcurves_of
from scenes import camera, cuboid, key, keys_of, poses_of, walk_south

FRAMES = range(1, 241)
PUSH_IN = api.Profile.from_toml("""version = 1
constraint = [{kind = "visibility"}, {kind = "size", size = [0.3, 0.7]}, {kind = "vantage", horizontal = 0}]""")


@pytest.fixture
def hero(hero):
    return walk_south(hero, len(FRAMES))


@pytest.fixture
def dolly(scene, hero):
    """A camera that runs beside the hero, and that a crate blocks halfway."""
    scene.camera = dolly = camera("Dolly", (0, 0, 0), (np.pi / 2, 0, np.pi / 2))
    dolly.data.lens = 28
    key(dolly, "location", [(5, -0.06 * frame, 1) for frame in range(240)])
    cuboid("Crate", (2.5, -7.5, 0), (3, -7, 1.3))
    return dolly


def bake(**settings):
    return api.bake(api.Shot(target="Hero", **settings))


def places(name, frames=FRAMES):
    return poses_of(bpy.data.objects[name], frames)[:, :3, 3]


def distances(name, frames):
    return np.linalg.norm(places(name, frames) - places("Hero", frames) - [0, 0, 0.9], axis=1)


def assert_apart(report, count, frame=120):
    assert [take.collisions for take in report.takes] == [0] * count
    for first, second in combinations([places(take.camera, [frame]) for take in report.takes], 2):
        assert np.linalg.norm(first - second) > 1


def assert_each_bakes_the_same_again(report, operator):
    scene = bpy.context.scene
    for take in report.takes:
        scene.camerai.camera = scene.objects[take.camera]
        keys = keys_of(scene.camerai.camera)
        operator()
        assert keys_of(scene.objects[take.camera]) == keys


def test_a_re_bake_within_a_zoom_keeps_the_distance_of_the_whole_shot(hero):
    walk_south(hero, 400)
    key(camera("Zoom", (0, 0, 0)).data, "lens", np.linspace(24, 70, 400))
    bake(camera="Zoom")
    before = distances("Zoom", range(150, 300, 10))
    bake(camera="Zoom", rebake=(150, 300))
    assert distances("Zoom", range(150, 300, 10)) == pytest.approx(before, rel=0.03)


@pytest.mark.parametrize("in_a_zone", [False, True])
def test_ramps_run_over_the_frames_that_are_shown(scene, hero, in_a_zone):
    scene.timeline_markers.new("Push", frame=61)
    asked = {"zones": [{"marker": "Push", "profile": PUSH_IN}]} if in_a_zone else {"profile": PUSH_IN}
    bake(camera="Bare", frames=(61, 180), **asked)
    baked = bake(camera="Spare", frames=(61, 180), bind=True, spare=30, **asked)
    shown = [61, 120, 180]
    assert distances("Spare", shown) == pytest.approx(distances("Bare", shown), rel=0.1)
    audited = api.audit(api.Shot(target="Hero", camera="Spare", frames=(61, 180), **asked))
    assert [report.constraints[1].error < 0.02 for report in (baked, audited)] == [True, True]


def test_takes_differ_though_distance_height_and_side_have_keys(hero):
    settings = camera("Keyed", (0, 0, 0)).camerai
    for name, values in {"distance": [4, 4.5], "height": [1, 1.5], "side": ["behind", "behind"]}.items():
        key(settings, name, values)
    report = bake(camera="Keyed", takes=3)
    assert_apart(report, 3)
    assert_each_bakes_the_same_again(report, bpy.ops.camerai.bake_chase)


@pytest.mark.parametrize("zone", [{"category": "jump"}, {"profile": "leading"}])
def test_takes_differ_within_a_zone(scene, hero, zone):
    scene.timeline_markers.new("Start", frame=1)
    report = bake(zones=[{"marker": "Start"} | zone], takes=3)
    assert_apart(report, 3)
    assert_each_bakes_the_same_again(report, bpy.ops.camerai.bake_profile)


def test_takes_of_a_style_differ(hero, tmp_path):
    (tmp_path / "wide.toml").write_text(api.Profile.load("wide").to_toml())
    (tmp_path / "summary.json").write_text(
        json.dumps({"version": 1, "zones": {"anywhere": {"profiles": ["wide.toml"]}}})
    )
    report = bake(style=tmp_path, takes=3)
    assert_apart(report, 3)
    assert {span.profile for span in report.profiles} == {"Wide"}


def test_takes_of_a_re_bake_differ_only_in_its_range(hero):
    bake(camera="Shot")
    outside = [*range(1, 41), *range(200, 241)]
    before = places("Shot", outside)
    report = bake(camera="Shot", rebake=(40, 200), takes=3)
    assert_apart(report, 3)
    for take in report.takes:
        assert (places(take.camera, outside) == before).all()


def test_takes_of_a_repair_differ_only_round_the_fault(dolly):
    outside = [*range(1, 50), *range(196, 241)]
    before = places("Dolly")
    report = bake(repair="Dolly", takes=3)
    assert_apart(report, 3)
    for take in report.takes:
        assert places(take.camera, outside) == pytest.approx(places("Dolly", outside), abs=1e-5)
    assert (places("Dolly") == before).all()


def test_keying_the_lens_of_a_take_leaves_the_zoom_of_the_others(scene, hero):
    key(camera("Shot", (0, 0, 0)).data, "lens", np.linspace(24, 50, len(FRAMES)))
    bake(camera="Shot", takes=2, quality="draft")
    (take,) = [obj for obj in scene.objects if obj.name.startswith("Shot, ")]
    take.data.lens = 35
    take.data.keyframe_insert("lens", frame=FRAMES[-1])
    scene.frame_set(FRAMES[-1])
    assert (scene.objects["Shot"].data.lens, take.data.lens) == (50, 35)


def test_takes_of_a_camera_that_needs_no_repair_leave_it_alone(dolly):
    bpy.data.objects.remove(bpy.data.objects["Crate"])
    assert "clear as it is" in bake(repair="Dolly", takes=3).notes[0]
    assert (len(bpy.data.cameras), dolly.camerai.take_of) == (1, "")


def test_a_re_bake_with_another_profile_keeps_the_lens(scene, hero):
    bake(lens=24)
    report = bake(profile="medium", rebake=(80, 160))
    assert scene.camera.data.lens == 24
    assert "The camera kept its lens. To give it the profile's, bake the whole shot." in report.notes


@pytest.mark.parametrize("lenses", [[40], [30, 40]])
def test_a_second_repair_takes_the_lens_that_the_original_has_now(scene, dolly, lenses):
    bake(repair="Dolly")
    dolly.data.lens = 40
    if len(lenses) > 1:
        key(dolly.data, "lens", lenses)
    bake(repair="Dolly")
    scene.frame_set(10)
    assert (scene.camera.name, scene.camera.data.lens) == ("Dolly Repaired", 40)


def test_re_bake_all_repairs_a_camera_as_it_has_just_been_baked(scene, hero):
    bake(camera="Zed")
    fcurves_of(scene.camera).find("location", index=2).keyframe_points[120].co.y = -0.5
    bake(repair="Zed", camera="Abe")
    scene.objects["Zed"].camerai.side = "front"
    bpy.ops.camerai.rebake_all()
    assert places("Abe") == pytest.approx(places("Zed"), abs=1e-4)
    assert places("Zed", [100])[0, 1] < places("Hero", [100])[0, 1]


def test_after_a_re_bake_the_panel_shows_the_outcomes_of_the_whole_shot_as_it_is_now(scene, hero):
    bake(profile="side_tracking")
    before = [line.name for line in scene.camera.camerai.outcomes]
    pin = {"frame": 120, "location": (0, -3, 4), "rotation": (1, 0, np.pi)}
    report = bake(profile="side_tracking", rebake=(40, 200), pins=[pin])
    whole = api.audit(api.Shot(target="Hero", profile="side_tracking"))
    assert [line.name for line in scene.camera.camerai.outcomes] == list(map(str, whole.constraints)) != before
    assert report.frames == (34, 206)
