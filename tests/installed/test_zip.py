"""The zips from `make dist`, in the real program: $BLENDER, or `blender` on the PATH. It needs Xvfb and xdotool."""

import fnmatch
import json
import os
import subprocess
import time
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[2]
BLENDER = os.environ.get("BLENDER", "blender")
BAKE_BUTTON = (130, 184)  # pixels from the sidebar's top left corner
DIRECT_BUTTON = (130, 243)

BUILD_SCENE = """
import bpy
from bl_ext.user_default.camerai.camerai_addon.demo.courtyard import build_demo
build_demo()
bpy.ops.wm.save_as_mainfile(filepath={path!r})
bpy.context.preferences.view.show_splash = False
bpy.ops.wm.save_userpref()
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Blender's user folder, with the zip installed, and scene.blend."""
    home = tmp_path_factory.mktemp("blender")
    (archive,) = (ROOT / "dist").glob("camerai-*-linux_x64.zip")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BLENDER_USER_RESOURCES", str(home))
        blender(
            "--command", "extension", "install-file", "--repo", "user_default", "--enable", archive
        ).check_returncode()
        script = BUILD_SCENE.format(path=str(home / "scene.blend"))
        blender("-b", "--python-exit-code", "1", "--python-expr", script).check_returncode()
        yield home


def blender(*arguments):
    return subprocess.run([BLENDER, *arguments], cwd=ROOT, capture_output=True, text=True, timeout=300)


def test_the_command_bakes_the_open_file_with_the_bundled_wheels(home):
    flags = ["--target", "Walker Coat", "--output", home / "out.blend", "--require-visible", "99"]
    done = blender("-b", home / "scene.blend", "--command", "camerai", "bake", *flags)
    assert done.returncode == 0, done.stderr
    assert (home / "out.blend").is_file()
    assert blender("-b", "--python-exit-code", "1", "--python-expr", "import embreex.rtcore_scene").returncode == 0


def test_the_command_composes_with_the_bundled_presets(home):
    flags = ["--target", "Walker", "--profile", "medium", "--output", home / "medium.blend", "--require-visible", "90"]
    for command in ("bake", "frame"):
        done = blender("-b", home / "scene.blend", "--command", "camerai", command, *flags)
        assert done.returncode == 0, done.stderr


def test_the_command_directs_with_the_bundled_subtitle_reader(home):
    (home / "lines.srt").write_text("1\n00:00:04,000 --> 00:00:06,000\nWALKER: Which way?\n")
    flags = ["--speech", home / "lines.srt", "--frames=1:200", "--report", home / "cut.json"]
    done = blender("-b", home / "scene.blend", "--command", "camerai", "direct", *flags)
    assert done.returncode == 0, done.stderr
    assert json.loads((home / "cut.json").read_text())["speech"] == "lines.srt"


@pytest.mark.parametrize("platform", ["linux_x64", "windows_x64", "macos_arm64", "macos_x64"])
def test_each_zip_is_valid_and_has_its_wheels_and_their_licences(platform):
    (path,) = (ROOT / "dist").glob(f"camerai-*-{platform}.zip")
    assert blender("--command", "extension", "validate", path).returncode == 0
    with ZipFile(path) as archive:
        names = archive.namelist()
    tag = {"linux_x64": "manylinux*x86_64", "windows_x64": "win_amd64", "macos_arm64": "macosx*arm64"}
    assert len(fnmatch.filter(names, f"wheels/*-cp31[13]-{tag.get(platform, 'macosx*x86_64')}.whl")) == 4
    assert len(fnmatch.filter(names, "wheels/pysubs2-*-py3-none-any.whl")) == 1
    assert len(fnmatch.filter(names, "wheels/*.whl")) == 5
    licences = ["embreex-LICENSE", "onnxruntime-LICENSE", "pysubs2-LICENSE.txt", "Apache-2.0.txt"]
    assert {f"licences/{name}" for name in licences} <= {*names}


def test_the_command_renders_a_movie(home):
    flags = ["--target", "Walker", "--frames=1:12", "--preview", "--render", home / "walk.mp4"]
    done = blender("-b", home / "scene.blend", "--command", "camerai", "bake", *flags)
    assert done.returncode == 0, done.stderr
    check = f"import bpy; assert bpy.data.movieclips.load({str(home / 'walk.mp4')!r}).frame_duration == 12"
    assert blender("-b", "--python-exit-code", "1", "--python-expr", check).returncode == 0


def test_enabling_disabling_updating_and_removing_leave_nothing_behind_but_the_users_presets(tmp_path, monkeypatch):
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    (archive,) = (ROOT / "dist").glob("camerai-*-linux_x64.zip")
    script = Path(__file__).with_name("life_cycle.py")
    done = blender("-b", "--python-exit-code", "1", "--python", script, "--", archive)
    assert (done.returncode, "Traceback" in done.stdout + done.stderr) == (0, False), done.stderr


def test_a_missing_file_is_not_taken_for_the_default_cube(home):
    flags = ["--target", "Cube", "--output", home / "cube.blend"]
    assert blender("-b", home / "missing.blend", "--command", "camerai", "bake", *flags).returncode != 0
    assert not (home / "cube.blend").exists()


@pytest.fixture
def window(home, tmp_path, monkeypatch):
    """A function that waits for the window's state to match, and returns it."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24"], stdout=subprocess.PIPE) as screen:
        monkeypatch.setenv("DISPLAY", f":{int(screen.stdout.readline())}")
        monkeypatch.setenv("CAMERAI_TEST_STATE", str(path := tmp_path / "state.json"))
        geometry = ["--window-geometry", "0", "0", "1400", "900"]
        program = subprocess.Popen(
            [BLENDER, *geometry, home / "scene.blend", "--python", Path(__file__).with_name("watch.py")], cwd=ROOT
        )

        def wait_for(**wanted):
            deadline = time.monotonic() + 120
            state = {}
            while not wanted.items() <= state.items():
                assert time.monotonic() < deadline and program.poll() is None, state
                time.sleep(0.02)
                state = json.loads(path.read_text()) if path.exists() else {}
            return state

        yield wait_for
        program.kill()
        program.wait()
        screen.terminate()


def xdotool(words):
    subprocess.run(["xdotool", *words.split()], check=True)


def test_the_button_bakes_and_escape_cancels_and_one_undo_takes_it_back(window):
    x, y = (corner + offset for corner, offset in zip(window(tab="CamerAI")["corner"], BAKE_BUTTON, strict=True))
    click = f"sleep 1 mousemove {x} {y - 2} sleep 1 mousemove {x} {y} sleep 1 click 1"
    xdotool(click)
    window(busy=True)
    xdotool("key Escape")
    assert window(busy=False, frame=1)["verdict"] is None

    xdotool(click)
    window(busy=False, frame=1, verdict="Clean: 100.0% fully in view, no collisions")
    xdotool("mousemove 500 400 sleep 1 key ctrl+z")
    window(verdict=None)


def test_direct_scene_is_one_undo_step(window):
    x, y = (corner + offset for corner, offset in zip(window(tab="CamerAI")["corner"], DIRECT_BUTTON, strict=True))
    xdotool(f"sleep 1 mousemove {x} {y - 2} sleep 1 mousemove {x} {y} sleep 1 click 1")
    window(busy=False, frame=1, is_cut=True)
    xdotool("mousemove 500 400 sleep 1 key ctrl+z")
    window(is_cut=False, verdict=None)
