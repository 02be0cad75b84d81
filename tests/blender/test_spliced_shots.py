"""A camera that is cut back to is planned, keyed and audited only where it is shown."""

import json
from functools import partial

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.camera.basis import why_stale
from camerai.camerai_addon.blender.camera.markers import cut_to
from camerai.camerai_addon.blender.camera.timing import Timing
from camerai.camerai_addon.blender.commit import commit
from camerai.camerai_addon.blender.rehearsal import rehearsal_of
from camerai.camerai_addon.blender.saved.report import decoded, decoded_mounts
from camerai.camerai_addon.blender.saved.shot import load_shot
from camerai.camerai_addon.blender.survey import Resolved, reach_for, reader_for_bake, survey
from camerai.camerai_addon.geometry.arrays import transform
from camerai.camerai_addon.geometry.pose import aim_along
from camerai.camerai_addon.geometry.track import Track
from camerai.camerai_addon.goals.composition.objective import Objective
from camerai.camerai_addon.plan.planned import Planned
from camerai.camerai_addon.shot.intent import resolve
from camerai.camerai_addon.shot.variations import AS_ASKED
from camerai.camerai_addon.support.progress import finish
from scenes import camera, cuboid, key, keys_of, poses_of, walk_south


@pytest.mark.parametrize("editable", [False, True])
def test_a_track_on_a_spliced_and_recast_excerpt_is_keyed_at_its_frames_and_held_between(hero, editable):
    walk_south(cuboid("Ann", (1.7, -0.3, 0), (2.3, 0.3, 1.8)))
    both = api.Shot(target="Hero", profile="two_shot", roles={"partner": "Ann"})
    timing = Timing(range(1, 49), range(1, 49))
    surveyed = finish(survey(both, timing, reader_for_bake(both, None), partial(reach_for, both, AS_ASKED)))
    rows = np.r_[4:12, 30:40]
    excerpt = surveyed.excerpt.recast(1, {}).only(rows)
    direction = surveyed.direction.only(rows)
    shot = api.Shot(target="Ann", camera="A", profile="wide", editable=editable, focus=True)
    intent = resolve(shot, excerpt, direction, range(5, 41))
    objective = Objective(excerpt, intent, surveyed.casters.bulk)
    found = Resolved(excerpt, intent, direction, surveyed.casters, objective, [])
    eyes = excerpt.target.centres + np.array([6, 0, 0.5])
    planned = Planned.of(Track(eyes, aim_along(excerpt.target.centres - eyes), excerpt.cuts))
    rehearsal = finish(rehearsal_of(shot, None, found, planned, parts=[range(5, 13), range(31, 41)]))
    report = commit(rehearsal)

    own = bpy.data.objects["A"]
    frames = (rows + 1).tolist()
    assert poses_of(own, frames)[:, :3, 3] == pytest.approx(transform(excerpt.to_world, eyes), abs=1e-3)
    assert not np.ptp(poses_of(own, range(12, 31)), axis=0).any()
    assert {frame for frame, _ in keys_of(own)["location", 1]} <= {*frames, 30.5}
    assert decoded(own.camerai.trace)["frame"].tolist() == frames
    assert decoded_mounts(own.camerai.mount_trace)["frame"].tolist() == frames
    assert (report.target, report.fully_in_view) == ("Ann", 100)
    assert [one.frames for one in rehearsal.audit.parts] == [(5, 12), (31, 40)]


SHOWN = [*range(1, 13), *range(37, 49)]
PLANNED = [*range(-1, 15), *range(35, 51)]
PIN = {"frame": 40, "location": (6, -2, 1.2), "rotation": (np.pi / 2, 0, np.pi / 2)}


@pytest.fixture
def cut_back(scene, hero):
    """Markers show A, then B from frame 13, and A again from frame 37."""
    own = camera("A", (5, 0, 1))
    for shown, frame in [(own, 1), (camera("B", (-5, 0, 1)), 13), (own, 37)]:
        cut_to(scene, shown, frame)
    return own


def shot_of(**settings):
    usual = {"target": "Hero", "camera": "A", "shown_only": True, "spare": 2, "quality": "draft"}
    return api.Shot(**usual | settings)


def planned_frames(own):
    return decoded_mounts(own.camerai.mount_trace)["frame"].tolist()


@pytest.mark.parametrize(
    "settings",
    [{}, {"profile": "medium", "editable": True, "focus": True, "shake": 1}, {"mount": "dolly", "highest": 1.5}],
)
def test_only_the_shown_and_spare_frames_are_baked_and_only_the_shown_ones_audited(scene, cut_back, settings):
    report = api.bake(shot_of(**settings))
    assert planned_frames(cut_back) == PLANNED
    assert not np.ptp(poses_of(cut_back, range(14, 35)), axis=0).any()
    assert (report.cuts, report.not_in_view, report.collisions) == ((35,), 0, 0)
    bpy.ops.camerai.audit()
    assert decoded(cut_back.camerai.trace)["frame"].tolist() == SHOWN
    assert not why_stale(scene, cut_back)
    cut_to(scene, cut_back, 30)
    assert why_stale(scene, cut_back)
    bpy.ops.camerai.rebake_all()
    assert planned_frames(cut_back) == [*range(-1, 15), *range(28, 51)]


@pytest.mark.parametrize("profile", [None, "wide"])
@pytest.mark.parametrize("mount", ["tripod", "locked"])
def test_a_standing_camera_has_one_place_that_sees_all_its_shots(cut_back, mount, profile):
    cuboid("Screen", (-30, -1.6, 0), (-0.6, -1.4, 4))  # from its own side of this, only one shot can be seen
    report = api.bake(shot_of(mount=mount, profile=profile))
    poses = poses_of(cut_back, PLANNED)
    assert np.ptp(poses if mount == "locked" else poses[:, :3, 3], axis=0).max() < 1e-5
    assert (report.not_in_view, report.mostly_hidden) == (0, 0)


def test_one_pin_places_a_tripod_for_all_its_shots_even_one_of_a_single_frame(scene, cut_back):
    cut_to(scene, cut_back, 20)
    cut_to(scene, bpy.data.objects["B"], 21)
    report = api.bake(shot_of(mount="tripod", profile="wide", spare=0, pins=[PIN, PIN | {"frame": 25}]))
    assert abs(poses_of(cut_back, [*SHOWN, 20])[:, :3, 3] - PIN["location"]).max() < 1e-4
    assert "Pins outside the frames that show this camera have no effect: frame 25." in report.notes
    with pytest.raises(api.CameraiError, match="frames 5 and 40 are in different places"):
        api.bake(shot_of(mount="tripod", pins=[PIN, PIN | {"frame": 5, "location": (0, 5, 1)}]))


@pytest.mark.parametrize("settings", [{}, {"editable": True}, {"mount": "tripod"}])
@pytest.mark.parametrize("part", [(20, 60), (-9, 25), (8, 42)])
def test_a_bake_of_a_part_keeps_the_rest_and_the_gap(cut_back, settings, part):
    api.bake(shot_of(**settings))
    kept = [frame for frame in PLANNED if not part[0] < frame < part[1]]
    before = poses_of(cut_back, kept)
    report = api.bake(shot_of(**settings, rebake=part, side="left"))
    assert poses_of(cut_back, kept) == pytest.approx(before, abs=1e-4)
    assert not np.ptp(poses_of(cut_back, range(14, 35)), axis=0).any()
    assert poses_of(cut_back, PLANNED)[:, :3, 3] == pytest.approx(decoded(cut_back.camerai.trace)["eye"], abs=0.03)
    assert report.collisions == 0
    with pytest.raises(api.CameraiError, match="has frames -1 to 14 and 35 to 50"):
        api.bake(shot_of(rebake=(20, 30)))


def test_takes_have_the_same_frames_as_their_shot(scene, cut_back):
    api.bake(shot_of())
    report = api.bake(load_shot(scene, cut_back, takes=2))
    assert "as baked" in [take.look for take in report.takes]
    assert [planned_frames(bpy.data.objects[take.camera]) for take in report.takes] == [PLANNED, PLANNED]
    assert not why_stale(scene, scene.camera)


def test_a_tripod_in_a_carriage_keeps_its_place_there_through_the_gap(hero, cut_back):
    carriage = cuboid("Carriage", (-3, -9, -0.01), (3, 9, 3))
    key(carriage, "location", [(frame, 0, 1) for frame in range(60)])
    hero.parent = carriage
    fence = cuboid("Fence", (0, -20, -5), (99, 20, 9))
    fence.location.x = -10
    report = api.bake(shot_of(mount="tripod", stay_inside="Fence", speed_limit=30))
    places = (np.linalg.inv(poses_of(carriage, SHOWN)) @ poses_of(cut_back, SHOWN))[:, :3, 3]
    assert np.ptp(places, axis=0).max() < 0.002
    assert (report.carrier, report.collisions, report.not_in_view) == ("Carriage", 0, 0)


def test_a_zone_and_a_zoom_go_by_the_scenes_frames(scene, cut_back):
    scene.timeline_markers.new("Late", frame=42)
    report = api.bake(shot_of(profile="wide", zones=[{"marker": "Late", "profile": "medium"}]))
    assert [(span.first, span.last) for span in report.profiles] == [(-1, 41), (42, 50)]
    api.bake(shot_of(profile="zoom_in"))
    assert {14, 35} <= {frame for frame, _ in keys_of(cut_back.data)["lens", 0]}


def test_exports_name_the_frames_that_they_have(cut_back, run, tmp_path):
    flags = "--target Hero --camera A --shown-only --spare 2 --quality draft --output out.blend"
    assert run("bake", flags, "--transforms t.json --trajectory t.txt") == 0
    frames = json.loads((tmp_path / "t.json").read_text())["frames"]
    assert [one["frame"] for one in frames] == SHOWN
    poses = poses_of(bpy.data.objects["A"], SHOWN)
    assert np.array([one["transform_matrix"] for one in frames]) == pytest.approx(poses, abs=1e-4)
    assert np.loadtxt(tmp_path / "t.txt")[:, 0] == pytest.approx((np.array(SHOWN) - 1) / 24)


def test_binding_a_cut_back_plans_the_new_shot_and_the_old_one(scene, hero):
    for name, frames in [("A", (1, 12)), ("B", (13, 36)), ("A", (37, 48))]:
        api.bake(shot_of(camera=name, frames=frames, bind=True))
    assert planned_frames(bpy.data.objects["A"]) == PLANNED
