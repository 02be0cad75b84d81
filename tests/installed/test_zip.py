"""The zips from `make dist`, in the real program: $BLENDER, or `blender` on the PATH."""

import fnmatch
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from edits import path_of, timeline_in
from PIL import Image
from real_window import ROOT, blender


def test_the_command_bakes_the_open_file_with_the_bundled_wheels(home):
    flags = ["--target", "Walker Coat", "--output", home / "out.blend", "--require-visible", "99"]
    done = blender(home, "-b", home / "walk.blend", "--command", "camerai", "bake", *flags)
    assert done.returncode == 0, done.stderr
    assert (home / "out.blend").is_file()
    assert (
        blender(home, "-b", "--python-exit-code", "1", "--python-expr", "import embreex.rtcore_scene").returncode == 0
    )


def test_the_command_composes_with_the_bundled_presets(home):
    flags = ["--target", "Walker", "--profile", "medium", "--output", home / "medium.blend", "--require-visible", "90"]
    for command in ("bake", "frame"):
        done = blender(home, "-b", home / "walk.blend", "--command", "camerai", command, *flags)
        assert done.returncode == 0, done.stderr


def test_the_command_directs_with_the_bundled_subtitle_reader(home):
    (home / "lines.ass").write_text("[Events]\nDialogue: 0,0:00:04.00,0:00:06.00,,WALKER,0,0,0,,¿Y?\n", "cp1252")
    flags = ["--speech", home / "lines.ass", "--frames=1:200", "--report", home / "cut.json"]
    done = blender(home, "-b", home / "walk.blend", "--command", "camerai", "direct", *flags)
    assert done.returncode == 0, done.stderr
    assert json.loads((home / "cut.json").read_text())["speech"] == "lines.ass"


def test_it_directs_a_scene_and_exports_the_cut_with_its_clips_and_its_storyboard(home):
    command = ["--command", "camerai", "direct", "--output", home / "cut.blend"]
    assert blender(home, "-b", home / "talk.blend", *command).returncode == 0
    flags = ["--frames=95:98", "--edit", home / "cut.otio", "--storyboard", home / "board.jpg"]
    flags += ["--clips", home / "clips", "--handles", "1", "--preview", "--burn-in"]
    done = blender(home, "-b", home / "cut.blend", "--command", "camerai", "export", *flags)
    assert done.returncode == 0, done.stderr
    clips = list(timeline_in(home / "cut.otio").find_clips())
    assert sum(clip.duration().value for clip in clips) == 4
    assert [path_of(clip.media_reference.target_url) for clip in clips] == sorted((home / "clips").iterdir())
    assert Image.open(home / "board.jpg").width == 1600


@pytest.mark.parametrize("platform", ["linux_x64", "windows_x64", "macos_arm64", "macos_x64"])
def test_each_zip_is_valid_and_has_its_wheels_and_their_licences(home, platform):
    (path,) = (ROOT / "dist").glob(f"camerai-*-{platform}.zip")
    assert blender(home, "--command", "extension", "validate", path).returncode == 0
    with ZipFile(path) as archive:
        names = archive.namelist()
    tag = {"linux_x64": "manylinux*x86_64", "windows_x64": "win_amd64", "macos_arm64": "macosx*arm64"}
    assert len(fnmatch.filter(names, f"wheels/*-cp31[13]-{tag.get(platform, 'macosx*x86_64')}.whl")) == 4
    assert len(fnmatch.filter(names, "wheels/pysubs2-*-py3-none-any.whl")) == 1
    assert len(fnmatch.filter(names, "wheels/charset_normalizer-*-py3-none-any.whl")) == 1
    assert len(fnmatch.filter(names, "wheels/*.whl")) == 6
    licences = ["embreex-LICENSE", "onnxruntime-LICENSE", "pysubs2-LICENSE.txt", "Apache-2.0.txt"]
    licences.append("charset_normalizer-LICENSE")
    assert {f"licences/{name}" for name in licences} <= {*names}


def test_the_command_renders_a_movie(home):
    flags = ["--target", "Walker", "--frames=1:12", "--preview", "--render", home / "walk.mp4"]
    done = blender(home, "-b", home / "walk.blend", "--command", "camerai", "bake", *flags)
    assert done.returncode == 0, done.stderr
    check = f"import bpy; assert bpy.data.movieclips.load({str(home / 'walk.mp4')!r}).frame_duration == 12"
    assert blender(home, "-b", "--python-exit-code", "1", "--python-expr", check).returncode == 0


def test_enabling_disabling_updating_and_removing_leave_nothing_behind_but_the_users_presets(tmp_path):
    (archive,) = (ROOT / "dist").glob("camerai-*-linux_x64.zip")
    script = Path(__file__).with_name("life_cycle.py")
    done = blender(tmp_path, "-b", "--python-exit-code", "1", "--python", script, "--", archive)
    assert (done.returncode, "Traceback" in done.stdout + done.stderr) == (0, False), done.stderr


def test_a_missing_file_is_not_taken_for_the_default_cube(home):
    flags = ["--target", "Cube", "--output", home / "cube.blend"]
    assert blender(home, "-b", home / "missing.blend", "--command", "camerai", "bake", *flags).returncode != 0
    assert not (home / "cube.blend").exists()
