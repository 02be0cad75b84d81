import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import bpy
import pytest
from scenes import camera, cuboid, keys_of

CAMERAI = Path(sys.executable).with_name("camerai")
BAKE = "bake scene.blend --output out.blend --target Hero"


@pytest.fixture
def camerai(hero, tmp_path):
    """Runs the real command, in a folder that holds scene.blend."""
    cuboid("Wall", (-9, 9, 0), (9, 10, 9))
    camera("Walled Off", (0, 12, 1), (1.57, 0, 3.14))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    (tmp_path / "broken.blend").write_bytes((tmp_path / "scene.blend").read_bytes()[:3000])

    def run(line, *more, **variables):
        command = [CAMERAI, *line.split(), *more]
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True, timeout=300
        )

    return run


def test_a_plain_bake_loads_neither_the_director_nor_the_renderer(camerai):
    imported = camerai(f"{BAKE} --no-refine", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "camerai_addon.blender.bake" in imported
    assert "camerai_addon.director" not in imported
    assert "camerai_addon.blender.output.rendering" not in imported


def test_a_bake_writes_its_output_and_a_later_one_starts_from_the_saved_shot(camerai, tmp_path):
    original = (tmp_path / "scene.blend").read_bytes()
    assert (
        camerai(f"{BAKE} --lens 35 --distance 5 --frames=-3:20 --report report.json --require-visible 100").returncode
        == 0
    )
    assert json.loads((tmp_path / "report.json").read_text())["frames"] == [-3, 20]
    assert (tmp_path / "scene.blend").read_bytes() == original

    assert camerai("bake out.blend --output again/out.blend --no-refine").returncode == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "again/out.blend"))
    baked = bpy.context.scene.camera
    assert (baked.name, baked.data.lens, baked.camerai.distance, baked.camerai.refine) == ("Chase Camera", 35, 5, False)
    assert len(keys_of(baked)["location", 0]) == 24


def test_a_bake_succeeds_where_the_log_cannot_hold_a_name(camerai):
    done = camerai(f"{BAKE} --no-refine --camera カメラ", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stdout[:6]) == (0, r"\u30ab")


def test_a_preset_that_was_shown_frames_and_audits_as_a_file(camerai, tmp_path):
    assert "two_shot" in camerai("profiles").stdout
    (tmp_path / "mine.toml").write_text(camerai("profiles --show leading").stdout)
    assert camerai("frame scene.blend --target Hero --profile mine.toml --frame 9 --output out.blend").returncode == 0
    assert camerai("audit out.blend --frames=9:9 --profile side_tracking --report report.json").returncode == 0
    outcomes = {one["kind"]: one for one in json.loads((tmp_path / "report.json").read_text())["constraints"]}
    assert (outcomes["vantage"]["error"], outcomes["vantage"]["unit"]) == (pytest.approx(90, abs=2), "degrees")


def test_a_camera_that_misses_the_requirement_exits_with_3_and_still_reports(camerai, tmp_path):
    done = camerai("audit scene.blend --target Hero --require-visible 50 --report report.json --camera", "Walled Off")
    assert done.returncode == 3
    assert "frames 1–48: hidden by Wall" in done.stdout
    assert json.loads((tmp_path / "report.json").read_text())["not_in_view"] == 100


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bake missing.blend --output out.blend --target Hero", "no file at missing.blend"),
        ("bake broken.blend --output out.blend --target Hero", "broken.blend is not a .blend file"),
        ("bake scene.blend --output out.blend --target heor", "nearest names are 'Hero'"),
        ("bake scene.blend --output out.blend", "no target"),
        ("bake scene.blend --output scene.blend/out.blend --target Hero", "cannot write"),
        (f"{BAKE} --frames=9:3", "is empty"),
        (f"{BAKE} --frames=9", "such as 1:250"),
        (f"{BAKE} --frames=-5:-1 --render frames", "no frames below 0"),
        ("bake scene.blend --target Hero --preview", "a preview needs"),
        (f"{BAKE} --model scene.blend", "not an ONNX model"),
        (f"{BAKE} --camera Wall", "'Wall' is not a camera"),
        (f"{BAKE} --report scene.blend", "must not be the .blend"),
        (f"{BAKE} --profile wyde", "none of wide, full"),
        (f"{BAKE} --profile two_shot --role friend=Wall", "its roles are partner"),
        (f"{BAKE} --profile two_shot --role partner=Wal", "nearest names are 'Wall'"),
        (f"{BAKE} --span Go=wide", "unknown marker 'Go'"),
        ("frame scene.blend --output out.blend --target Hero", "no --profile"),
        ("audit scene.blend --target Hero", "no active camera"),
        ("audit scene.blend --camera Walled", "unknown camera 'Walled'"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(camerai, tmp_path, line, cause):
    done = camerai(line)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, cause in message) == (2, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken.blend", "scene.blend"]


def test_without_onnxruntime_the_add_on_loads_and_a_bake_says_why_it_cannot(camerai, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('a library is missing')")
    done = camerai(BAKE, PYTHONPATH=str(tmp_path))
    assert (done.returncode, done.stderr) == (
        2,
        "camerai: onnxruntime will not load (a library is missing); reinstall CamerAI\n",
    )
    script = "import camerai; camerai.register(); camerai.unregister()"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, timeout=60).returncode == 0


def test_the_version_is_the_extensions(camerai):
    manifest = tomllib.loads((Path(__file__).parents[3] / "blender_manifest.toml").read_text())
    assert camerai("--version").stdout.split() == [manifest["version"]]


def test_a_script_that_uses_the_api_ends_cleanly(camerai, tmp_path):
    script = "from camerai import api; api.bake(api.Shot(target='Cube'))"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, timeout=60).returncode == 0


def test_the_demo_leaves_a_clean_chase_and_a_clean_cut_and_a_sheet_of_each(camerai, tmp_path):
    assert camerai("demo").stdout.count("Clean: 100.0% fully in view, no collisions") == 2
    assert sorted(path.name for path in tmp_path.glob("demo/*.blend")) == ["demo.blend", "talk.blend"]
    for name in ("contact_sheet", "storyboard"):
        sheet = bpy.data.images.load(str(tmp_path / f"demo/{name}.png"))
        assert len(set(sheet.pixels[:])) > 150  # a picture, and not a blank
