"""The audit of a cut that was made by hand, or by several bakes."""

import json
from pathlib import Path

import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.demo.figure import build_figure
from films import aimed, cut_by_hand, talk
from scenes import cuboid, walk_south, walker

ANA = (0.6, 0, 1.6)
BEN = (-0.6, 0, 1.6)


def of_the_edit(report):
    kinds = ("crossing", "jump_cut", "flash_frames", "speaker_unseen")
    return [(one.kind, one.first, one.last) for one in report.problems if one.kind in kinds]


@pytest.fixture
def singles():
    talk(seconds=9)
    return aimed("On Ana", (-0.8, -1.3, 1.65), ANA, 70), aimed("On Ben", (0.8, -1.3, 1.65), BEN, 70)


def test_shot_and_reverse_on_the_speakers_is_clean(singles):
    on_ana, on_ben = singles
    cut_by_hand((1, on_ana), (97, on_ben), (145, on_ana))
    report = api.audit_cut()
    assert (report.verdict, report.speaker_in_view, report.cuts) == ("clean", 100, (97, 145))
    assert [(shot.subject, shot.size) for shot in report.edit] == [(name, "close_up") for name in ("Ana", "Ben", "Ana")]


def test_a_reverse_from_the_other_side_crosses_the_line_twice(singles):
    cut_by_hand((1, singles[0]), (97, aimed("Over", (0.8, 1.3, 1.65), BEN, 70)), (145, singles[0]))
    assert of_the_edit(api.audit_cut()) == [("crossing", 97, 97), ("crossing", 145, 145)]


def test_a_close_shot_of_one_who_looks_out_of_the_nearer_edge_is_short_sided(singles):
    on_ana, on_ben = singles
    cut_by_hand((1, on_ana), (97, on_ben), (145, on_ana))
    on_ben.data.shift_x = -0.2  # he looks to the right, and is moved there
    problems = api.audit_cut().problems
    assert [(one.kind, one.first, one.last, one.subject) for one in problems] == [("short_sided", 97, 144, "Ben")]


def test_a_camera_on_the_line_may_be_cut_to_from_either_side(singles):
    on_the_line = aimed("Axis", (-0.1, 0, 1.65), ANA, 30)
    cut_by_hand((1, singles[0]), (30, on_the_line), (60, aimed("Over", (-0.8, 1.3, 1.65), ANA, 70)))
    assert "crossing" not in {one.kind for one in api.audit_cut().problems}


@pytest.mark.parametrize(
    ("location", "lens", "jumps"),
    [((-0.6, -1.5, 1.65), 80, 1), ((-0.6, -1.5, 1.65), 120, 0), ((0.4, -1.9, 1.65), 70, 0)],
)
def test_a_cut_jumps_unless_it_changes_the_size_or_the_angle(singles, location, lens, jumps):
    cut_by_hand((1, singles[0]), (50, aimed("Beside", location, ANA, lens)))
    assert of_the_edit(api.audit_cut(frames=(1, 96))) == [("jump_cut", 50, 50)] * jumps


def test_flash_frames_and_an_unseen_speaker_have_their_frames(singles):
    on_ana, on_ben = singles
    cut_by_hand((1, on_ana), (40, on_ben), (44, on_ana))
    report = api.audit_cut()
    assert of_the_edit(report) == [("flash_frames", 40, 43), ("speaker_unseen", 97, 144)]
    assert report.speaker_in_view == pytest.approx(100 * (216 - 4 - 48) / 216, abs=0.01)


@pytest.mark.parametrize(("frames", "verdict"), [(3, "clean"), (9, "bad")])
def test_something_that_passes_for_a_moment_is_listed_and_does_not_flaw_the_shot(singles, frames, verdict):
    cut_by_hand((1, singles[0]), (97, singles[1]), (145, singles[0]))
    board = cuboid("Board", (-0.1, -0.7, 0.5), (0.3, -0.65, 2))
    for frame, is_hidden in [(1, True), (110, False), (110 + frames, True)]:
        board.hide_render = is_hidden
        board.keyframe_insert("hide_render", frame=frame)
    report = api.audit_cut()
    assert [(one.first, one.last, one.obstacle) for one in report.problems] == [(110, 109 + frames, "Board")]
    assert report.verdict == verdict


def test_a_camera_that_looks_away_for_a_moment_is_not_pardoned(singles):
    on_ana, on_ben = singles
    cut_by_hand((1, on_ana), (97, on_ben), (145, on_ana))
    for frame, shift in [(99, 1), (100, 0)]:
        on_ben.data.shift_x = shift
        on_ben.data.keyframe_insert("shift_x", frame=frame)
    report = api.audit_cut()
    assert [(one.kind, one.first, one.last) for one in report.problems] == [("out_of_frame", 97, 99)]
    assert report.verdict == "flawed"


def test_one_walkers_line_is_the_way_that_she_goes():
    walker()
    left, right = (aimed(name, (2, y, 1.5), (2, 0, 1), 20) for name, y in (("Left", 5), ("Right", -5)))
    cut_by_hand((1, left), (24, right))
    assert of_the_edit(api.audit_cut()) == [("crossing", 24, 24)]


def test_with_no_target_each_shot_is_judged_by_its_own_subject_and_profile(run, hero):
    walk_south(hero, 96)
    build_figure("Other").location.x = 40
    cuboid("Wall", (20, -50, 0), (21, 50, 9))
    api.bake(api.Shot(target="Hero", camera="A", frames=(1, 48), bind=True))
    api.bake(api.Shot(target="Other", camera="B", frames=(49, 96), bind=True, profile="close_up"))
    assert run("audit", "--report cut.json --strict") == 0
    report = json.loads(Path("cut.json").read_text())
    assert report["fully_in_view"] == 100
    assert [(shot["camera"], shot["subject"]) for shot in report["edit"]] == [("A", "Hero"), ("B", "Other")]
    assert cli.main(["audit", "scene.blend", "--target", "Hero", "--require-visible", "51"]) == 3


def test_the_audit_of_a_directed_scene_finds_what_its_report_said():
    talk()
    directed = api.direct()
    audited = api.audit_cut()
    assert (audited.problems, audited.cuts, audited.verdict) == (directed.problems, directed.cuts, directed.verdict)
    assert audited.speaker_in_view == pytest.approx(directed.speaker_in_view, abs=0.3)
