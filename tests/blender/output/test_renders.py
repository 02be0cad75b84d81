"""A render works with the settings that a scene comes with, or is refused before the bake."""

import wave
from pathlib import Path

import bpy
import numpy as np
import pytest
from programs import NO_GRAPHICS_DRIVER, contents, linux_only, run_program
from renders import composite

BAKE = "--target Hero --quality draft"


def clip(name):
    """The size and length of a movie."""
    loaded = bpy.data.movieclips.load(str(Path(name).absolute()))
    return *loaded.size, loaded.frame_duration


def set_movie_output(render, container, codec):
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format = container
    render.ffmpeg.codec = codec


def add_grease_pencil():
    if bpy.app.version < (4, 3):
        bpy.ops.object.gpencil_add(type="STROKE", location=(0, -3, 1))
    else:
        bpy.ops.object.grease_pencil_add(type="STROKE", location=(0, -3, 1))
    bpy.context.object.name = "Sketch"
    return bpy.context.object


@pytest.fixture
def without_driver(save, tmp_path):
    def without_driver(flags):
        save()
        return run_program(tmp_path, f"bake scene.blend {BAKE} {flags}", **NO_GRAPHICS_DRIVER)

    return without_driver


@linux_only
@pytest.mark.parametrize("needs_it", ["Workbench", "Sketch", "EEVEE"])
def test_without_a_driver_what_needs_one_is_refused(scene, small, without_driver, needs_it):
    if needs_it == "Sketch":
        add_grease_pencil()
    elif needs_it == "Workbench":
        scene.render.engine = "BLENDER_WORKBENCH"
    else:
        tree = composite(scene, "CompositorNodeInvert").id_data
        tree.nodes["Render Layers"].scene = bpy.data.scenes.new("Drawn with EEVEE")
    done = without_driver("--output out.blend --render frames")
    assert done.returncode == 2
    (message,) = done.stderr.splitlines()
    assert needs_it in message
    assert "graphics driver" in message
    assert contents(Path()).keys() == {"scene.blend"}


@linux_only
def test_without_a_driver_a_preview_leaves_grease_pencil_out_and_says_so(small, without_driver):
    add_grease_pencil().keyframe_insert("hide_render", frame=1)
    done = without_driver("--render out.mp4 --preview")
    assert done.returncode == 0
    assert "the preview leaves it out" in done.stdout
    assert clip("out.mp4") == (66, 38, 4)


@linux_only
def test_without_a_driver_the_cpu_composites_and_hidden_grease_pencil_is_no_hindrance(scene, small, without_driver):
    scene.objects["Floor"].parent = add_grease_pencil()
    scene.objects["Sketch"].hide_render = True
    composite(scene, "CompositorNodeInvert")
    scene.render.compositor_device = "GPU"
    assert without_driver("--render frames").returncode == 0
    inverted = np.array(bpy.data.images.load(str(Path("frames/0004.png").absolute())).pixels)
    assert inverted.min() > 0.5  # the scene has no light


@pytest.mark.skipif(bpy.app.version < (5, 3), reason="the switch came with Blender 5.3")
def test_a_scene_whose_output_is_switched_off_is_rendered(scene, small, run):
    scene.render.save_output = False
    assert run("bake", BAKE, "--render frames") == 0
    assert len(list(Path("frames").iterdir())) == 4


@pytest.mark.parametrize(
    ("path", "names"), [("walk.mp4", ["walk_L.mp4", "walk_R.mp4"]), ("f_##.png", ["f_01_L.png", "f_01_R.png"])]
)
def test_a_stereo_render_has_a_file_for_each_eye(scene, small, run, path, names):
    scene.render.use_multiview = True
    assert run("bake", BAKE, "--frames=1:1 --render", path) == 0
    assert contents(Path()).keys() == {"scene.blend", *names}
    assert [clip(name)[2] for name in names] == [1, 1]


def test_a_movie_of_both_eyes_has_the_name_that_was_asked_for(scene, small, run):
    scene.render.use_multiview = True
    scene.render.image_settings.views_format = "STEREO_3D"
    assert run("bake", BAKE, "--render walk.mp4") == 0
    assert contents(Path()).keys() == {"scene.blend", "walk.mp4"}


def test_views_that_share_an_exr_get_a_movie_each(scene, small, run, capsys):
    scene.render.use_multiview = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.views_format = "MULTIVIEW"
    assert run("bake", BAKE, "--render walk.mp4") == 0
    assert [clip(name)[2] for name in ("walk_L.mp4", "walk_R.mp4")] == [4, 4]
    assert "to walk_L.mp4 and walk_R.mp4" in capsys.readouterr().out


@pytest.mark.parametrize("movie", ["out.webm", "out.mp4"])
def test_a_scene_that_is_set_to_a_movie_with_alpha_is_rendered(scene, small, run, movie):
    set_movie_output(scene.render, "WEBM", "WEBM")
    scene.render.image_settings.color_mode = "RGBA"
    assert run("bake", BAKE, "--render", movie) == 0
    assert clip(movie) == (66, 38, 4)


@pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="this build of Blender has no sound")
@pytest.mark.parametrize(
    ("codec", "movie", "mark"),
    [("AAC", "out.webm", b"A_OPUS"), ("OPUS", "out.mov", b"mp4a"), ("MP3", "out.mkv", b"L3")],
)
def test_sound_gets_a_codec_that_the_container_holds(scene, small, run, codec, movie, mark):
    with wave.open("tone.wav", "wb") as tone:
        tone.setparams((1, 2, 44100, 0, "NONE", ""))
        tone.writeframes((9000 * np.sin(np.arange(44100) / 20)).astype("<i2").tobytes())
    editor = scene.sequence_editor_create()
    strips = editor.strips if bpy.app.version >= (4, 4) else editor.sequences
    strips.new_sound("Tone", str(Path("tone.wav").absolute()), 1, 1)
    set_movie_output(scene.render, "MPEG4", "H264")
    scene.render.ffmpeg.audio_codec = codec
    scene.render.ffmpeg.audio_mixrate = 44100
    assert run("bake", BAKE, "--render", movie) == 0
    assert mark in Path(movie).read_bytes()
    assert clip(movie)[2] >= 4


@pytest.mark.parametrize(("low", "high", "size"), [(0.11, 0.42, 32), (0.49, 1, 52), (0, 0.99, 100)])
def test_a_cropped_region_of_odd_size_grows_by_a_pixel(scene, small, run, low, high, size):
    render = scene.render
    render.resolution_x = render.resolution_y = 100
    render.use_border = render.use_crop_to_border = True
    render.border_min_x = render.border_min_y = low + 0.002
    render.border_max_x = render.border_max_y = high + 0.002
    assert run("bake", BAKE, "--render out.mp4") == 0
    assert clip("out.mp4") == (size, size, 4)


def test_a_codec_that_the_container_cannot_hold_is_refused_before_the_bake(scene, small, save, refused):
    set_movie_output(scene.render, "WEBM", "H264")
    save()
    assert "the video codec H264" in refused(f"bake scene.blend {BAKE} --output out.blend --render out.webm")


def test_a_folder_gets_the_scenes_own_movie_and_the_saved_scene_no_trace_of_a_trial(scene, small, run):
    set_movie_output(scene.render, "MKV", "H264")
    scene.render.use_file_extension = False
    assert run("bake", BAKE, "--output out.blend --render take#2") == 0
    assert clip("take#2/render.mkv") == (66, 38, 4)
    bpy.ops.wm.open_mainfile(filepath=str(Path("out.blend").absolute()))
    assert [len(blocks) for blocks in (bpy.data.scenes, bpy.data.cameras, bpy.data.images)] == [1, 1, 0]


@pytest.mark.parametrize("kind", ["BMP", "CINEON", "DPX", "HDR", "IRIS", "JPEG2000", "TARGA", "OPEN_EXR_MULTILAYER"])
def test_a_folder_gets_frames_in_any_of_blenders_formats(scene, small, run, kind):
    if bpy.app.version >= (5, 0) and kind == "OPEN_EXR_MULTILAYER":
        scene.render.image_settings.media_type = "MULTI_LAYER_IMAGE"
    scene.render.image_settings.file_format = kind
    scene.frame_step = 2
    extension = scene.render.file_extension
    assert run("bake", BAKE, "--no-refine --render frames") == 0
    assert contents(Path("frames")).keys() == {f"0001{extension}", f"0003{extension}"}


def test_a_preview_shows_its_progress(small, run, capsys):
    assert run("bake", BAKE, "--output out.blend --preview") == 0
    assert capsys.readouterr().err.splitlines() == [f"Rendering: {done} of 4 frames" for done in (1, 2, 3, 4)]
