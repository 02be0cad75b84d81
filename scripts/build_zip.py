"""Builds the extension for Linux x64, with its wheels, as dist/camerai-VERSION-linux_x64.zip."""

import json
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
PYTHONS = ("3.11", "3.13")  # Blender 4 and Blender 5
# Without their dependencies: Blender brings NumPy, and running a model needs none of the others.
PACKAGES = ("onnxruntime==1.28.0", "embreex==4.4.*")
PLATFORM, PLATFORM_TAGS = "linux-x64", ("manylinux_2_28_x86_64", "manylinux2014_x86_64")


def download_wheels(folder: Path) -> None:
    platforms = [f"--platform={tag}" for tag in PLATFORM_TAGS]
    for python in PYTHONS:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--python-version={python}", f"--dest={folder}"]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, *platforms, *PACKAGES], check=True)


def blenders_builder() -> Path:
    """The program behind `blender --command extension`, which comes with Blender as a module too."""
    return next(Path(find_spec("bpy").origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))


def main() -> None:
    manifest = (ROOT / "blender_manifest.toml").read_text()
    left_out = [pattern.strip("/") for pattern in tomllib.loads(manifest)["build"]["paths_exclude_pattern"]]
    (ROOT / "dist").mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        stage = Path(scratch, "camerai")
        skip = shutil.ignore_patterns(*left_out)
        shutil.copytree(ROOT, stage, ignore=lambda folder, names: skip(folder, names) if Path(folder) == ROOT else [])
        download_wheels(stage / "wheels")
        wheels = sorted(f"./wheels/{wheel.name}" for wheel in (stage / "wheels").iterdir())
        (stage / "blender_manifest.toml").write_text(
            f'platforms = ["{PLATFORM}"]\nwheels = {json.dumps(wheels)}\n{manifest}'
        )
        options = [f"--source-dir={stage}", f"--output-dir={ROOT / 'dist'}", "--split-platforms"]
        subprocess.run([sys.executable, blenders_builder(), "build", *options], check=True)


if __name__ == "__main__":
    main()
