"""What Windows does differently. Where that cannot be had, a stand-in acts as it does."""

import io
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import bpy
import onnxruntime
import pytest
from camerai import api
from camerai.camerai_addon import cli
from camerai.camerai_addon.goals.chase.policy import shipped_policy
from camerai.camerai_addon.support.files import replacing
from packaging.requirements import Requirement
from programs import run_program, windows_only

BAKE = "bake scene.blend --target Hero --quality draft"
ON_THE_CONSOLE = """
import os, sys
sys.stderr = open("errors.txt", "w", buffering=1)
os.close(1)
sys.stdout = open("CONOUT$", "w")
assert (sys.stdout.fileno(), type(sys.stdout.buffer.raw).__name__) == (1, "_WindowsConsoleIO")
from camerai.camerai_addon.cli import run
run()
"""


@pytest.mark.parametrize(
    ("platform", "machine", "newest"), [("win32", "AMD64", "1.20.1"), ("linux", "x86_64", "1.28.0")]
)
def test_pip_chooses_an_onnxruntime_that_loads_beside_blender(platform, machine, newest):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    system = {"sys_platform": platform, "platform_machine": machine}
    requirements = [Requirement(text) for text in project["dependencies"] if text.startswith("onnxruntime")]
    (requirement,) = [one for one in requirements if not one.marker or one.marker.evaluate(system)]
    assert list(requirement.specifier.filter(["1.20.1", "1.21.0", "1.28.0", "1.29.0"]))[-1] == newest


@pytest.mark.parametrize(
    ("version", "cause"),
    [("1.28.0", r"version 1\.28\.0, in .*, needs a newer Visual C\+\+ runtime"), ("1.20.1", "Redistributable")],
)
def test_an_onnxruntime_that_will_not_load_gets_its_real_cause(hero, tmp_path, monkeypatch, version, cause):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed while importing it')")
    (about := tmp_path / f"onnxruntime-{version}.dist-info").mkdir()
    (about / "METADATA").write_text(f"Name: onnxruntime\nVersion: {version}\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "onnxruntime")
    monkeypatch.setattr(sys, "platform", "win32")
    shipped_policy.cache_clear()
    with pytest.raises(api.CameraiError, match=cause):
        api.bake(api.Shot(target="Hero"))


def test_telemetry_is_turned_off_before_a_model_is_loaded(hero, monkeypatch):
    calls = []
    session = onnxruntime.InferenceSession

    def load(*arguments, **options):
        calls.append("load")
        return session(*arguments, **options)

    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("disable"))
    monkeypatch.setattr(onnxruntime, "InferenceSession", load)
    shipped_policy.cache_clear()
    api.bake(api.Shot(target="Hero", quality="draft"))
    assert calls == ["disable", "load"]


class Console(io.StringIO):
    """Fails, as a Windows console does, when it is used while its file descriptor points elsewhere."""

    def __init__(self):
        super().__init__()
        self._own = os.fstat(1)

    def flush(self):
        if not os.path.samestat(os.fstat(1), self._own):
            raise OSError("The handle is invalid")


def test_a_save_leaves_the_console_alone_while_blender_is_hushed(small, run, capfd, monkeypatch):
    monkeypatch.setattr(sys, "stdout", console := Console())
    assert run("bake", "--target Hero --quality draft --output out.blend") == 0
    assert "fully in view" in console.getvalue()


@windows_only
def test_a_bake_saves_from_a_real_console(small, save):
    save()
    command = [sys.executable, "-c", ON_THE_CONSOLE, *BAKE.split(), "--output", "out.blend", "--profile", "wide"]
    done = subprocess.run(command, creationflags=subprocess.CREATE_NO_WINDOW, timeout=300)
    assert done.returncode == 0, Path("errors.txt").read_text()
    assert Path("out.blend").is_file()


def test_a_profile_is_shown_as_utf_8_whatever_the_code_page(tmp_path):
    text = api.Profile.load("wide").to_toml().replace('"Wide"', '"Café"')
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    shown = run_program(tmp_path, "profiles --show mine.toml", PYTHONIOENCODING="cp1252").stdout
    assert api.Profile.from_toml(shown).name == "Café"


@windows_only
@pytest.mark.parametrize("path", ["nul", "aux.json", "CON/report.json", "what?.json", "a:b.json", "new./report.json"])
def test_a_name_that_windows_reserves_is_refused(small, save, refused, path):
    save()
    assert "Windows allows no file or folder to be called" in refused(f"{BAKE} --output out.blend --report ./{path}")


@windows_only
def test_a_file_that_is_open_in_another_program_is_refused_before_the_bake(small, save, refused):
    save()
    with Path("report.json").open("w"):
        assert "it is open in another program" in refused(f"{BAKE} --output out.blend --report report.json")


@windows_only
def test_a_file_that_was_opened_during_the_work_costs_neither_the_old_one_nor_the_new(tmp_path):
    (path := tmp_path / "walk.mp4").write_text("old")
    with pytest.raises(api.CameraiError, match=r"the new file is .*walk_2\.mp4"), replacing(path) as scratch:
        scratch.write_text("new")
        player = path.open()
    player.close()
    assert [file.read_text() for file in sorted(tmp_path.iterdir())] == ["old", "new"]


def test_paths_may_have_spaces_and_any_letters(small, tmp_path):
    (folder := tmp_path / "Zoé の 映画").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scène.blend"))
    names = {"--output": "é.blend", "--render": "映.mp4", "--transforms": "é.json"}
    flags = [f"{flag}={folder / name}" for flag, name in names.items()]
    assert cli.main(["bake", str(folder / "scène.blend"), "--target=Hero", "--quality=draft", *flags]) == 0
    assert {path.name for path in folder.iterdir()} == {"scène.blend", *names.values()}
