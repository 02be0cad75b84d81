"""The verdict on cameras that an animator made: what each is evidently a shot of, and the cuts in its keys."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.audit.jumps import jumps_of
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.editorial.edit import read_edit, with_clips
from camerai.camerai_addon.blender.ui.verdicts import listed_shots, verdict_on
from camerai.camerai_addon.demo.figure import build_figure
from camerai.camerai_addon.geometry.lens import Lens
from edits import rows_in
from films import aimed, cut_by_hand
from scenes import cuboid, key


@pytest.fixture
def ana(scene):
    """She faces south, and her eyes are at 1.67 m."""
    scene.frame_end = 24
    return build_figure("Ana")


def audit(place=(0, -2.7, 1.5), aim=(0, 0, 1.45), **settings):
    bpy.context.scene.camera = aimed("Mine", place, aim, 50)
    return again(**settings)


def again(**settings):
    return api.audit(api.Shot(target="Ana", **settings))


def kinds(report):
    return [problem.kind for problem in report.problems]


@pytest.mark.parametrize(
    ("place", "aim", "kind"),
    [
        ((0.3, -1.2, 1.6), (0, 0, 1.55), None),
        ((0, -2.7, 1.5), (0, 0, 1.45), None),
        ((0, 6, 1.2), (0, 0, 0.9), None),
        ((1.8, 0.4, 1.6), (0, 0, 1.55), None),
        ((0, -2.7, 1), (0, 0, 1), "head_cut_off"),
        ((0, -1.6, 0.5), (0, 0, 0.5), "head_cut_off"),
        ((0.85, -2.7, 1.5), (0.85, 0, 1.45), "at_the_edge"),
        ((0, -2.7, 2.05), (0, 0, 2.05), "at_the_edge"),
        ((0, -60, 1.5), (0, 0, 1), "too_small"),
        ((0, 2.7, 1.5), (0, 0, 1.45), "face_turned_away"),
        ((3, -2.7, 1.5), (3, 0, 1.45), "out_of_frame"),
    ],
)
def test_a_camera_is_judged_by_what_it_is_a_shot_of(ana, place, aim, kind):
    for report in (audit(place, aim), api.audit_cut(["Ana"])):
        assert (kinds(report), report.verdict == "clean") == ([kind] if kind else [], not kind)
        assert report.not_in_view == (100 if kind == "out_of_frame" else 0)


def test_a_baked_chase_is_judged_on_the_whole_body(scene, ana):
    api.bake(api.Shot(target="Ana", camera="Chase"))
    scene.camera.data.lens *= 2.5
    assert again().reason.startswith("the subject is cropped")


def test_a_face_that_shows_through_a_gap_is_in_view(ana):
    cuboid("Bonnet", (-2, -0.6, 0), (2, -0.5, 1.4))
    cuboid("Roof", (-2, -0.6, 1.75), (2, -0.5, 2))
    report = audit((0, -4, 1.6))
    assert (report.fully_in_view, report.not_in_view, report.verdict) == (0, 0, "clean")


def test_the_back_of_a_head_is_fine_in_a_shot_over_its_shoulder(ana):
    ben = build_figure("Ben")
    ben.rotation_euler.z = np.pi
    key(ben, "location", [(0, -1.2, 0), (0, -1.21, 0)])
    assert audit((-0.6, 1.4, 1.65), (0, -1.2, 1.5)).verdict == "clean"
    assert [(shot.subject, shot.verdict) for shot in api.audit_cut(["Ana", "Ben"]).edit] == [("Ben", "clean")]


@pytest.mark.parametrize(("degrees", "verdict"), [(25, "clean"), (90, "bad"), (180, "bad")])
def test_a_picture_may_be_canted_but_not_overturned(scene, ana, degrees, verdict):
    audit((0, -9, 1), (0, 0, 1))
    scene.camera.rotation_euler.rotate_axis("Z", np.radians(degrees))
    assert again().verdict == verdict


def test_a_face_beyond_clip_end_is_bad(scene, ana):
    audit()
    scene.camera.data.clip_end = 2.5
    assert again().reason == "the subject is beyond Clip End in 100.0% of frames"


@pytest.mark.parametrize(("top", "reason"), [(1.25, ""), (1.47, "Worktop fills the foreground")])
def test_a_worktop_that_fills_half_of_the_picture_is_named(ana, top, reason):
    cuboid("Worktop", (-2, -2.2, 0), (2, -1.2, top))
    assert audit().reason == reason


@pytest.mark.parametrize(("depth", "gap", "reason"), [(9, 0.6, ""), (-1.6, 0.3, ""), (-1.6, 0.08, "Wall")])
def test_a_corridor_or_a_doorway_is_no_clutter_but_a_slit_is(ana, depth, gap, reason):
    cuboid("Wall", (-3, -9 if depth > 0 else -1.7, 0), (-gap, depth, 3))
    cuboid("Wall", (gap, -9 if depth > 0 else -1.7, 0), (3, depth, 3))
    assert audit((0, -4, 1.5)).reason[:4] == reason


def test_a_post_grows_out_of_a_head_unless_it_is_one_of_many(ana):
    cuboid("Post", (-0.07, 0.6, 0), (0.07, 0.7, 4))
    assert kinds(audit()) == ["post_behind_head"]
    cuboid("Beam", (0.4, 0.6, 0), (0.7, 0.7, 4))
    assert kinds(again()) == []


def test_depth_of_field_must_hold_the_subject(scene, ana):
    """At f/1, a 50 mm lens that is focused at 50 m spreads a point at 2.7 m over 2.4% of the picture."""
    audit()
    dof = scene.camera.data.dof
    dof.focus_distance = 50
    dof.aperture_fstop = 1
    assert again().verdict == "clean"
    dof.use_dof = True
    assert again().reason == "the subject is out of focus"
    dof.focus_object = mark = bpy.data.objects.new("Focus", None)
    scene.collection.objects.link(mark)
    scene.frame_end = 48
    key(mark, "location", [(0, 0, 1.6)] * 20 + [(0, 50, 1.6)])
    assert [(one.kind, one.first, one.last) for one in again().problems] == [("out_of_focus", 21, 48)]


@pytest.mark.parametrize(("start", "frames", "verdict"), [(-2, 72, "clean"), (0, 120, "bad")])
def test_a_locked_off_shot_may_have_an_entrance_and_an_exit_but_not_stay_empty(scene, ana, start, frames, verdict):
    scene.frame_end = frames
    key(ana, "location", [(start + frame / 18, 0, 0) for frame in range(frames)])
    report = audit((0, -4, 1.3), (0, 0, 1.3))
    assert (report.verdict, report.not_in_view > 0) == (verdict, True)


def test_a_thing_has_no_face_and_an_empty_is_a_guess(scene, ana):
    cuboid("Cup", (2, 0, 0), (2.1, 0.1, 0.1))
    assert api.bake(api.Shot(target="Cup", profile="close_up", frames=(1, 2))).target == "Cup"
    scene.collection.objects.link(bpy.data.objects.new("Mark", None))
    assert api.audit(api.Shot(target="Mark")).guessed == ("Mark",)


def test_an_audit_with_no_target_points_to_the_cast(ana, run, capsys):
    bpy.context.scene.camera = aimed("Mine", (0, -3, 1.5), (0, 0, 1.5), 50)
    assert run("audit", "") == 2
    assert "--cast" in capsys.readouterr().err


def test_a_push_in_that_hardly_moves_is_flawed(ana):
    assert audit((0, -3.5, 1.67), profile="push_in").reason == "the camera hardly makes its move"
    for last in (24, 96):
        assert api.bake(api.Shot(target="Ana", profile="push_in", camera="Baked", frames=(1, last))).verdict == "clean"


def test_a_face_that_is_a_guess_counts_for_half(scene, hero):
    report = api.bake(api.Shot(target="Hero", profile="close_up", frames=(1, 4)))
    assert (report.face_in_view, report.guessed) == (50, ("Hero",))
    assert "is a guess" in report.notes[-1]


@pytest.fixture
def turntable(scene, ana):
    """The camera's parent turns a quarter at frame 17, through a pillar, and its lens doubles at frame 33."""
    scene.frame_end = 48
    scene.camera = aimed("Mine", (0, -6, 1.4), (0, 0, 1.2), 35)
    scene.camera.parent = pivot = bpy.data.objects.new("Pivot", None)
    scene.collection.objects.link(pivot)
    cuboid("Pillar", (-0.3, -4.5, 0), (0.3, -4, 3))
    for frame, turn in [(1, -np.pi / 4), (17, np.pi / 4)]:
        pivot.rotation_euler.z = turn
        pivot.keyframe_insert("rotation_euler", frame=frame)
    for curve in fcurves_of(pivot):
        curve.keyframe_points[0].interpolation = "CONSTANT"
    key(scene.camera.data, "lens", [35] * 32 + [70])
    return scene.camera


def test_a_jump_between_keys_is_a_cut_and_keeps_the_rules_of_one(turntable):
    for report in (again(), api.audit_cut(["Ana"])):
        assert (report.cuts, report.problems, report.verdict) == ((17, 33), (), "clean")
    key(turntable.data, "lens", [35] * 32 + [42] * 16)
    for report in (again(), api.audit_cut(["Ana"])):
        assert (kinds(report), report.verdict) == (["jump_cut"], "flawed")


def test_the_panel_has_the_worst_of_the_shots_that_one_marker_shows(scene, turntable):
    cut_by_hand((1, turntable))
    key(turntable.data, "lens", [35] * 32 + [200] * 16)
    scene.camerai.film.actors.add().object = bpy.data.objects["Ana"]
    assert bpy.ops.camerai.audit_cut() == {"FINISHED"}
    assert verdict_on(scene, listed_shots(scene)[0]).level == "bad"


def test_the_exports_cut_where_the_keys_jump(scene, turntable, run):
    edit = with_clips(scene, read_edit(scene, range(20, 49)), Path("clips/####"), 8, is_preview=True)
    assert [(event.number, event.clip.frames) for event in edit.events] == [(2, range(17, 33)), (3, range(33, 57))]
    assert run("export", "--edit cut.csv") == 0
    assert [(row["first"], row["last"]) for row in rows_in("cut.csv")] == [("1", "16"), ("17", "32"), ("33", "48")]
    assert run("audit", "--target Ana --frames 15:18 --transforms poses.json") == 0
    assert [frame["shot"] for frame in json.loads(Path("poses.json").read_text())["frames"]] == [1, 1, 2, 2]


@pytest.mark.parametrize("held", [1, 2, 3, 4])
def test_stepped_animation_cuts_only_where_it_jumps_further(held):
    frames = np.arange(72)
    steps = (frames // held * held).clip(12, 60)
    eyes = np.outer(0.2 * steps + 6 * (frames >= 36), [1, 0, 0])
    lens = Lens(np.ones((72, 2)), np.zeros((72, 2)))
    assert jumps_of(eyes, np.tile(np.eye(3), (72, 1, 1)), lens, 24) == [36]


def test_a_shot_of_one_frame_has_two_cuts():
    eyes = np.array([(0, 0, 0)] * 10 + [(3, 0, 0)] + [(0, 2, 0)] * 10, float)
    lens = Lens(np.ones((21, 2)), np.zeros((21, 2)))
    assert jumps_of(eyes, np.tile(np.eye(3), (21, 1, 1)), lens, 24) == [10, 11]
