"""The Windows zip from `make dist`, with Blender as a module.

Run it in a virtual environment whose base Python has that module, and none of CamerAI's other libraries.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from edits import otio_cuts
from programs import run_program, windows_only

ROOT = Path(__file__).parents[2]
JOBS = 'version = 1\n[[job]]\nscene = "scene.blend"\ntarget = "Walker"\ncount = 2\noutput = "out/{name}.blend"'

pytestmark = windows_only


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Blender's user folder, with the zip installed, scene.blend, and what bake_from_zip.py found."""
    home = tmp_path_factory.mktemp("blender")
    (archive,) = (ROOT / "dist").glob("camerai-*-windows_x64.zip")
    command = [Path(sys.base_prefix, "python.exe"), Path(__file__).with_name("bake_from_zip.py"), archive, home]
    subprocess.run(command, env=os.environ | {"BLENDER_USER_RESOURCES": str(home)}, check=True, timeout=600)
    return home


def test_the_zips_own_wheels_bake_a_chase_and_a_profile(home):
    found = json.loads((home / "found.json").read_text())
    assert found["chase"] == found["profile"] == "Clean: 100.0% fully in view, no collisions"
    assert [Path(file).is_relative_to(home) for file in found["libraries"]] == [True, True, True]


def test_they_direct_a_scene_and_export_its_cut(home):
    assert json.loads((home / "found.json").read_text())["cut"].startswith("Clean")
    assert len(otio_cuts(home / "cut.otio")) > 3


def test_a_batch_of_two_jobs_ends_with_those_wheels(home):
    wheels = Path(json.loads((home / "found.json").read_text())["libraries"][0]).parents[1]
    (home / "jobs.toml").write_text(JOBS)
    done = run_program(home, "batch jobs.toml", PYTHONPATH=str(wheels))
    assert (done.returncode, "2 done" in done.stdout) == (0, True), done.stdout
    assert sorted(path.name for path in (home / "out").iterdir()) == ["scene_0.blend", "scene_1.blend"]
