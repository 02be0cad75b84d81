"""What the audit says of faces and of subjects that do not render, and its verdict."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.demo.figure import build_figure, walk
from camerai.camerai_addon.demo.shapes import shader_nodes
from scenes import camera, collection_of, cuboid, key
from sets import profile_of


@pytest.fixture
def ana(scene):
    """She faces a camera that has her in a medium shot."""
    scene.frame_end = 48
    scene.camera = camera("Mine", (0, -2.7, 1.5))
    return build_figure("Ana")


def audit(profile="medium"):
    return api.audit(api.Shot(target="Ana", profile=profile))


def spans(report):
    return [(problem.first, problem.last, problem.kind, problem.obstacle) for problem in report.problems]


def test_a_face_that_is_turned_away_is_a_problem_only_in_a_shot_that_is_about_it(scene, ana):
    key(ana, "rotation_euler", [(0, 0, 0)] * 24 + [(0, 0, np.pi)])
    report = audit()
    assert (report.fully_in_view, report.face_in_view, report.verdict) == (100, 50, "bad")
    assert spans(report) == [(25, 48, "face_turned_away", None)]
    from_behind = profile_of({"kind": "visibility", "part": "head"}, {"kind": "vantage", "horizontal": [100, 180]})
    assert audit(from_behind).face_in_view == 50
    assert "face_turned_away" not in [problem.kind for problem in audit(from_behind).problems]
    assert spans(audit(None)) == spans(report)
    scene.camera.location = (0, -7, 1)
    assert (audit(None).face_in_view, audit(None).verdict) == (50, "clean")


def test_a_profile_of_the_first_release_that_shows_the_back_of_a_head_is_bad(ana):
    ana.rotation_euler.z = np.pi
    report = audit(api.Profile.from_toml('version = 1\n[[constraint]]\nkind = "visibility"\npart = "head"'))
    assert (report.fully_in_view, report.verdict) == (100, "bad")
    assert report.reason == "a face is not seen where it should be, in 100.0% of frames"


def test_a_full_shot_from_behind_is_off_its_brief(ana):
    api.bake(api.Shot(target="Ana", profile="full", camera="Mine"))
    assert audit("full").verdict == "clean"
    ana.rotation_euler.z = np.pi
    assert audit("full").reason.endswith("from the wrong side")


def test_a_hidden_face_names_what_hides_it(ana):
    key(cuboid("Lamp", (-0.1, -1, 1.5), (0.1, -0.9, 1.7)), "location", [(0, 0, 0)] * 18 + [(2, 0, 0)])
    assert spans(audit()) == [(1, 18, "face_hidden", "Lamp")]


def test_another_actor_hides_a_face_with_their_head_and_not_with_the_box_round_it(scene, ana):
    ben = build_figure("Ben")
    ben.rotation_euler.z = np.pi / 4  # so that the corners of the box reach 0.15 m aside, and the head 0.11 m
    key(ben, "location", [(0, -1, 0)] * 24 + [(0.145, -1, 0)])
    scene.camera.location.z = 1.67
    assert audit().face_in_view == 50


@pytest.mark.parametrize(
    ("place", "kind"), [((0, -6, 1.5), "too_wide"), ((0, -2.2, 0.4), "wrong_height"), ((0, -2.7, 1.5), None)]
)
def test_a_shot_that_is_off_its_brief_is_flawed(scene, ana, place, kind):
    scene.camera.location = place
    scene.camera.rotation_euler.x = np.pi / 2 + np.arctan2(1.5 - place[2], -place[1])
    report = audit()
    assert [problem.kind for problem in report.problems] == ([kind] if kind else [])
    assert (report.off_brief, report.verdict) == ((100, "flawed") if kind else (0, "clean"))


def test_a_shot_from_over_the_line_is_from_the_wrong_side(ana):
    build_figure("Partner").location.x = 1
    line = {"kind": "line", "other": "partner"}
    face = {"kind": "visibility", "part": "face"}
    assert spans(audit(profile_of(face, line | {"side": "left"}))) == [(1, 48, "wrong_side", None)]
    assert spans(audit(profile_of(face, line | {"side": "right"}))) == []


def test_a_partner_who_is_missing_or_unwanted_is_named(ana):
    partner = build_figure("Ben")
    for x, profile, kind in [
        (6, "two_shot", "left_out"),
        (6, "medium_two_shot", "out_of_frame"),
        (0.7, "clean_single", "intrusion"),
    ]:
        partner.location.x = x
        report = api.audit(api.Shot(target="Ana", profile=profile, roles={"partner": "Ben"}))
        assert report.verdict != "clean"
        assert any(one.kind == kind and one.subject.startswith("Ben") for one in report.problems if one.subject)


def test_a_shot_of_the_eyes_alone_may_leave_the_mouth_out(ana):
    eyes = profile_of({"kind": "visibility", "part": "eyes"}, {"kind": "span", "part": "eyes", "span": 0.1})
    assert api.bake(api.Shot(target="Ana", profile=eyes, camera="Eyes", lens=200)).verdict == "clean"


def test_a_camera_that_shakes_on_every_frame_is_flawed(scene, ana):
    key(scene.camera, "rotation_euler", [(np.pi / 2, 0, -0.01), (np.pi / 2, 0, 0.01)] * 24)
    assert audit().verdict == "flawed"


def test_a_jerk_of_the_camera_is_a_whip(scene, ana):
    key(scene.camera, "rotation_euler", [(np.pi / 2, 0, turn) for turn in [-0.2] * 24 + [0, 0.2]])
    (problem,) = audit().problems
    assert problem.kind == "whip" and problem.first <= 25 <= problem.last


def test_a_subject_that_is_switched_off_is_not_in_view(ana):
    for skin in ana.children:
        key(skin, "hide_render", [False] * 12 + [True])
    report = audit()
    assert (report.fully_in_view, report.not_in_view, report.face_in_view, report.verdict) == (25, 75, 25, "bad")
    assert spans(report) == [(13, 48, "not_rendered", None)]


def use_engine(scene, engine):
    if engine != "EEVEE":  # the default, under whichever name this Blender has for it
        scene.render.engine = engine


def switch(objects, name):
    collection_of("Switched", *objects)
    branch = bpy.context.view_layer.layer_collection.children["Switched"]
    for obj in objects:
        if name == "shader":
            material = obj.data.materials[0] = bpy.data.materials.new("Holdout")
            nodes = shader_nodes(material)
            material.node_tree.links.new(nodes.new("ShaderNodeHoldout").outputs[0], nodes["Material Output"].inputs[0])
        elif name in ("is_holdout", "is_shadow_catcher", "visible_camera"):
            setattr(obj, name, name != "visible_camera")
    branch.holdout = "holdout" in name.split()
    branch.indirect_only = "indirect" in name.split()


# What each engine renders of an object with a switch, as seen in renders by Blender 5.0.
RENDERED = {
    "indirect": {"CYCLES": "nothing", "EEVEE": "itself"},
    "holdout": {"CYCLES": "a hole", "EEVEE": "a hole"},
    "indirect holdout": {"CYCLES": "a hole", "EEVEE": "a hole"},
    "is_holdout": {"CYCLES": "a hole", "EEVEE": "a hole"},
    "is_shadow_catcher": {"CYCLES": "a hole", "EEVEE": "itself"},
    "visible_camera": {"CYCLES": "nothing", "EEVEE": "nothing"},
}


@pytest.mark.parametrize("engine", ["CYCLES", "EEVEE", "BLENDER_WORKBENCH"])
@pytest.mark.parametrize("name", RENDERED)
def test_a_switch_counts_as_the_scenes_engine_treats_it(scene, ana, name, engine):
    use_engine(scene, engine)
    rendered = RENDERED[name].get(engine, "itself")
    screen = cuboid("Screen", (-1, -1, 0), (1, -0.9, 3))
    switch([screen], name)
    assert audit().fully_in_view == (100 if rendered == "nothing" else 0)

    bpy.data.batch_remove([screen, bpy.data.collections["Switched"]])
    switch(ana.children, name)
    assert audit().fully_in_view == (100 if rendered == "itself" else 0)


def test_a_subject_whose_shader_is_a_holdout_is_not_in_view(ana):
    switch(ana.children, "shader")
    assert spans(audit()) == [(1, 48, "not_rendered", None)]


def test_a_wall_that_clip_start_cuts_away_hides_nothing(scene, ana):
    cuboid("Wall", (-3, -2, 0), (3, -1.9, 3))
    assert audit().face_in_view == 0
    scene.camera.data.clip_start = 1.2
    assert audit().face_in_view == 100


def test_strict_exits_with_3_unless_the_verdict_is_clean(ana, run, capsys):
    flags = "--target Ana --profile medium --strict --report report.json"
    assert run("audit", flags) == 0
    assert "Clean: " in capsys.readouterr().out
    bpy.data.objects["Ana"].rotation_euler.z = np.pi
    assert run("audit", flags) == 3
    assert "Mine is bad: a face is not seen" in capsys.readouterr().err
    assert json.loads(Path("report.json").read_text())["verdict"] == "bad"
    assert run("audit", flags.replace("--strict", "")) == 0


def test_takes_that_are_all_in_view_are_told_apart_by_their_score(scene, ana):
    scene.frame_end = walk(ana, np.array([[0.0, 0, 0], [0, -4, 0], [4, -4, 0]]), 24)
    takes = api.bake(api.Shot(target="Ana", profile="medium", takes=4, camera="Takes")).takes
    scores = [take.score for take in takes]
    assert {take.fully_in_view for take in takes} == {100}
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]
    assert scene.camera.camerai.score == pytest.approx(scores[0])
