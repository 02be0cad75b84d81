"""Composed shots, measured with Blender's own projection."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from camerai import api
from camerai.camerai_addon.demo.figure import build_figure
from camerai.camerai_addon.demo.shapes import link
from mathutils import Vector
from scenes import camera, cuboid, key, keys_of, walk_south
from sets import profile_of

SHOWN = {"kind": "visibility"}


def outline(obj, frame, above=-np.inf):
    """The lowest and highest (x, y) in the picture of the vertices above a height."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = [shown.matrix_world @ vertex.co for vertex in shown.data.vertices]
    places = np.array([world_to_camera_view(scene, scene.camera, point)[:2] for point in points if point.z > above])
    return places.min(axis=0), places.max(axis=0)


def gathered(name, *members):
    bpy.context.scene.collection.children.link(collection := bpy.data.collections.new(name))
    for member in members:
        collection.objects.link(member)
    return collection


def post(name, x, y):
    return cuboid(name, (x - 0.2, y - 0.2, 0), (x + 0.2, y + 0.2, 1))


@pytest.mark.parametrize(
    ("resolution", "optics"),
    [
        ((1920, 1080), {}),
        ((1080, 1920), {"lens": 85}),
        ((1000, 1000), {"sensor_fit": "VERTICAL", "shift_x": 0.2, "shift_y": -0.15}),
    ],
)
def test_size_and_position_are_met_through_the_real_camera(scene, hero, resolution, optics):
    scene.render.resolution_x, scene.render.resolution_y = resolution
    mine = camera("Mine", (0, 0, 0))
    for name, value in optics.items():
        setattr(mine.data, name, value)
    profile = profile_of(SHOWN, {"kind": "size", "size": 0.4}, {"kind": "position", "x": 0.33, "y": 0.6})
    api.bake(api.Shot(target="Hero", camera="Mine", profile=profile))
    low, high = outline(hero, 24)
    assert (low + high) / 2 == pytest.approx([0.33, 0.6], abs=0.02)
    assert (high - low).max() == pytest.approx(0.4, rel=0.05)


def test_a_close_up_fills_the_frame_with_the_skin_of_the_head_and_is_audited_on_it(scene):
    build_figure("Actor").scale = (3, 3, 3)
    scene.frame_end = 4
    report = api.bake(api.Shot(target="Actor", profile="close_up"))
    low, high = outline(bpy.data.objects["Actor Skin"], 1, above=3 * 1.55)
    assert 0.2 < low[1] < 0.45 and 0.8 < high[1] < 1
    assert (report.target, report.fully_in_view, scene.camera.data.lens) == ("Actor (face)", 100, 65)


def test_a_subject_that_has_left_the_render_no_longer_holds_the_camera(scene, hero):
    hero.animation_data_clear()
    scene.frame_end = 240
    near, far = post("Near", 1, 0), post("Far", -9, 0)
    key(far, "hide_render", [False] * 100 + [True])
    gathered("Group", near, far)
    api.bake(api.Shot(target="Hero", profile="group"))
    assert (np.array(outline(far, 50)) > 0).all() and (np.array(outline(far, 50)) < 1).all()
    assert np.ptp(outline(hero, 240), axis=0).max() == pytest.approx(0.6, rel=0.1)


def test_an_unknown_role_is_refused_unless_it_is_optional(hero):
    post("Rivals", 2, 0)
    with pytest.raises(api.CameraiError, match=r"nothing plays the role rival.*'Rivals'"):
        api.bake(api.Shot(target="Hero", profile=profile_of(SHOWN | {"subject": "rival"})))
    assert "Nothing plays the role partner" in api.bake(api.Shot(target="Hero", profile="two_shot")).notes[0]


def test_a_target_that_is_its_own_partner_gets_a_note(hero):
    report = api.bake(api.Shot(target="Hero", profile="two_shot", roles={"partner": "Hero"}, refine=False))
    assert report.notes[0] == "Hero is the target, and also plays the role partner."


@pytest.mark.parametrize("seed", range(3))
def test_a_reverse_between_markers_goes_round_to_the_partners_shoulder(scene, seed):
    build_figure("Hero").rotation_euler.z = np.radians(100)
    partner = build_figure("Partner")
    partner.location.x = 1.5
    partner.rotation_euler.z = np.radians(-80)
    scene.frame_end = 480
    scene.timeline_markers.new("Reply", frame=160), scene.timeline_markers.new("Done", frame=330)
    zones = [{"marker": "Reply", "profile": "reverse"}]
    api.bake(api.Shot(target="Hero", profile="over_the_shoulder", zones=zones, seed=seed))
    along = np.array(keys_of(scene.camera)["location", 0])[:, 1]
    assert along[[60, 440]].max() < 0 and along[190:300].min() > 1.5


def profile_periods(report):
    return [(span.first, span.profile) for span in report.profiles]


def room(name, north, south):
    volume = link(name, None)
    volume.location = (0, (north + south) / 2, 0)
    volume.scale = (5, (north - south) / 2, 5)
    return volume


def test_a_zone_takes_over_two_seconds_after_it_is_entered_and_a_step_in_and_out_does_nothing(hero):
    walk_south(hero, 360)  # 0.06 a frame, so it is past y = -6.03 from frame 102
    room("Mat", -1, -3), room("Hall", -6.03, -40)
    zones = [{"volume": "Mat", "profile": "overhead"}, {"volume": "Hall", "profile": "side_tracking"}]
    report = api.bake(api.Shot(target="Hero", profile="leading", zones=zones, mount="free"))
    assert profile_periods(report) == [(1, "Leading"), (102 + 48, "Side Tracking")]
    assert (report.fully_in_view, report.cuts) == (100, ())
    assert report.acceleration < 3
    assert "The zone Mat has no effect" in report.notes[0]
    bpy.context.scene.frame_set(360)
    offset = bpy.context.scene.camera.location - hero.location
    assert offset.xy.angle(Vector((-1, 0))) < np.radians(4)


def test_markers_bound_a_span_exactly(scene, hero):
    for name, frame in {"Look": 10, "Aside": 20, "Go": 30}.items():
        scene.timeline_markers.new(name, frame=frame)
    zones = [{"marker": "Look", "until": "Go", "profile": "leading"}]
    report = api.bake(api.Shot(target="Hero", profile="wide", zones=zones, refine=False))
    assert profile_periods(report) == [(1, "Wide"), (10, "Leading"), (30, "Wide")]


def test_a_fight_becomes_a_collection_and_then_empty_whatever_is_left_outside(hero):
    walk_south(hero, 240)
    room("Arena", 5, -30)
    foe = post("Foe", 3, -9)
    coin = post("Coin", -3, -12)
    key(foe, "hide_render", [False] * 40 + [True])
    key(coin, "hide_render", [False] * 140 + [True])
    gathered("Enemy", foe, post("Distant Foe", 20, 0)), gathered("Collectible", coin)
    report = api.bake(api.Shot(target="Hero", zones=[{"volume": "Arena", "category": "Fight"}], zone_delay=1))
    assert [(span.first, span.category) for span in report.profiles] == [
        (1, "fight"),
        (41 + 24, "collection"),
        (141 + 24, "empty"),
    ]


def test_the_panel_bakes_what_a_script_does_and_keeps_it_in_the_file(scene, hero, tmp_path):
    post("Friend", 2, -3), room("Hall", -1, -40)
    zones = [{"volume": "Hall", "profile": "push_in"}]
    api.bake(api.Shot(target="Hero", profile="two_shot", roles={"Partner": "Friend"}, zones=zones, zone_delay=0.5))
    scripted = keys_of(scene.camera)
    bpy.ops.camerai.delete_bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.data.objects["Friend"].name = "Renamed"
    assert bpy.ops.camerai.bake_profile() == {"FINISHED"}
    assert keys_of(bpy.context.scene.camera) == scripted


def test_a_profile_that_was_edited_in_the_list_is_saved_and_loaded(scene, hero, tmp_path):
    bpy.ops.camerai.choose_profile(profile="orbit")
    bpy.ops.camerai.edit_list(row="constraint", change="ADD")
    bpy.ops.camerai.edit_list(row="constraint", change="UP")
    settings = scene.camerai.new_shot
    settings.profile.constraints[-2].subject = "Dog"
    assert "dog" in settings.roles
    bpy.ops.camerai.save_profile(filepath=str(tmp_path / "mine"))
    orbit = api.Profile.load("orbit")
    mine = api.Profile.load(tmp_path / "mine.toml")
    assert (*mine.constraints[:-2], mine.constraints[-1]) == orbit.constraints
    bpy.ops.camerai.choose_profile(profile="")
    bpy.ops.camerai.load_profile(filepath=str(tmp_path / "mine.toml"))
    assert settings.use_profile and settings.profile.constraints[-2].subject == "Dog"


def test_frame_shot_poses_the_camera_without_keys(scene, hero):
    scene.frame_set(30)
    bpy.ops.camerai.choose_profile(profile="side_tracking")
    assert bpy.ops.camerai.frame_shot() == {"FINISHED"}
    assert (keys_of(scene.camera), scene.frame_current) == ({}, 30)
    assert np.mean(outline(hero, 30), axis=0) == pytest.approx([0.333, 0.48], abs=0.02)
