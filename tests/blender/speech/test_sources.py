"""The scenes run at 24 frames a second from frame 1, so a line's frames are the scene's less one."""

import bpy
import numpy as np
import pytest
from camerai.camerai_addon.blender.data.character import Ties
from camerai.camerai_addon.blender.directing.speech.sources import find_speech
from camerai.camerai_addon.speech.speech import Speech
from camerai.camerai_addon.support.progress import finish
from scenes import cuboid
from talk import shape_key, speaker, strips, tone, with_audio

ANA, BEN = range(2)
FRAMES = range(1, 121)


@pytest.fixture(autouse=True)
def actors(scene):
    return [cuboid(name, (0, 0, 0), (0.5, 0.5, 1.8)) for name in ("Ana_rig", "Ben")]


def search(names=("Ana_rig", "Ben"), frames=FRAMES, path=None, voices=None):
    scene = bpy.context.scene
    cast = [Ties(scene).character(scene.objects[name]) for name in names]
    return find_speech(scene, cast, frames, path, voices or {})


def found(**options):
    return finish(search(**options))


@pytest.fixture
def recording(tmp_path):
    return lambda name, **options: tone(tmp_path / name, **options)


def mixed_down(folder):
    """The times, in frames from the first, at which Blender itself plays anything."""
    import aud

    bpy.context.scene.frame_end = FRAMES[-1]
    bpy.ops.sound.mixdown(filepath=str(folder / "mix.wav"), container="WAV", codec="PCM", accuracy=128)
    mix = aud.Sound(str(folder / "mix.wav"))
    return np.flatnonzero(np.abs(mix.data()).max(axis=1) > 0.05) * 24 / mix.specs[0]


def test_a_scene_with_no_source_has_no_speech_and_is_not_stepped_through(scene):
    scene.timeline_markers.new("F_10", frame=10)
    assert list(search()) == []
    assert found() == Speech()


def test_a_file_comes_before_markers_and_starts_at_the_scenes_first_frame(scene, tmp_path):
    scene.frame_start = 11
    scene.timeline_markers.new("Ben", frame=20)
    path = tmp_path / "two.vtt"
    path.write_text("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Hello\n")
    assert found(path=path, frames=range(21, 101)) == Speech(((ANA, 14, 38),), "two.vtt")


def test_markers_without_a_camera_say_who_speaks_under_time_stretching_too(scene):
    for frame, name in {5: "Ana: Tea?", 20: "BEN", 30: "Ana", 40: "silence"}.items():
        scene.timeline_markers.new(name, frame=frame)
    scene.timeline_markers["Ana"].camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    assert found() == Speech(((ANA, 4, 19), (BEN, 19, 39)), "markers")
    scene.render.frame_map_new = 200
    assert found().lines == ((ANA, 9, 39), (BEN, 39, 79))


@with_audio
def test_strips_are_matched_by_their_file_their_channel_or_a_voice(scene, recording):
    strips(scene).new_sound("Line", recording("sc1_ana_03.wav"), 1, 1)
    strips(scene).new_sound("Reply", recording("a.wav"), 2, 31)
    strips(scene).new_sound("Narrator", recording("b.wav"), 3, 61)
    strips(scene).new_sound("Ben footsteps", recording("c.wav"), 4, 1)
    scene.sequence_editor.channels[2].name = "Ben"
    scene.timeline_markers.new("Ben", frame=1)
    speech = found()
    assert speech[:2] == (((ANA, 24, 48), (BEN, 54, 78)), "sound strips")
    assert "'Narrator' matches none" in speech.notes[0]
    speech_of_all = found(voices={"narrator": "Ana"})
    assert speech_of_all.lines == (*speech.lines, (ANA, 84, 108))
    assert speech_of_all.notes == ("Speech is taken from sound strips. What there is in markers is passed over.",)


@with_audio
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_trimmed_and_packed_strip_speaks_where_blenders_mixdown_has_it(scene, recording, tmp_path):
    strip = strips(scene).new_sound("Ana", recording("a.wav"), 1, 10)
    strip.animation_offset_start = 7
    strip.frame_final_end = 55
    if hasattr(strip, "sound_offset"):
        strip.sound_offset = 0.5
    heard = mixed_down(tmp_path)
    strip.sound.pack()
    (tmp_path / "a.wav").unlink()
    assert found().lines == ((ANA, round(heard[0]), round(heard[-1])),)


@with_audio
def test_a_long_sound_keeps_its_timing(scene, recording):
    strips(scene).new_sound("Ben", recording("a.wav", seconds=45, start=40), 1, -23)
    assert found(frames=range(1, 2001)).lines == ((BEN, 936, 960),)


@with_audio
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_meta_strip_trims_its_sounds_and_any_mute_silences_them(scene, recording):
    strip = strips(scene).new_sound("Line", recording("a.wav"), 1, 1)
    meta = strips(scene).new_meta("Ana", 2, 1)
    strip.move_to_meta(meta)
    meta.frame_final_end = 40
    assert found().lines == ((ANA, 24, 39),)
    for switch in (strip, meta, meta.channels[strip.channel], scene.sequence_editor.channels[meta.channel]):
        switch.mute = True
        assert found() == Speech()
        switch.mute = False


@with_audio
def test_a_missing_or_broken_sound_gets_a_note_and_the_next_source_is_used(scene, recording, tmp_path):
    strips(scene).new_sound("Ana", recording("a.wav"), 1, 1)
    strips(scene).new_sound("Ben", recording("b.wav"), 2, 1)
    (tmp_path / "a.wav").unlink()
    (tmp_path / "b.wav").write_text("no sound")
    scene.timeline_markers.new("Ben", frame=101)
    speech = found()
    assert speech.lines == ((BEN, 100, 120),)
    assert "is missing" in speech.notes[0]
    assert "cannot read" in speech.notes[1]


@with_audio
def test_a_speaker_is_its_parents_or_its_namesakes_and_plays_from_its_strip(actors, recording):
    speaker("Speaker", recording("a.wav"), 11).parent = actors[ANA]
    named = speaker("Ben voice", recording("b.wav"), 61)
    named.data.pitch = 2
    assert found() == Speech(((ANA, 34, 58), (BEN, 72, 84)), "Speaker objects")
    named.data.muted = True
    assert found().lines == ((ANA, 34, 58),)


@pytest.mark.skipif(bpy.app.build_options.audaspace, reason="this build has audio")
def test_a_build_without_audio_says_so(recording):
    speaker("ben", recording("a.wav"), 1)
    assert found() == Speech(notes=("The sound 'ben' is left out: this build of Blender has no audio.",))


@with_audio
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("fps", [24, 48])
def test_a_scene_strip_speaks_where_blenders_mixdown_has_it(scene, recording, tmp_path, fps):
    dialogue = bpy.data.scenes.new("Dialogue")
    dialogue.frame_start = 6
    dialogue.render.fps = fps
    strips(dialogue).new_sound("Line", recording("a.wav"), 1, 11)
    strip = strips(scene).new_scene("Ana", dialogue, 1, 21)
    strip.scene_input = "SEQUENCER"
    strip.frame_final_end = 65
    heard = mixed_down(tmp_path)
    (line,) = found().lines
    assert line == pytest.approx((ANA, heard[0], heard[-1]), abs=1.1)

    strip.scene_input = "CAMERA"
    assert not len(mixed_down(tmp_path))
    assert "is Camera" in found().notes[0]


@with_audio
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_sounds_of_an_edit_speak_under_the_strips_that_show_the_scene(scene, recording):
    edit = bpy.data.scenes.new("Edit")
    strips(edit).new_scene("Shot", scene, 1, 101).frame_final_end = 200
    strips(edit).new_sound("Ana", recording("a.wav"), 2, 91)
    strips(edit).new_sound("Ben", recording("b.wav"), 3, 176)
    assert found().lines == ((ANA, 14, 38),)


@pytest.mark.parametrize(("marked", "source"), [(["Ana"], "the motion of mouths"), (["Ana", "Ana"], "markers")])
def test_mouths_overrule_one_marker_and_not_two(scene, actors, marked, source):
    for actor in actors:
        shape_key(actor, "jawOpen", lambda _: 0)
    for frame, name in enumerate(marked, 1):
        scene.timeline_markers.new(name, frame=frame)
    assert found().source == source
