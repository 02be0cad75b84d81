import bpy
import numpy as np
import pytest
from camerai.camerai_addon.blender.data.strips import shown_frames, strips_in
from camerai.camerai_addon.blender.output.render_settings import set_output_format
from camerai.camerai_addon.blender.output.rendering import render_straight_to
from camerai.camerai_addon.exports.render_paths import RenderFiles
from films import aimed, cut_by_hand
from renders import frames_of, glow, rendered, tone_in, with_audio
from scenes import cuboid, key


@pytest.fixture(autouse=True)
def cut(scene, small):
    scene.frame_start = 3
    scene.frame_end = 9
    glow(lamp := cuboid("Lamp", (-0.3, -0.3, 20), (0.3, 0.3, 21)))
    key(lamp, "location", [(0.3 * frame - 2, 0, 0) for frame in range(14)])
    first = aimed("A", (0, -8, 19), (0, 0, 19.7))
    cut_by_hand((1, first), (5, aimed("B", (1, 7, 22), (0, 0, 21.3))), (8, first))


def strips_of(scene):
    return strips_in(scene.sequence_editor_create())


def laid_out():
    strips = sorted(strips_of(bpy.data.scenes["Scene Edit"]), key=lambda one: (one.channel, shown_frames(one).start))
    return [
        (one.channel, shown_frames(one), one.scene_camera.name if one.type == "SCENE" else one.name) for one in strips
    ]


def add_title(scene, channel):
    strip = strips_of(scene).new_image("Title", "title.png", channel, 6)
    return strip.channel, shown_frames(strip), "Title"


def test_the_strips_render_as_the_markers_cut(scene, tmp_path):
    bpy.ops.camerai.to_sequencer()
    assert laid_out() == [(1, range(3, 5), "A"), (1, range(5, 8), "B"), (1, range(8, 10), "A")]
    whole = rendered(scene, tmp_path / "whole")
    for marker in scene.timeline_markers:
        marker.camera = scene.objects["B"]  # the strips have cameras of their own
    holder = bpy.data.scenes["Scene Edit"]
    holder.render.engine = "CYCLES"
    assert np.array(rendered(holder, tmp_path / "strips")) == pytest.approx(np.array(whole), abs=0.02)


def test_laying_out_again_replaces_its_own_strips_and_no_others(scene):
    add_title(scene, 1)
    bpy.ops.camerai.to_sequencer()
    title = add_title(bpy.data.scenes["Scene Edit"], 2)
    scene.timeline_markers[1].frame = 6
    bpy.ops.camerai.to_sequencer()
    assert laid_out() == [(1, range(3, 6), "A"), (1, range(6, 8), "B"), (1, range(8, 10), "A"), title]
    assert ([strip.name for strip in strips_of(scene)], len(bpy.data.scenes)) == (["Title"], 2)


@pytest.mark.parametrize("has_sound", [False, pytest.param(True, marks=with_audio)])
def test_new_strips_go_under_a_title_and_its_channel_moves_up_with_it(scene, tmp_path, has_sound):
    bpy.ops.camerai.to_sequencer()
    holder = bpy.data.scenes["Scene Edit"]
    for strip in list(strips_of(holder)):
        strips_of(holder).remove(strip)
    titles = [strips_of(holder).new_image("Title", "title.png", channel, 6) for channel in (1, 2, 9)]
    channels = holder.sequence_editor.channels
    channels[1].name = "Titles"
    channels[1].lock = True
    channels[2].mute = True
    if has_sound:
        strips_of(scene).new_sound("Tone", tone_in(tmp_path), 1, 6)
    for _ in range(2):
        bpy.ops.camerai.to_sequencer()
    lowest = 3 if has_sound else 2
    assert [title.channel for title in titles] == [lowest, lowest + 1, 9]
    assert {strip.channel for strip in strips_of(holder) if strip.type == "SCENE"} == set(range(1, lowest))
    assert [row for row in range(1, 9) if channels[row].name == "Titles" and channels[row].lock] == [lowest]
    assert [row for row in range(1, 9) if channels[row].mute] == [lowest + 1]


def add_glow(strip):
    strips = strips_in(strip.id_data.sequence_editor)
    if bpy.app.version >= (4, 5):
        strips.new_effect("Glow", "GLOW", 9, 5, input1=strip)
    else:
        strips.new_effect("Glow", "GLOW", 9, 5, seq1=strip)


CHANGES = {
    "name": lambda strip: setattr(strip, "name", "Mine"),
    "grade": lambda strip: setattr(strip, "color_saturation", 0),
    "zoom": lambda strip: setattr(strip.transform, "scale_x", 2),
    "camera": lambda strip: setattr(strip, "scene_camera", bpy.data.objects["A"]),
    "keys": lambda strip: strip.keyframe_insert("blend_alpha", frame=6),
    "effect": add_glow,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_strip_that_the_user_has_changed_or_built_on_is_theirs(change):
    bpy.ops.camerai.to_sequencer()
    CHANGES[change](strips_of(bpy.data.scenes["Scene Edit"])["002 B"])
    bpy.ops.camerai.to_sequencer()
    effects = [(9, 5)] if change == "effect" else []
    assert [(channel, frames.start) for channel, frames, _ in laid_out()] == [(1, 3), (1, 5), (1, 8), (2, 5), *effects]


@with_audio
def test_the_scenes_sound_strips_are_heard_in_the_edit(scene, tmp_path):
    import aud

    strips_of(scene).new_sound("Tone", tone_in(tmp_path), 1, 6)
    for _ in range(2):
        bpy.ops.camerai.to_sequencer()
    holder = bpy.data.scenes["Scene Edit"]
    set_output_format(holder.render, RenderFiles(tmp_path / "edit.mp4", True))
    holder.render.engine = "CYCLES"
    holder.render.ffmpeg.audio_codec = "AAC"
    render_straight_to(holder, tmp_path / "edit.mp4")
    is_loud = abs(aud.Sound(str(tmp_path / "edit.mp4")).data()[:, 0]) > 0.1
    assert (is_loud.argmax() / 2000, len(strips_of(holder))) == (pytest.approx(3, abs=0.6), 4)  # frames from the start
    assert frames_of(tmp_path / "edit.mp4", tmp_path)[0].max() > 0.3


def test_it_finds_its_scene_again_after_a_save_and_a_rename(scene, save, tmp_path):
    bpy.ops.camerai.to_sequencer()
    scene.name = "Act One"
    scene.objects["B"].name = "Reverse"
    scene.frame_end = 12
    save()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.camerai.to_sequencer()
    assert ([camera for *_, camera in laid_out()], len(bpy.data.scenes)) == (["A", "Reverse", "A"], 2)


def test_a_copy_of_the_edits_scene_and_a_range_that_the_user_set_are_left_alone(scene):
    bpy.ops.camerai.to_sequencer()
    holder = bpy.data.scenes["Scene Edit"]
    approved = holder.copy()
    approved.name = "Approved"
    holder.frame_end = 30
    scene.frame_start = 2
    scene.timeline_markers[1].frame = 6
    bpy.ops.camerai.to_sequencer()
    assert [shown_frames(strip).start for strip in strips_of(approved)] == [3, 5, 8]
    assert [frames.start for _, frames, _ in laid_out()] == [2, 6, 8]
    assert (holder.frame_start, holder.frame_end) == (2, 30)
