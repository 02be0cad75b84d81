"""What a render's path asks for: frames in a folder, numbered frames, or a movie."""

import re
from pathlib import Path

from ..errors import CameraiError
from ..files import check_writable

# By Blender's own names for the formats and containers.
IMAGES = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".exr": "OPEN_EXR",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".webp": "WEBP",
}
MOVIES = {".mp4": "MPEG4", ".mov": "QUICKTIME", ".mkv": "MKV", ".avi": "AVI", ".webm": "WEBM"}


def suffix_of(path: Path) -> str:
    """It is empty for a folder."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix and suffix not in IMAGES | MOVIES:
        raise CameraiError(f"cannot render to {path}: give a folder, or end it in {', '.join(IMAGES | MOVIES)}")
    return suffix


def check_render_path(path: Path) -> None:
    check_writable(path if suffix_of(path) else path / "0001")


def pattern_of(path: Path) -> Path:
    """With # where the frame's number goes."""
    if "#" in path.name:
        return path
    return path.with_name(f"{path.stem}####{path.suffix}") if suffix_of(path) else path / "####"


def count_rendered(path: Path, frames: range) -> int:
    """How many of its files are there."""
    if suffix_of(path) in MOVIES:
        return int(path.exists())
    pattern = pattern_of(path)
    if not suffix_of(path):  # the scene's own format, whatever that is
        return len([*pattern.parent.glob(re.sub(r"#+", "[0-9]*", pattern.name) + ".*"), *path.glob("render.*")])
    start, digits, end = re.split(r"(#+)(?!.*#)", pattern.name)
    return sum(pattern.with_name(f"{start}{frame:0{len(digits)}}{end}").exists() for frame in frames)
