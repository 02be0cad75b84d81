from contextlib import contextmanager

import bpy
import pytest
from camerai.camerai_addon.blender.data.temporary import temporary
from camerai.camerai_addon.blender.output.preview_movie import preview_copy, preview_movie
from films import aimed, cut_by_hand
from programs import contents
from renders import frames_of, tone_in, with_audio
from scenes import cuboid


@pytest.fixture
def cut(scene, small, save):
    """Two frames of a lamp that fills the picture, and then two of the black sky."""
    lamp = cuboid("Lamp", (-9, 9, 0), (9, 10, 18))
    lamp.data.materials.append(glow := bpy.data.materials.new("Glow"))
    if bpy.app.version < (5, 0):
        glow.use_nodes = True
    glow.node_tree.nodes["Principled BSDF"].inputs["Emission Strength"].default_value = 5
    cut_by_hand((1, aimed("Lit/Up", (0, 8, 9), (0, 9, 9))), (3, aimed("Sky", (0, -30, 50), (0, -31, 60))))
    scene.camerai.camera = scene.objects["Sky"]
    save()


def brightness(movie, folder):
    return [frame.mean() for frame in frames_of(movie, folder)]


def state(scene):
    render = scene.render
    holders = [render, render.image_settings, render.ffmpeg, scene.view_settings, scene.cycles, scene.display]
    names = [(holder, one.identifier) for holder in holders for one in holder.bl_rna.properties if not one.is_readonly]
    blocks = [getattr(bpy.data, kind).keys() for kind in ("scenes", "worlds", "objects", "actions", "movieclips")]
    markers = [(marker.frame, marker.camera) for marker in scene.timeline_markers]
    timing = scene.frame_start, scene.frame_end, scene.frame_current
    return [repr(getattr(*name)) for name in names], blocks, markers, timing, scene.camera, scene.world


def test_the_cut_is_rendered_beside_the_file_as_its_markers_cut_it(scene, cut, tmp_path):
    before = state(scene)
    bpy.ops.camerai.preview_movie(of="CUT")
    assert state(scene) == before
    assert sorted(contents(tmp_path)) == ["scene.blend", "scene_cut_preview.mp4"]
    assert [mean > 0.5 for mean in brightness(tmp_path / "scene_cut_preview.mp4", tmp_path)] == [
        True,
        True,
        False,
        False,
    ]


def test_a_shot_has_just_its_own_frames_and_its_cameras_name_stays_a_name(scene, cut, tmp_path):
    scene.camerai.camera = scene.objects["Lit/Up"]
    bpy.ops.camerai.preview_movie(of="SHOT")
    assert [mean > 0.5 for mean in brightness(tmp_path / "scene_Lit_Up_1_preview.mp4", tmp_path)] == [True, True]


@with_audio
def test_the_scenes_sound_is_in_the_movie(scene, cut, tmp_path):
    editor = scene.sequence_editor_create()
    strips = editor.strips if bpy.app.version >= (4, 4) else editor.sequences
    strips.new_sound("Tone", tone_in(tmp_path), 1, 1)
    bpy.ops.camerai.preview_movie(of="CUT", filepath="//heard.mp4")
    assert (b"mp4a" in (tmp_path / "heard.mp4").read_bytes(), len(strips)) == (True, 1)


def test_it_tells_its_progress_and_a_cancel_leaves_nothing(scene, cut, tmp_path):
    before = state(scene), contents(tmp_path)
    work = preview_movie(scene, range(1, 5), None, tmp_path / "cut.mp4")
    assert [next(work), next(work)] == pytest.approx([0.25, 0.5], abs=0.05)
    work.close()
    assert (state(scene), contents(tmp_path)) == before


@pytest.mark.parametrize(("name", "cause"), [("cut.txt", "is an .mp4 file"), ("scene.blend/cut.mp4", "cannot write")])
def test_a_path_that_will_not_do_is_refused(scene, cut, tmp_path, name, cause):
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.camerai.preview_movie(of="CUT", filepath=str(tmp_path / name))


def test_cycles_lets_go_of_the_previews_scene_before_that_is_deleted(scene, monkeypatch):
    """Otherwise Blender goes on tagging the freed scene, and crashes some time later."""
    is_persistent = []

    @contextmanager
    def watched(make, *arguments):
        with temporary(make, *arguments) as block:
            yield block
            if isinstance(block, bpy.types.Scene):
                is_persistent.append(block.render.use_persistent_data)

    monkeypatch.setattr("camerai.camerai_addon.blender.output.preview_movie.temporary", watched)
    with preview_copy(scene) as copy:
        assert copy.render.use_persistent_data
    assert is_persistent == [False]
