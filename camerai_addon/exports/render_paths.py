"""What a render's path asks for: frames in a folder, numbered frames, or a movie."""

import os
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
_EXTENSION = re.compile(r"\.(?=.{3,4}$)[a-z]+\d?[a-z]*", re.IGNORECASE)  # unlike the end of take_1.2 or shot.v002


def render_path(text: str) -> Path:
    """As typed, where a separator at the end makes it a folder."""
    return as_folder(Path(text)) if text.endswith(("/", os.sep)) else Path(text)


def as_folder(path: Path) -> Path:
    """Spelt so that the end of its name cannot be taken for a file's."""
    return path / "####" if _EXTENSION.fullmatch(path.suffix) else path


def suffix_of(path: Path) -> str:
    """It is empty for a folder."""
    suffix = path.suffix.lower() if _EXTENSION.fullmatch(path.suffix) and not path.is_dir() else ""
    if suffix and suffix not in IMAGES | MOVIES:
        raise CameraiError(f"cannot render to {path}: end it in / for a folder, or in {', '.join(IMAGES | MOVIES)}")
    return suffix


def check_render_path(path: Path) -> None:
    check_writable(path if suffix_of(path) else pattern_of(path))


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
        names = re.sub(r"#+", "[0-9]*", pattern.name), "render"
        return len([file for name in names for file in pattern.parent.glob(f"{name}.*")])
    start, digits, end = re.split(r"(#+)(?!.*#)", pattern.name)
    return sum(pattern.with_name(f"{start}{frame:0{len(digits)}}{end}").exists() for frame in frames)
