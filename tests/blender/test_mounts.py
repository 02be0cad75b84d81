"""Each mount, as its delivered keys show it."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.saved.report import decoded_mounts
from camerai.camerai_addon.blender.ui.overlay import mount_lines
from camerai.camerai_addon.demo.shapes import link
from scenes import cuboid, key, keys_of, poses_of, walk_south
from sets import stroll

FRAMES = range(1, 193)
LEVEL = (np.pi / 2, 0, np.pi / 2)  # looking west


@pytest.fixture
def hero(hero):
    """It walks 8 m south, and turns east."""
    feet, heading = stroll([(0, 0), (0, -8), (4, -8)], 1.45)
    key(hero, "location", feet[: len(FRAMES)])
    key(hero, "rotation_euler", np.outer(heading[: len(FRAMES)] + np.pi / 2, [0, 0, 1]))
    bpy.context.scene.frame_end = len(FRAMES)
    return hero


@pytest.fixture
def actor(hero):
    hero.animation_data_clear()
    hero.location = hero.rotation_euler = (0, 0, 0)


def bake(**settings):
    return api.bake(api.Shot(target="Hero", **settings))


def places():
    return poses_of(bpy.context.scene.camera, FRAMES)[:, :3, 3]


def pin(frame, location, rotation=LEVEL):
    return {"frame": frame, "location": location, "rotation": rotation}


def off_a_level_line(eyes):
    offsets = eyes - eyes.mean(axis=0)
    way = np.append(np.linalg.svd(offsets[:, :2])[2][0].astype(float), 0.0)
    return np.linalg.norm(offsets - np.outer(offsets @ way, way), axis=1).max()


def arm_lengths(eyes):
    """The distances from the pivot that the overlay draws."""
    pivot = decoded_mounts(bpy.context.scene.camera.camerai.mount_trace)["marks"][0, 0]
    return np.linalg.norm(eyes - pivot, axis=1)


def curve_through(points, is_closed=False):
    data = bpy.data.curves.new("Rails", "CURVE")
    data.dimensions = "3D"
    spline = data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.column_stack([points, np.ones(len(points))]).ravel())
    spline.use_cyclic_u = is_closed
    return link("Rails", data)


def circle(radius, height):
    turns = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    return np.column_stack([radius * np.cos(turns), radius * np.sin(turns), np.full(360, height)])


SHOTS = [{}, {"profile": "full"}, {"editable": True}, {"refine": False}]


@pytest.mark.parametrize("settings", SHOTS)
def test_a_tripod_does_not_move_and_has_few_keys(scene, hero, settings):
    report = bake(mount="tripod", **settings)
    assert not np.ptp(places(), axis=0).any()
    counts = {channel: len(keys) for channel, keys in keys_of(scene.camera).items()}
    assert [counts["location", axis] for axis in range(3)] == [2, 2, 2]
    assert 2 < counts["rotation_euler", 2] < len(FRAMES) / 5
    assert (report.mount, report.not_in_view) == ("tripod", 0)


@pytest.mark.parametrize("settings", SHOTS)
def test_a_locked_camera_holds_the_whole_walk_with_a_key_at_each_end(scene, hero, settings):
    report = bake(mount="locked", **settings)
    assert not np.ptp(poses_of(scene.camera, FRAMES), axis=0).any()
    assert {len(keys) for keys in keys_of(scene.camera).values()} == {2}
    assert (report.mount, report.fully_in_view) == ("locked", 100)


@pytest.mark.parametrize("settings", SHOTS)
def test_a_dolly_stays_within_a_millimetre_of_a_straight_level_line(hero, settings):
    report = bake(mount="dolly", **settings)
    eyes = places()
    assert off_a_level_line(eyes) < 0.001
    assert np.linalg.norm(eyes[-1] - eyes[0]) > 3
    assert (report.mount, report.not_in_view) == ("dolly", 0)


@pytest.mark.parametrize("settings", SHOTS)
def test_a_crane_keeps_the_length_of_its_arm(hero, settings):
    report = bake(mount="crane", **settings)
    eyes = places()
    assert np.ptp(arm_lengths(eyes)) < 0.005
    assert np.linalg.norm(eyes[-1] - eyes[0]) > 3
    assert (report.mount, report.not_in_view) == ("crane", 0)


def test_auto_takes_the_stillest_mount_that_gets_the_shot(hero):
    assert bake(profile="medium", frames=(1, 100)).mount == "dolly"
    hero.animation_data_clear()
    assert bake(profile="medium").mount == "locked"
    key(hero, "location", [(0.7 * np.sin(frame / 25), 0, 0) for frame in FRAMES])
    hero.rotation_euler.z = 0
    assert bake(profile="medium", forward="-y").mount in ("tripod", "dolly")


def test_a_chase_is_free_and_a_profile_names_the_default_mount(hero):
    assert bake().mount == "free"
    profile = api.Profile.from_toml(api.Profile.load("full").to_toml().replace('mount = "auto"', 'mount = "Tripod"'))
    assert bake(profile=profile).mount == "tripod"
    assert bake(profile=profile, mount="dolly").mount == "dolly"


def test_a_mount_that_cannot_get_the_shot_names_one_that_can(scene, hero):
    key(hero, "location", [(0, -0.2 * frame, 0) for frame in FRAMES])
    key(hero, "rotation_euler", np.zeros((len(FRAMES), 3)))
    report = bake(profile="medium", mount="tripod")
    assert report.verdict != "clean"
    assert any("Dolly can get more" in note for note in report.notes)
    assert bake(profile="medium", mount="dolly").verdict == "clean"


@pytest.mark.parametrize("mount", ["dolly", "crane"])
def test_a_push_in_starts_and_ends_on_a_held_frame_and_eases(actor, mount):
    bake(profile="push_in", mount=mount)
    speeds = np.linalg.norm(np.diff(places(), axis=0), axis=1) * 24
    assert speeds[:6].max() < 1e-3
    assert speeds[-6:].max() < 1e-3
    assert speeds.max() > 0.25
    assert abs(np.diff(speeds)).max() * 24 < 1


@pytest.mark.parametrize("settings", [{"profile": "push_in", "mount": "crane"}, {"profile": "orbit", "track": "Rails"}])
def test_a_short_and_brisk_move_is_held_at_both_ends_too(actor, settings):
    curve_through(circle(3, 1.3), is_closed=True)
    bake(frames=(1, 96), **settings)
    steps = np.linalg.norm(np.diff(places()[:96], axis=0), axis=1)
    assert steps[[0, 1, 2, -3, -2, -1]].max() < 1e-4
    assert steps.sum() > (0.75 * 2 * np.pi * 3 if "track" in settings else 2)


@pytest.mark.parametrize("mount", ["auto", "tripod", "dolly", "crane"])
def test_nothing_moves_and_nothing_is_keyed_twice_for_a_subject_that_stands_still(scene, actor, mount):
    assert bake(mount=mount).mount == mount.replace("auto", "locked")
    assert {len(keys) for keys in keys_of(scene.camera).values()} == {2}


@pytest.mark.parametrize("frames", [(5, 5), (5, 6), (5, 7)])
@pytest.mark.parametrize("mount", ["locked", "tripod", "dolly", "crane"])
def test_a_shot_of_a_few_frames_is_on_its_mount(hero, mount, frames):
    report = bake(mount=mount, frames=frames)
    assert (report.mount, report.fully_in_view) == (mount, 100)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("mount", ["dolly", "crane"])
def test_a_mount_travels_level_between_height_limits_that_are_the_same(hero, mount, seed):
    assert bake(mount=mount, seed=seed, lowest=0.6, highest=0.6).not_in_view == 0
    assert places()[:, 2] == pytest.approx(0.6, abs=1e-4)
    assert np.ptp(places()[:, 1]) > 2


@pytest.mark.parametrize("mount", ["locked", "tripod", "dolly", "crane", "attached", "auto"])
def test_every_mount_meets_a_pin(scene, hero, mount):
    report = bake(mount=mount, pins=[pin(70, (6, -4, 1.4))])
    assert places()[69] == pytest.approx((6, -4, 1.4), abs=0.001)
    assert "missed_pin" not in {problem.kind for problem in report.problems}


def test_two_pins_lay_a_dollys_track_and_a_crane_rises_through_two(hero):
    bake(mount="dolly", pins=[pin(20, (4, -1, 1.2)), pin(150, (6, -7, 1.2))])
    eyes = places()
    assert eyes[[19, 149]].ravel() == pytest.approx([4, -1, 1.2, 6, -7, 1.2], abs=0.001)
    assert off_a_level_line(eyes) < 0.001
    bake(mount="crane", pins=[pin(20, (4, -1, 1)), pin(150, (6, -7, 4))])
    eyes = places()
    assert eyes[[19, 149]].ravel() == pytest.approx([4, -1, 1, 6, -7, 4], abs=0.001)
    assert np.ptp(arm_lengths(eyes)) < 0.005


def test_pins_that_are_not_quite_level_are_met_with_a_note(hero):
    report = bake(mount="dolly", pins=[pin(20, (4, -1, 1.2)), pin(150, (6, -7, 1.3))])
    assert places()[149, 2] == pytest.approx(1.3, abs=0.001)
    assert any("not quite level" in note for note in report.notes)


@pytest.mark.parametrize(
    ("mount", "others", "message"),
    [
        ("tripod", [pin(90, (5, -4, 1))], "the pins at frames 10 and 90 are in different places"),
        ("locked", [pin(90, (5, 0, 1), (1.5, 0, 1))], "frames 10 and 90 are aimed differently"),
        ("dolly", [pin(90, (5, -4, 3))], "frames 10 and 90 are at different heights"),
        ("dolly", [pin(90, (7, -4, 1)), pin(150, (5, -8, 1))], "10, 90 and 150 are not in a straight line"),
        ("crane", [pin(90, (5, -4, 1)), pin(150, (5, -8, 1))], "within one arm's swing"),
    ],
)
def test_pins_that_a_mount_cannot_reach_are_named_and_nothing_changes(scene, hero, mount, others, message):
    with pytest.raises(api.CameraiError, match=message):
        bake(mount=mount, pins=[pin(10, (5, 0, 1)), *others])
    assert not bpy.data.cameras


@pytest.mark.parametrize("mount", ["locked", "tripod", "dolly", "crane"])
def test_every_mount_keeps_to_bounds(hero, mount):
    cuboid("Pond", (-30, -30, -1), (1, 30, 9))
    report = bake(mount=mount, keep_out=["Pond"], highest=1.1, speed_limit=1)
    eyes = places()
    assert eyes[:, 0].min() >= 1
    assert eyes[:, 2].max() <= 1.1 + 0.002
    assert np.linalg.norm(np.diff(eyes, axis=0), axis=1).max() * 24 <= 1.02
    assert report.not_in_view == 0


@pytest.mark.parametrize("editable", [False, True])
@pytest.mark.parametrize("mount", ["locked", "tripod", "dolly", "crane", "attached"])
def test_a_partial_bake_stays_on_the_mount(scene, hero, mount, editable):
    bake(mount=mount, editable=editable)
    before = places()
    report = bake(mount=mount, editable=editable, rebake=(60, 130), seed=5, distance=5)
    after = places()
    assert after[:60] == pytest.approx(before[:60], abs=1e-5)
    assert after[129:] == pytest.approx(before[129:], abs=1e-5)
    assert report.mount == mount
    if mount == "dolly":
        assert off_a_level_line(after) < 0.001
    elif mount == "crane":
        assert np.ptp(arm_lengths(after)) < 0.005
    else:
        assert after == pytest.approx(before, abs=0.002)


@pytest.mark.parametrize("settings", [{}, {"distance": 7}, {"shake": 1}])
def test_a_partial_bake_on_a_tripod_leaves_the_pan_outside_its_range_as_it_was(scene, hero, settings):
    bake(mount="tripod")
    before = poses_of(scene.camera, FRAMES)
    bake(mount="tripod", rebake=(60, 130), seed=5, **settings)
    after = poses_of(scene.camera, FRAMES)
    assert np.ptp(before[:60, :3, :3], axis=0).max() > 0.05
    assert np.delete(after, np.s_[60:129], axis=0) == pytest.approx(np.delete(before, np.s_[60:129], axis=0), abs=1e-5)


def test_a_partial_bake_cannot_change_the_mount(hero):
    bake()
    with pytest.raises(api.CameraiError, match=r"frames that a partial bake keeps .* bake the whole shot"):
        bake(mount="tripod", rebake=(60, 130))


@pytest.mark.parametrize("mount", ["tripod", "dolly"])
def test_takes_are_each_on_the_mount(scene, hero, mount):
    report = bake(mount=mount, takes=3)
    assert len(report.takes) == 3
    for take in report.takes:
        assert off_a_level_line(poses_of(scene.objects[take.camera], FRAMES)[:, :3, 3]) < 0.001


def test_a_dolly_runs_on_the_users_curve(hero):
    along = np.linspace(3, -12, 200)
    rails = curve_through(np.column_stack([-3 - np.sin(along / 4), along, np.full(200, 1.5)]))
    rails.data.bevel_depth = 0.03
    report = bake(track="Rails")
    eyes = places()
    assert eyes[:, 0] == pytest.approx(-3 - np.sin(eyes[:, 1] / 4), abs=0.001)
    assert eyes[:, 2] == pytest.approx(1.5, abs=0.001)
    assert np.ptp(eyes[:, 1]) > 4
    assert (report.mount, report.verdict) == ("dolly", "clean")


def test_a_camera_rides_above_a_closed_track_on_the_floor_and_goes_right_round(actor):
    curve_through(circle(3, 0), is_closed=True)
    bake(track="Rails", profile="orbit")
    eyes = places()
    assert np.hypot(eyes[:, 0], eyes[:, 1]) == pytest.approx(3, abs=0.001)
    assert np.ptp(eyes[:, 2]) < 0.001 < 0.5 < eyes[0, 2]
    assert np.ptp(np.unwrap(np.arctan2(eyes[:, 1], eyes[:, 0]))) > np.radians(300)


def test_a_track_must_be_one_curve_with_a_length(hero):
    with pytest.raises(api.CameraiError, match="'Floor' must be a curve"):
        bake(track="Floor")
    rails = curve_through(np.zeros((2, 3)))
    with pytest.raises(api.CameraiError, match="'Rails' has no length"):
        bake(track="Rails")
    rails.data.splines.new("POLY")
    with pytest.raises(api.CameraiError, match="'Rails' has 2 splines"):
        bake(track="Rails")


def test_the_mount_is_a_flag_and_is_saved_with_its_track(hero, run, tmp_path):
    curve_through(np.array([[4, 2, 1.5], [4, -12, 1.5]]))
    assert run("bake", "--target Hero --mount Dolly --track Rails --shake 0.5 --no-ride --output out.blend") == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out.blend"))
    saved = bpy.context.scene.camera.camerai
    assert (saved.mount, saved.track.name, saved.shake, saved.ride) == ("dolly", "Rails", 0.5, False)


@pytest.mark.parametrize("mount", ["tripod", "dolly", "crane"])
def test_the_overlay_draws_a_mount_that_reaches_the_camera(scene, hero, mount):
    bake(mount=mount)
    now = decoded_mounts(scene.camera.camerai.mount_trace)[99]
    eye = places()[99]
    ends = mount_lines(now["mount"].decode(), now["marks"], eye, 1)
    assert np.linalg.norm(ends - eye, axis=1).min() < 0.001
    assert mount == "dolly" or ends[:, 2].min() == pytest.approx(0, abs=0.001)


def test_less_distance_is_closer_and_no_steeper(scene):
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    walk_south(cuboid("Walker", (-0.2, -0.15, 0), (0.2, 0.15, 1.8)))
    api.bake(api.Shot(target="Walker", distance=1.5))
    scene.frame_set(24)
    x, y, z = scene.camera.location - scene.objects["Walker"].location
    assert np.hypot(x, y) == pytest.approx(1.5, abs=0.2)
    assert (z - 0.9) / np.hypot(x, y) == pytest.approx(1.5 / 3.5, abs=0.1)


def test_a_side_shot_stays_beside_a_runner_and_a_low_angle_low_while_trees_pass(scene, hero):
    key(hero, "location", [(0, -0.25 * frame, 0) for frame in FRAMES])
    key(hero, "rotation_euler", np.zeros((len(FRAMES), 3)))
    for x in (-1.6, 1.6):
        for y in range(-50, 0, 4):
            cuboid("Tree", (x - 0.2, y - 0.2, 0), (x + 0.2, y + 0.2, 6))
    bake(profile="side_tracking")
    x, y, z = (places() - poses_of(hero, FRAMES)[:, :3, 3]).T
    assert (abs(y) < 0.6 * abs(x)).all()
    assert z.max() < 2.2
    bake(profile="low_angle")
    assert places()[:, 2].max() < 0.9
