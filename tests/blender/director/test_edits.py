"""What the director makes of a scene by itself."""

from itertools import pairwise

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.data import cache
from camerai.camerai_addon.demo.figure import build_figure, walk
from films import FPS, crossings, is_in_picture, marked, place_at, seen_at, talk
from scenes import collection_of, cuboid, hero_on_a_floor, instance_of, keys_of, poses_of

FROM_THE_WAIST = 1.0  # metres from the waist to just over the head
OF_THE_EDIT = {"crossing", "jump_cut", "flash_frames", "speaker_unseen", "collision"}


def faults(report):
    return [str(problem) for problem in report.problems if problem.kind in OF_THE_EDIT]


@pytest.mark.parametrize("seed", range(3))
def test_a_dialogue_is_established_and_cut_to_the_speaker_on_one_side_of_the_line(seed):
    talk(seconds=40)
    report = api.direct(seed=seed)
    shots = marked()
    assert shots == [(shot.first, shot.last, shot.camera) for shot in report.edit]
    assert not crossings(shots) and not faults(report)
    assert report.edit[0].camera == "Master"
    assert all(is_in_picture(1, name) and seen_at(1, name)[2] > FROM_THE_WAIST for name in ("Ana", "Ben"))
    for frame, speaker in [(120, "Ben"), (180, "Ana"), (240, "Ben"), (460, "Ana")]:
        assert is_in_picture(frame, speaker)
    assert len({shot.camera for shot in shots}) < len(shots)
    assert all(shot.why for shot in report.edit)
    assert all((place_at(shot.first) == place_at(shot.last)).all() for shot in shots)
    assert min(shot.last - shot.first for shot in shots) >= 24


def test_singles_match_and_look_at_each_other_and_a_long_speech_gets_a_reaction():
    talk(seconds=40)
    report = api.direct()
    singles = [shot for shot in report.edit if shot.size not in ("full", "wide") and "Two-Shot" not in shot.camera]
    places = {name: [seen_at(one.first, name)[0] for one in singles if one.subject == name] for name in ("Ana", "Ben")}
    assert max(places["Ana"]) < 0.5 < min(places["Ben"]) or max(places["Ben"]) < 0.5 < min(places["Ana"])
    reverses = [
        (old, new) for old, new in pairwise(singles) if old.last + 1 == new.first and old.subject != new.subject
    ]
    assert np.mean([(old.size, old.lens) == (new.size, new.lens) for old, new in reverses]) > 0.6
    assert any(shot.subject == "Ana" and 217 < shot.first < shot.last < 432 for shot in singles)
    assert seen_at(singles[-1].last, singles[-1].subject)[2] < seen_at(singles[0].first, singles[0].subject)[2]


def test_the_pace_sets_the_mean_length_and_a_seed_gives_its_own_edit_every_time():
    talk(seconds=40)
    for pace in (2, 8):
        assert 40 / len(api.direct(pace=pace).edit) == pytest.approx(pace, rel=0.3)
    first, other, again = (api.direct(pace=4, seed=seed).edit for seed in (1, 2, 1))
    assert first == again != other
    cache.forget()
    assert api.direct().edit == first


def test_a_brisk_edit_does_not_cut_from_master_to_master_in_its_first_two_seconds(scene):
    talk(seconds=10)
    scene.timeline_markers.clear()
    for seed in range(6):
        second = api.direct(pace=2, seed=seed).edit[1]
        assert second.first > 2 * FPS or not second.camera.startswith("Master")


def test_the_styles_are_closer_or_hand_held():
    talk()

    def typical_span(style):
        return np.mean([seen_at(shot.first, shot.subject)[2] for shot in api.direct(style=style).edit[1:]])

    assert typical_span("Intimate") < typical_span("classic")
    report = api.direct(style="hand-held")
    assert not faults(report) and 0 < np.linalg.norm(place_at(1) - place_at(20)) < 0.03


def test_an_upright_picture_keeps_the_eyes_high_and_the_master_whole(scene):
    talk()
    scene.render.resolution_x, scene.render.resolution_y = 1080, 1920
    report = api.direct()
    assert not faults(report) and all(is_in_picture(1, name) for name in ("Ana", "Ben"))
    close = [shot for shot in report.edit if shot.size not in ("full", "wide")]
    assert close and all(0.55 < seen_at(shot.first, shot.subject)[1] < 0.83 for shot in close)


def test_an_upright_master_of_two_who_stand_close_shows_who_speaks(scene):
    for rig in talk():
        rig.location.x *= 0.85
    scene.render.resolution_x, scene.render.resolution_y = 1080, 1920
    assert api.direct().edit[0].camera == "Master"
    assert seen_at(1, "Ana")[2] < 3.2


def test_an_upright_close_up_keeps_an_actor_who_dodges_and_reports_the_whip(scene):
    ana, _ = talk(seconds=6)
    scene.render.resolution_x, scene.render.resolution_y = 1080, 1920
    head = ana.pose.bones["head"]
    for frame, turn, aside in [(61, 0, 0), (73, -1.2, 0.5), (85, 0, 0)]:
        head.rotation_euler = (0, turn, 0)
        head.keyframe_insert("rotation_euler", frame=frame)
        ana.location.y = aside
        ana.keyframe_insert("location", frame=frame)
    (shot,) = api.direct(notes=[api.Note(frames=(1, 144), actor="Ana", size="close_up")]).edit
    assert all(is_in_picture(frame, "Ana") for frame in range(55, 90)) and shot.reason == "the camera whips"


def test_a_walker_is_followed_round_a_corner(scene):
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    cuboid("House", (-20, 1.5, 0), (12.5, 30, 6))
    scene.frame_end = walk(build_figure("Ana"), np.array([[0.0, 0, 0], [14, 0, 0], [14, 14, 0]]), 24)
    report = api.direct()
    assert not faults(report) and len(report.edit) > 2 and "free" in {shot.mount for shot in report.edit}
    assert all(is_in_picture(frame, "Ana") for frame in range(1, scene.frame_end, 7))


def test_one_who_enters_is_shown_with_the_others_and_nobody_is_filmed_while_absent():
    *_, cy = talk(("Ana", "Ben", "Cy"))
    for part in cy.children:
        for frame, is_hidden in [(1, True), (260, False)]:
            part.hide_render = is_hidden
            part.keyframe_insert("hide_render", frame=frame)
    report = api.direct()
    assert not any(shot.subject == "Cy" and shot.first < 255 for shot in report.edit)
    assert all(is_in_picture(290, name) for name in ("Ana", "Ben", "Cy"))


def test_one_who_passes_through_a_dialogue_is_seen(scene):
    talk(seconds=16)
    cuboid("Screen", (-3.1, 2, 0), (3, 2.1, 3))
    walk(build_figure("Cy"), np.array([[2.0, 4, 0], [-4, 4, 0], [-4, 1.2, 0], [4, 1.2, 0], [4, 4, 0], [0, 4, 0]]), 24)
    api.direct(["Ana", "Ben", "Cy"])
    assert sum(is_in_picture(frame, "Cy") for frame in range(120, 250)) > 30


def test_two_whom_a_wall_parts_have_no_line_and_each_is_shown_speaking():
    ana, ben = talk()
    cuboid("Wall", (-0.1, -5, 0), (0.1, 5, 3))
    ana.location.x, ben.location.x = 2.5, -2.5
    ana.rotation_euler.z, ben.rotation_euler.z = 0, np.pi
    report = api.direct()
    assert not faults(report)
    assert {shot.subject for shot in report.edit if shot.size in ("full", "wide")} == {"Ana", "Ben"}


def test_a_crowd_has_eight_principals_and_a_master_of_all():
    names = [f"Extra {number}" for number in range(10)]
    collection_of("Guests", *talk(names, seconds=8))
    report = api.direct(["guests"])
    assert "only these get shots of their own" in report.notes[0] and not faults(report)
    assert all(is_in_picture(1, name) for name in names)


@pytest.mark.parametrize("frames", [1, 2, 30])
def test_a_box_in_a_moment_is_one_shot(scene, frames):
    hero_on_a_floor()
    scene.frame_end = frames
    assert [(shot.first, shot.last) for shot in api.direct().edit] == [(1, frames)]


def test_without_a_cast_it_takes_the_selected_characters_else_the_animated_ones(scene):
    ana, *_ = talk(("Ana", "Ben", "Cy"), seconds=3)
    scene.objects["Room"].select_set(True)
    assert api.direct().target == "Ana, Ben, Cy"
    ana.children[0].select_set(True)
    assert api.direct().target == "Ana, Ben, Cy"  # which was saved
    report = api.direct([])
    assert report.target == "Ana" and "leaves out Ben, Cy" in report.notes[0]


def test_an_instanced_rig_is_an_animated_character(scene):
    ana, _ = talk(seconds=3)
    instance_of(collection_of("Asset", ana, *ana.children, linked=False), "Guest")
    assert api.direct().target == "Ben, Guest"


@pytest.mark.parametrize("new", [200, 130, 50])
def test_under_time_stretching_blender_cuts_where_the_report_says(scene, new):
    talk()
    scene.render.frame_map_new = new
    scene.frame_end = 240
    report = api.direct(pace=2.5)
    assert marked() == [(shot.first, shot.last, shot.camera) for shot in report.edit]


def test_directing_leaves_the_actors_the_frame_and_no_spare_data_behind(scene):
    ana, _ = talk(seconds=10)
    keys = keys_of(ana)
    scene.frame_set(33)
    for seed in range(3):
        cameras = {shot.camera for shot in api.direct(seed=seed).edit}
    assert scene.frame_current == 33 and keys_of(ana) == keys
    assert len(bpy.data.cameras) == len(cameras) and len(bpy.data.actions) == 2 + len(cameras)
    assert len(bpy.data.scenes) == 1
    assert np.isfinite(poses_of(scene.camera, [1, 100])).all()
