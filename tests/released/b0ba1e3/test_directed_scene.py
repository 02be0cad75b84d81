"""A scene that b0ba1e3 directed, and that its user then worked on."""

from pathlib import Path

import bpy
from camerai import api
from released.comparing import differences, read_json, settings_by_name, without

TALK = read_json(Path(__file__).parent / "expected/talk.json")
LOCKED_CUT = 314
KEPT_SHOTS = {
    "Ana Medium Close-Up": range(31, 62),  # locked by a note
    "Ben Medium": range(134, 170),  # its keys were raised
    "Ana Full Shot": range(242, 278),  # its lens was changed
}


def cuts_in(scene):
    """The first frame of each shot, and its camera."""
    return sorted((marker.frame, marker.camera.name) for marker in scene.timeline_markers if marker.camera)


def plain_markers_in(scene):
    return sorted((marker.frame, marker.name) for marker in scene.timeline_markers if not marker.camera)


def camera_at(scene, frame):
    scene.frame_set(frame)
    camera = scene.camera
    return {
        "name": camera.name,
        "location": list(camera.location),
        "rotation_euler": list(camera.rotation_euler),
        "data": {"lens": camera.data.lens},
    }


def kept_shots_in(scene):
    return [camera_at(scene, frame) for frames in KEPT_SHOTS.values() for frame in frames]


def strips_of(scene):
    editor = scene.sequence_editor
    return editor.strips if hasattr(editor, "strips") else editor.sequences


def cuts_in_strips(scene):
    strips = [strip for strip in strips_of(scene) if strip.type == "SCENE"]
    first = "left_handle" if hasattr(strips[0], "left_handle") else "frame_final_start"
    return sorted((getattr(strip, first), strip.scene_camera.name) for strip in strips)


def test_it_has_every_setting_note_and_marker_that_was_saved(talk):
    assert differences(TALK["film"], talk.camerai.film) == []
    assert talk.camerai.film.version > 0
    assert differences(TALK["cameras"], settings_by_name(talk.objects)) == []
    assert differences(TALK["markers"], talk.timeline_markers) == []


def test_it_plays_the_same_shots_and_has_a_strip_for_each(talk):
    for shot in TALK["shots"]:
        assert differences(shot["camera"], camera_at(talk, shot["first"]), tolerance=1e-4) == []
    assert cuts_in_strips(bpy.data.scenes["Scene Edit"]) == cuts_in(talk)


def test_directing_again_keeps_the_settings_the_locks_and_the_changed_cameras(talk):
    kept = kept_shots_in(talk)
    assert {camera["name"] for camera in kept} == KEPT_SHOTS.keys()
    bpy.ops.camerai.direct()

    assert kept_shots_in(talk) == kept
    assert LOCKED_CUT in dict(cuts_in(talk))
    assert differences(without(TALK["film"], "speech"), talk.camerai.film) == []
    assert Path(bpy.path.abspath(talk.camerai.film.speech)).samefile("talk.vtt")
    assert talk.objects["Doorway"].animation_data is None


def test_another_pace_replaces_the_directors_own_cuts_and_none_of_the_users_work(talk):
    before = cuts_in(talk)
    kept = kept_shots_in(talk)
    report = api.direct(pace=10)

    cuts = cuts_in(talk)
    assert not dict(before).keys() <= dict(cuts).keys()
    assert cuts == [(shot.first, shot.camera) for shot in report.edit]
    assert plain_markers_in(talk) == [(30, "Music in"), (98, "Ana: looks up"), (206, "Ben: shrugs")]
    assert kept_shots_in(talk) == kept
    assert differences(TALK["film"]["notes"], talk.camerai.film.notes) == []


def test_the_cameras_that_the_user_left_alone_are_still_the_directors_to_remove(talk):
    bpy.data.scenes.remove(bpy.data.scenes["Scene Edit"])  # whose strips use them
    other_frames = [(1, 30), (62, 133), (170, 241), (278, 360)]
    notes = [api.Note(frames=frames, camera="Doorway") for frames in other_frames]
    api.direct(notes=[*notes, api.Note(frames=(31, 61), camera="Ana Medium Close-Up")])
    assert {obj.name for obj in talk.objects if obj.type == "CAMERA"} == {"Doorway", *KEPT_SHOTS}


def test_a_cut_that_the_user_renamed_is_still_not_read_as_speech(talk):
    assert api.audit_cut(speech="", frames=(90, 133)).speech is None
    talk.timeline_markers.new("Ana: a line", frame=100)
    assert api.audit_cut(speech="", frames=(90, 133)).speech is not None


def test_to_sequencer_replaces_its_own_strips_and_keeps_the_users(talk):
    talk.timeline_markers["Ben Medium"].frame = 140
    bpy.ops.camerai.to_sequencer()
    edit = bpy.data.scenes["Scene Edit"]
    assert len(bpy.data.scenes) == 2
    assert cuts_in_strips(edit) == cuts_in(talk)
    assert strips_of(edit)["Title"].text == "The Fountain"
