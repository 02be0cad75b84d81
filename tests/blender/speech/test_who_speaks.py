"""Through the API alone. The camera sees only Ana, so `speaker_in_view` is her share of the speech."""

import bpy
import pytest
import rigs
from camerai import api
from scenes import camera, key
from talk import FLAPS, chin, shape_key, speaker, strips, tone, with_audio

CAST = ["Ana", "Ben"]


@pytest.fixture(autouse=True)
def pair(scene):
    scene.frame_end = 72
    for name, x in zip(CAST, (0, 5), strict=True):
        rigs.rigged(rigs.biped(), ["Hips", "Chest", "Head", "Thigh.L", "Thigh.R"], name).location.x = x
    scene.camera = camera("Camera", (0, -1.2, 1.68))
    scene.timeline_markers.new("Shot", frame=1).camera = scene.camera


def heard(**options):
    report = api.audit_cut(CAST, **options)
    return report.speech, report.speaker_in_view


@pytest.mark.parametrize(("hour", "late", "offset"), [(1, 0, 0), (1, 0, -3600), (0, 30, -30), (10, 30, -30)])
def test_subtitles_are_moved_by_their_hour_and_their_offset(tmp_path, hour, late, offset):
    cues = [(late, late + 1, "ANA\n¿Sí?"), (late + 1, late + 2, "Ben Smith: yeah")]
    text = "".join(f"{hour}:00:{start} --> {hour}:00:{end}\n{words}\n\n" for start, end, words in cues)
    (tmp_path / "talk.srt").write_text(text, "cp1252")
    options = {"speech_offset": offset} if offset else {}
    assert heard(speech=tmp_path / "talk.srt", **options) == ("talk.srt", 50)


def test_shape_keys_of_any_name_speak(scene):
    scene.frame_end = 96
    shape_key(bpy.data.objects["Ana Head"], "Key 1", chin)
    shape_key(bpy.data.objects["Ben Head"], "Key 1", chin, [0] * 60 + FLAPS[24:48])
    source, share = heard()
    assert source == "the motion of mouths"
    assert share == pytest.approx(50, abs=3)


@with_audio
def test_a_stray_sound_does_not_displace_the_markers(scene, tmp_path):
    strips(scene).new_sound("Ana walks", tone(tmp_path / "Ana walks.wav", length=0.5), 1, 1)
    scene.timeline_markers.new("Ana", frame=1)
    scene.timeline_markers.new("Ben", frame=37)
    report = api.audit_cut(CAST)
    assert (report.speech, report.speaker_in_view) == ("markers", 50)
    assert any("sound strips" in note and "passed over" in note for note in report.notes)


@with_audio
def test_a_stray_sound_does_not_displace_the_mouths(scene, tmp_path):
    strips(scene).new_sound("Ana walks", tone(tmp_path / "Ana walks.wav", length=0.5), 1, 1)
    key(shape_key(bpy.data.objects["Ben Head"], "jawOpen", chin), "value", [0, 1] * 36)
    assert heard() == ("the motion of mouths", 0)


@with_audio
def test_a_speaker_on_a_muted_track_speaks_since_blender_plays_it(tmp_path):
    speaker("Ana voice", tone(tmp_path / "a.wav"), 1).animation_data.nla_tracks[0].mute = True
    assert heard() == ("Speaker objects", 100)


@with_audio
def test_dialogue_in_a_scene_strip_is_heard(scene, tmp_path):
    dialogue = bpy.data.scenes.new("Dialogue")
    strips(dialogue).new_sound("Ana", tone(tmp_path / "a.wav"), 1, 1)
    strips(scene).new_scene("Dialogue", dialogue, 1, 1).scene_input = "SEQUENCER"
    assert heard() == ("sound strips", 100)


@with_audio
@pytest.mark.skipif(bpy.app.version < (5, 0), reason="the sequencer has no scene of its own")
def test_dialogue_in_the_sequencers_scene_is_heard(tmp_path):
    edit = bpy.data.scenes.new("Edit")
    strips(edit).new_sound("Ana", tone(tmp_path / "a.wav"), 1, 1)
    assert heard() == (None, None)
    bpy.context.workspace.sequencer_scene = edit
    assert heard() == ("sound strips", 100)
