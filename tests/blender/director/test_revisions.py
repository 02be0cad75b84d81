"""A directed shot is an ordinary shot, and a revision keeps what was approved."""

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon.blender.saved.shot import load_shot
from films import crossings, eyes_of, is_in_picture, marked, place_at, seen_at, talk
from scenes import cuboid, keys_of, poses_of

PUSH_AND_LOW = """
version = 1

[shots.push]
profile = "push_in"

[shots.low]
profile = "low_angle"

[needs.speech.shares]
push = 0.4
low = 0.3
"""
DESCENT = """
version = 1

[shots.descent]
mounts = "crane"
constraint = [
    { kind = "visibility" },
    { kind = "span", span = 3 },
    { kind = "height", above = [1, 0] },
]

[needs.speech.shares]
descent = 0.2
"""


@pytest.fixture
def directed():
    talk(seconds=30)
    return api.direct()


def film():
    """The camera's matrix at every sixth frame."""
    scene = bpy.context.scene
    return {frame: (place_at(frame), np.array(scene.camera.matrix_world))[1] for frame in range(1, scene.frame_end, 6)}


def changed_since(before, tolerance=1e-4):
    return [frame for frame, matrix in film().items() if abs(matrix - before[frame]).max() > tolerance]


def out_of_focus(frame, name):
    """The metres between an actor's eyes and the plane of focus."""
    place_at(frame)
    camera = bpy.context.scene.camera
    assert camera.data.dof.use_dof
    return abs(-(camera.matrix_world.inverted() @ eyes_of(name)).z - camera.data.dof.focus_distance)


def test_a_style_file_alone_adds_a_dolly_push_in_and_a_low_angle_single(scene, tmp_path):
    talk(seconds=30)
    (tmp_path / "drama.toml").write_text(PUSH_AND_LOW)
    report = api.direct(style=tmp_path / "drama.toml")
    assert report.verdict == "clean" and not crossings(marked())

    push = next(shot for shot in report.edit if "Push-In" in shot.camera)
    track = poses_of(scene.objects[push.camera], range(push.first, push.last + 1))[:, :3, 3]
    assert push.mount == "dolly" and np.linalg.svd(track - track[0])[1][1] < 1e-3 and np.ptp(track[:, 2]) < 1e-4
    assert seen_at(push.first, push.subject)[2] > 2.5 * seen_at(push.last, push.subject)[2]
    low = next(shot for shot in report.edit if "Low Angle" in shot.camera)
    assert is_in_picture(low.first, low.subject) and place_at(low.first)[2] < 0.5

    before = film()
    bpy.ops.camerai.rebake_all()
    assert api.direct().edit == report.edit and not changed_since(before)


def test_a_crane_comes_down_as_its_profile_does(tmp_path):
    talk(seconds=30)
    (tmp_path / "crane.toml").write_text(DESCENT)
    descent = next(shot for shot in api.direct(style=tmp_path / "crane.toml").edit if shot.mount == "crane")
    assert place_at(descent.first)[2] - place_at(descent.last)[2] == pytest.approx(1, abs=0.1)


def test_a_share_that_no_shot_can_meet_is_reported(tmp_path):
    talk(seconds=10)
    (tmp_path / "long.toml").write_text(PUSH_AND_LOW.replace('"push_in"', '"push_in"\nshortest = 72'))
    (note,) = api.direct(style=tmp_path / "long.toml").notes
    assert note.startswith("The style has a share for Push-In, but")


def test_baking_a_cut_of_actors_of_two_sizes_again_leaves_its_cameras_the_directors():
    _, ben = talk(seconds=10)
    ben.scale = (0.7, 0.7, 0.7)
    api.direct(style="hand_held")
    bpy.ops.camerai.rebake_all()
    assert not api.direct(seed=1).notes


def test_a_lock_does_not_hold_its_cameras_other_shots_once_they_fail(scene, directed):
    cameras = [shot.camera for shot in directed.edit]
    locked, other, *_ = (shot for shot in directed.edit if shot.camera == max(cameras, key=cameras.count))
    lock = api.Note(frames=(locked.first, locked.last), camera=locked.camera)
    api.direct(notes=[lock])
    scene.objects[locked.subject].location.y += 0.45
    report = api.direct(focus=True)
    assert all(shot.verdict == "clean" for shot in report.edit if shot.first != locked.first)
    assert is_in_picture(other.first, other.subject)
    assert f"The depth of field of {locked.camera} was left as it is" in " ".join(report.notes)


def test_baking_an_unchanged_cut_again_gives_the_same_keys_and_locks_nothing(directed):
    before = film()
    bpy.ops.camerai.rebake_all()
    assert not changed_since(before)
    scene = bpy.context.scene
    camera = scene.objects[directed.edit[1].camera]
    shown = [shot for shot in directed.edit if shot.camera == camera.name]
    assert api.bake(load_shot(scene, camera)).frames == (shown[0].first, shown[-1].last)  # and no spare ones
    assert not api.direct(pace=2).notes


def test_a_camera_with_another_lens_finds_a_new_place_on_the_same_side(scene, directed):
    shot = directed.edit[1]
    place, span = place_at(shot.first), seen_at(shot.first, shot.subject)[2]
    scene.camerai.camera = scene.objects[shot.camera]
    scene.camerai.camera.camerai.profile.lens = 30
    bpy.ops.camerai.bake_profile()
    assert seen_at(shot.first, shot.subject)[2] == pytest.approx(span, rel=0.3)
    assert np.linalg.norm(place_at(shot.first) - place) > 0.3 and not crossings(marked())


def test_a_note_changes_only_its_shots_and_their_neighbours_and_so_does_dropping_it(directed):
    before = film()
    starts = np.array([*(shot.first for shot in directed.edit), 721])
    allowed = range(starts[starts <= 460][-2], starts[starts > 500][1])
    for notes in ([api.Note(frames=(460, 500), actor="Ben", size="full")], []):
        report = api.direct(notes=notes)
        assert set(changed_since(before)) <= set(allowed)
        assert (seen_at(480, "Ben")[2] > 1.7) == bool(notes)
        assert "unmet_note" not in {problem.kind for problem in report.problems}


def test_a_dragged_cut_keeps_both_cameras_and_every_other_cut(scene, directed):
    cut = directed.edit[2].first
    next(marker for marker in scene.timeline_markers if marker.camera and marker.frame == cut).frame += 15
    dragged = marked()
    places = [place_at(shot.last) for shot in dragged]
    report = api.direct()
    assert marked() == dragged and not [note for note in report.notes if "beyond its bake" in note]
    assert np.allclose([place_at(shot.last) for shot in dragged], places)


def test_after_a_change_to_the_animation_the_cuts_and_cameras_stay_and_follow(scene, directed):
    shots = marked()
    scene.objects["Ana"].location.x += 0.3
    report = api.direct()
    assert marked() == shots and report.verdict == "clean"
    assert all(is_in_picture(shot.first, shot.subject) for shot in report.edit)


@pytest.mark.parametrize("update", [api.direct, lambda: bpy.ops.camerai.rebake_all()])
def test_only_a_shot_that_no_longer_works_is_replaced(directed, update):
    blocked = directed.edit[1]
    place = place_at(blocked.first)
    others = {shot.first: place_at(shot.first) for shot in directed.edit if shot.camera != blocked.camera}
    cuboid("Crate", place - 0.03, place + 0.03)
    update()
    report = api.audit_cut()
    assert report.cuts == directed.cuts and not report.collisions
    assert np.linalg.norm(place_at(blocked.first) - place) > 0.1
    assert np.mean([np.allclose(place_at(frame), old) for frame, old in others.items()]) > 0.6


@pytest.mark.parametrize("jumps", [(60, 60), (100, 103)])
def test_a_teleport_is_one_cut_and_no_flash(jumps):
    for rig, jump in zip(talk(seconds=10), jumps, strict=True):
        rig.keyframe_insert("location", frame=jump - 1)
        rig.location.x += 30
        rig.keyframe_insert("location", frame=jump)
    report = api.direct()
    assert len(set(jumps) & set(report.cuts)) == 1
    assert min(shot.last - shot.first for shot in report.edit) > 12


def test_the_focus_is_on_who_speaks_and_racks_within_a_shot_of_both(scene, tmp_path):
    talk(seconds=9)
    style = tmp_path / "wide.toml"
    style.write_text("version = 1\n[shots.master]\nangles = 45\n[needs.speech.shares]\nmaster = 1")
    report = api.direct(style=style, pace=20, focus=True)
    assert [shot.camera for shot in report.edit] == ["Master"]
    assert out_of_focus(60, "Ana") < 0.05 and out_of_focus(125, "Ben") < 0.05 < out_of_focus(125, "Ana") - 0.5
    keys = keys_of(scene.camera.data)
    bpy.ops.camerai.rebake_all()
    assert np.allclose(
        *([value for curve in one.values() for value in np.ravel(curve)] for one in (keys, keys_of(scene.camera.data))),
        atol=1e-4,
    )

    assert not api.direct(notes=[api.Note(frames=(150, 200), actor="Ben")]).notes
    assert out_of_focus(175, "Ben") < 0.05
    api.direct(focus=False)
    assert not any(camera.dof.use_dof for camera in bpy.data.cameras)
