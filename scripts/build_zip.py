"""Builds the extension, with its wheels and their licences, as dist/camerai-VERSION-PLATFORM.zip, and validates it."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

ROOT = Path(__file__).parents[1]
PYTHONS = ("3.11", "3.13")  # up to Blender 5.0, and later
# Each platform's wheel tag, and its onnxruntime: the last that sends no telemetry itself. On Windows it is the last
# that loads beside Blender's Visual C++ runtime, and on Intel Macs the last of all.
PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "1.28.0"),
    "windows-x64": ("win_amd64", "1.20.1"),
    "macos-arm64": ("macosx_14_0_arm64", "1.28.0"),
    "macos-x64": ("macosx_13_0_x86_64", "1.23.2"),
}
NOTICES = re.compile(r"(LICENSE|ThirdPartyNotices)[^/]*$")


def download_wheels(folder: Path, platform: str) -> None:
    """Fetches the wheels without their dependencies. Blender brings NumPy, and a bake needs none of the others."""
    tag, runtime = PLATFORMS[platform]
    download = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--quiet",
        "--no-deps",
        "--only-binary=:all:",
        f"--dest={folder}",
    ]
    for python in PYTHONS:
        compiled = [f"onnxruntime=={runtime}", "embreex==4.4.*"]
        subprocess.run([*download, f"--python-version={python}", f"--platform={tag}", *compiled], check=True)
    subprocess.run([*download, "--platform=any", "pysubs2==1.8.*", "charset-normalizer==3.*"], check=True)


def copy_notices(wheel: Path, folder: Path) -> None:
    with ZipFile(wheel) as archive:
        for name in filter(NOTICES.search, archive.namelist()):
            (folder / f"{wheel.name.partition('-')[0]}-{Path(name).name}").write_bytes(archive.read(name))


def extension_command(*arguments: str | Path) -> None:
    """Runs the program behind `blender --command extension`, which comes with Blender as a module too."""
    program = next(Path(find_spec("bpy").origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    subprocess.run([sys.executable, program, *arguments], check=True)


def build(platform: str) -> None:
    manifest = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
    about = tomllib.loads(manifest)
    skip = shutil.ignore_patterns(*(pattern.strip("/") for pattern in about["build"]["paths_exclude_pattern"]))
    archive = ROOT / "dist" / f"camerai-{about['version']}-{platform.replace('-', '_')}.zip"
    archive.parent.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        stage = Path(scratch, "camerai")
        shutil.copytree(ROOT, stage, ignore=lambda folder, names: skip(folder, names) if Path(folder) == ROOT else [])
        download_wheels(stage / "wheels", platform)
        wheels = sorted((stage / "wheels").iterdir())
        for wheel in wheels:
            copy_notices(wheel, stage / "licences")
        listed = json.dumps([f"./wheels/{wheel.name}" for wheel in wheels])
        (stage / "blender_manifest.toml").write_text(
            f'platforms = ["{platform}"]\nwheels = {listed}\n{manifest}', "utf-8"
        )
        extension_command("build", f"--source-dir={stage}", f"--output-filepath={archive}")
    extension_command("validate", archive)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=PLATFORMS, help="default: all")
    for name in parser.parse_args().platform or PLATFORMS:
        build(name)
