"""The Python package, as pip installs it from the wheel of `make dist` and from a git URL."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from edits import otio_cuts

ROOT = Path(__file__).parents[2]
TALK = """
import os, bpy, camerai
from camerai.camerai_addon.demo.courtyard import build_talk
build_talk()
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("talk.blend"))
open("where.txt", "w").write(camerai.__file__)
os._exit(0)
"""


def git_url(folder):
    """That of a new repository with the files that git would keep of this checkout."""
    repository = folder / "camerai.git"
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "user.name=Test", "-c", "user.email=test"]
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, "commit", "--quiet", "--message", "Test"], cwd=ROOT, check=True)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_directs_a_scene(tmp_path, source):
    """It takes its libraries from this environment. With -S, it cannot take the editable install too."""
    requirement = next((ROOT / "dist").glob("camerai-*.whl")) if source == "wheel" else git_url(tmp_path)
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, requirement], check=True)
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), *libraries])}

    def python(*arguments):
        subprocess.run([sys.executable, "-S", *arguments], cwd=tmp_path, env=variables, check=True)

    python("-c", TALK)
    python(site / "bin/camerai", "direct", "talk.blend", "--strict", "--report", "cut.json", "--edit", "cut.otio")
    assert Path((tmp_path / "where.txt").read_text()).is_relative_to(site)
    shots = json.loads((tmp_path / "cut.json").read_text())["edit"]
    assert (len(shots) > 3, otio_cuts(tmp_path / "cut.otio")[:-1]) == (True, [shot["first"] for shot in shots])
