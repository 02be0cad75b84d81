"""What a render's path asks for: frames in a folder, numbered frames, or a movie."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..support.errors import CameraiError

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
MOVIE_IN_A_FOLDER = "render"
_EXTENSION = re.compile(r"\.(?=.{3,4}$)[a-z]+\d?[a-z]*", re.IGNORECASE)  # unlike the end of take_1.2 or shot.v002
_USUAL_VIEWS = ("", "_L", "_R")
_NUMBERED = re.compile(r"(?P<start>.*?)(?P<digits>#+)(?P<end>[^#]*)", re.DOTALL)


@dataclass(frozen=True)
class RenderFiles:
    """The files of a render. `path` is the movie's, or the frames' with # where the number goes.

    A stereo render has a file for each of its `views`, which go by the suffix that Blender adds, such as "_L".
    """

    path: Path
    is_movie: bool
    views: tuple[str, ...] = ("",)

    def file(self, frame: int, view: str = "") -> Path:
        stem = self.path.stem if self.is_movie else _numbered(self.path.stem, frame)
        return self.path.with_name(f"{stem}{view}{self.path.suffix}")

    @property
    def numbering(self) -> tuple[str, int, str]:
        """What stands before the number in a frame's name, how many digits that has at least, and what follows it."""
        start, digits, end = _NUMBERED.findall(self.path.stem)[0]
        return start, len(digits), end + self.path.suffix

    def all(self, frames: range) -> list[Path]:
        frames = frames[:1] if self.is_movie else frames
        return [self.file(frame, view) for frame in frames for view in self.views]

    def picture(self, frame: int) -> Path:
        """The path of a frame's picture. A movie's frames are named as if it were split into a folder of its name."""
        return self.path.with_suffix("") / f"{frame:04d}.png" if self.is_movie else self.file(frame)


def frames_to_render(frames: range) -> range:
    if frames[-1] < 0:
        raise CameraiError("Blender renders no frames below 0, and there are no others")
    return range(max(frames[0], 0), frames.stop)


def render_path(text: str) -> Path:
    """A render's path as it was typed. A separator at the end makes it a folder."""
    return as_folder(Path(text)) if text.endswith(("/", os.sep)) else Path(text)


def as_folder(path: Path) -> Path:
    """A folder's path, spelt so that it cannot be taken for that of a file, or of numbered frames."""
    return path / "####" if _EXTENSION.fullmatch(path.suffix) or "##" in path.name else path


def is_folder(path: Path) -> bool:
    """Whether a path means a folder. Without an extension it takes two # to number frames, as take#2 is a name."""
    return os.path.isdir(path) or not (suffix_of(path) or "##" in path.name)  # noqa: PTH112


def suffix_of(path: Path) -> str:
    """A render path's extension in lower case. It is empty where the scene's own format is to be used."""
    if not _EXTENSION.fullmatch(path.suffix) or os.path.isdir(path):  # noqa: PTH112
        return ""
    if path.suffix.lower() not in IMAGES | MOVIES:
        raise CameraiError(f"cannot render to {path}: end it in / for a folder, or in {', '.join(IMAGES | MOVIES)}")
    return path.suffix.lower()


def pattern_of(path: Path) -> Path:
    """The path of a render's frames, with # where the number goes."""
    if is_folder(path):
        return path / "####"
    return path if "#" in path.name else path.with_name(f"{path.stem}####{path.suffix}")


def part_path(path: Path, name: str) -> Path:
    """The render path for one part of what a path asks for, such as one shot or one camera.

    The part's name goes on the end of a movie's, and its frames go in a folder of that name.
    """
    if not name:
        return path
    if suffix_of(path) in MOVIES:
        return path.with_stem(f"{path.stem}_{name}")
    pattern = pattern_of(path)
    return pattern.parent / name / pattern.name


def camera_names(count: int | None) -> list[str]:
    """What the files of each of several synchronised cameras go by. Without a count, the only camera has no name."""
    return [f"cam{number:02}" for number in range(1, count + 1)] if count else [""]


def render_home(path: Path) -> Path:
    """The path that stands for all of a render's files, whatever the scene's format. Its scratch files go beside it."""
    return path if suffix_of(path) in MOVIES else pattern_of(path)


def files_there(path: Path, frames: range | None) -> list[Path]:
    """The files that a render of these frames, or of any, may have written, whatever its scene's format and views."""
    home = render_home(path)
    suffix = suffix_of(path)
    if suffix in MOVIES:
        candidates = RenderFiles(home, True, _USUAL_VIEWS).all(range(1))
    elif suffix and frames:
        candidates = RenderFiles(home, False, _USUAL_VIEWS).all(frames)
    else:
        candidates = list(_listed(home, suffix, frames))
    return [file for file in candidates if file.exists()]


def _listed(pattern: Path, suffix: str, frames: range | None) -> Iterator[Path]:
    """The files in the folder that fit the pattern, for where the format or the frames are not known."""
    start, _, end = _NUMBERED.findall(pattern.stem if suffix else pattern.name)[0]
    stem = rf"{re.escape(start)}(?P<frame>\d+){re.escape(end)}"
    name = re.compile(rf"({stem}|{MOVIE_IN_A_FOLDER})({'|'.join(_USUAL_VIEWS)})\.\w+")
    for file in sorted(pattern.parent.glob("*")):
        found = name.fullmatch(file.name)
        if found and (frames is None or not found["frame"] or int(found["frame"]) in frames):
            yield file


def _numbered(pattern: str, frame: int) -> str:
    """A file's name, with the frame's number in place of the last run of #."""
    return _NUMBERED.sub(lambda found: f"{found['start']}{frame:0{len(found['digits'])}}{found['end']}", pattern)
