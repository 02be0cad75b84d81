from pathlib import Path

import bpy
import numpy as np
import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.blender.data.strips import strips_in, trim
from edits import edl_events, frame_at, path_of, rows_in, timeline_in
from films import aimed, cut_by_hand, talk
from programs import contents
from renders import frames_of, glow, pixels_of, rendered, tone_in, with_audio
from scenes import cuboid, key

RATES = [(24, 1), (24, 1.001), (30, 1.001)]


@pytest.fixture
def cut(scene, small):
    """A lamp crosses the picture, so that no two frames are alike. The cameras go A, B, A."""
    scene.frame_end = 9
    scene.render.resolution_x = 64
    scene.render.resolution_y = 36
    glow(lamp := cuboid("Lamp", (-0.3, -0.3, 20), (0.3, 0.3, 21)))
    key(lamp, "location", [(0.3 * frame - 2, 0, 0) for frame in range(14)])
    first = aimed("A", (0, -8, 19), (0, 0, 19.7))
    cut_by_hand((1, first), (4, aimed("B/2", (1, 7, 22), (0, 0, 21.3))), (7, first))


def conformed(otio_path, read):
    """The frames of a timeline, from its clips. `read` gives all the frames of a media reference."""
    frames = []
    for clip in timeline_in(otio_path).find_clips():
        media = read(clip.media_reference)
        assert len(media) == clip.available_range().duration.value
        start = round((clip.source_range.start_time - clip.available_range().start_time).value)
        frames += media[start : start + round(clip.duration().value)]
    return frames


def pictures_of(sequence):
    urls = map(sequence.target_url_for_image_number, range(sequence.number_of_images_in_sequence()))
    return [pixels_of(path_of(url)) for url in urls]


def likest(frames, whole):
    """For each frame, the index of the one in the whole render that is most like it."""
    return [int(np.argmin([abs(frame - other).mean() for other in whole])) for frame in frames]


@pytest.mark.parametrize(("fps", "base"), RATES)
def test_the_clips_of_a_directed_scene_conform_to_its_render_pixel_for_pixel(scene, run, tmp_path, fps, base):
    scene.render.fps = fps
    scene.render.fps_base = base
    for rig in talk(seconds=7):
        for skin in rig.children:
            glow(skin)
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 1
    scene.cycles.use_animated_seed = True  # so that no two frames are alike
    scene.cycles.use_denoising = False
    scene.render.resolution_x = 32
    scene.render.resolution_y = 18
    cut = api.direct(pace=2).edit[1].first
    scene.frame_start = cut - 3
    scene.frame_end = cut + 2
    whole = rendered(scene, tmp_path / "whole")
    assert run("export", "--clips clips --handles 2 --edit cut.otio") == 0
    assert np.array_equal(conformed("cut.otio", pictures_of), whole)
    assert likest(whole, whole) == list(range(6))
    assert (tmp_path / f"clips/001_Master/001_Master_{cut - 5:04}.png").exists()
    assert [len(list(folder.iterdir())) for folder in (tmp_path / "clips").iterdir()] == [7, 7]


@pytest.mark.parametrize(("fps", "base"), RATES)
def test_movie_clips_conform_frame_for_frame_by_either_edit(scene, cut, run, tmp_path, fps, base):
    scene.render.fps = fps
    scene.render.fps_base = base
    whole = rendered(scene, tmp_path / "whole")
    assert run("export", "--clips clips/sh.mov --handles 3 --edit cut.otio --edit lists/cut.edl") == 0
    movies = {path: frames_of(path, tmp_path, fps, base) for path in sorted((tmp_path / "clips").iterdir())}
    assert {path.name: len(frames) for path, frames in movies.items()} == {
        "sh_001_A.mov": 7,  # from frame 0
        "sh_002_B_2.mov": 9,
        "sh_003_A.mov": 9,
    }
    by_edl = []
    for event in edl_events("lists/cut.edl"):
        frames = movies[(tmp_path / "lists" / event.source_file).resolve()]
        by_edl += frames[frame_at(event.source_in, fps / base) : frame_at(event.source_out, fps / base)]
    by_otio = conformed("cut.otio", lambda media: movies[path_of(media.target_url)])
    assert likest(by_edl, whole) == likest(by_otio, whole) == list(range(9))


def test_the_button_renders_preview_clips_beside_the_edit_and_leaves_the_scene(scene, cut, save, tmp_path):
    save()
    bpy.ops.camerai.preview_movie(of="CUT", filepath="//whole.mp4")
    bpy.ops.camerai.export(filepath="//cut.otio", clips=True, handles=1)
    assert (len(bpy.data.scenes), [marker.camera.name for marker in scene.timeline_markers]) == (1, ["A", "B/2", "A"])
    frames = conformed("cut.otio", lambda media: frames_of(path_of(media.target_url), tmp_path))
    assert likest(frames, frames_of(tmp_path / "whole.mp4", tmp_path)) == list(range(9))


def test_handles_beyond_a_bake_get_a_note(small, run, capsys):
    api.bake(api.Shot(target="Hero", frames=(1, 4), bind=True, spare=2))
    assert run("export", "--clips clips --preview --handles 2 --edit cut.csv") == 0
    assert ("Note" in capsys.readouterr().out, rows_in("cut.csv")[0]["clip"]) == (False, "clips/001_Chase_Camera.mp4")
    assert run("export", "--clips clips --preview --handles 3") == 0
    assert "beyond their cameras' bakes in shot 1" in capsys.readouterr().out


def test_a_clip_that_cannot_be_written_is_refused_before_any_is_rendered(cut, save, refused, tmp_path):
    (tmp_path / "clips/003_A.mp4").mkdir(parents=True)
    save()
    assert "003_A.mp4: it is a folder" in refused("export scene.blend --clips clips --preview --edit cut.edl")


def test_a_burn_in_names_the_shot_the_lens_and_the_frame(scene, cut, run, tmp_path):
    scene.render.resolution_x = 320
    scene.render.resolution_y = 180
    scene.objects["B/2"].data.lens = 85
    assert run("export", "--frames=3:4 --preview --render plain/") == 0
    assert cli.main(["export", "scene.blend", "--frames=3:4", "--preview", "--render", "burnt/", "--burn-in"]) == 0
    # Blender also keeps the words of its stamp in a PNG.
    words = [Path(f"burnt/000{frame}.png").read_bytes() for frame in (3, 4)]
    assert [(b"Shot 1" in one, b"Shot 2" in one, b"Lens\x0085.00" in one) for one in words] == [
        (True, False, False),
        (False, True, True),
    ]
    changed = (
        abs(pixels_of(tmp_path / "burnt/0004.png") - pixels_of(tmp_path / "plain/0004.png")).max(axis=(1, 2)) > 0.1
    )
    assert (changed[:12].any(), changed[30:150].any(), changed[-12:].any()) == (True, False, True)


def test_the_panels_preview_can_be_burnt_in_without_a_change_to_the_scenes_stamp(scene, cut, save, tmp_path):
    scene.render.resolution_x = 320
    scene.frame_end = 2
    save()
    bpy.ops.camerai.preview_movie(of="CUT", filepath="//plain.mp4")
    bpy.ops.camerai.preview_movie(of="CUT", filepath="//burnt.mp4", burn_in=True)
    plain, burnt = (frames_of(tmp_path / f"{name}.mp4", tmp_path)[0] for name in ("plain", "burnt"))
    assert (abs(burnt - plain).max() > 0.3, scene.render.use_stamp, scene.render.stamp_note_text) == (True, False, "")


@with_audio
@pytest.mark.parametrize(("flags", "codec", "is_in_meta"), [("--preview", "NONE", False), ("", "AAC", True)])
def test_each_clip_has_the_sound_of_its_own_frames_and_no_strips_picture(
    scene, cut, run, tmp_path, flags, codec, is_in_meta
):
    import aud

    strips = strips_in(scene.sequence_editor_create())
    tone = strips.new_sound("Tone", tone_in(tmp_path), 1, 1 if is_in_meta else 7)
    if is_in_meta:
        tone.move_to_meta(meta := strips.new_meta("Dialogue", 2, 1))
        trim(meta, range(7, 20))
    strips.new_image("Title", "title.png", 3, 1)
    scene.render.ffmpeg.audio_codec = codec
    assert run("export", "--clips clips/shot.mp4 --handles 0", flags) == 0
    assert frames_of(tmp_path / "clips/shot_001_A.mp4", tmp_path)[1].max() > 0.3
    names = sorted(contents(tmp_path / "clips"))
    heard = [aud.Sound(str(tmp_path / "clips" / name)).data()[:5000] for name in names]  # AAC pads the end
    assert [abs(samples).max() > 0.1 for samples in heard] == [False, False, True]
