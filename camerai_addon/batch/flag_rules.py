"""Which flags go together, and which files they write and read. The command line and a batch both check these."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..exports.cameras import COLMAP_FILES
from ..exports.edit_files import check_edit_path
from ..exports.render_paths import camera_paths, render_home
from ..goals.chase.policy import LOOK_AHEAD_MODEL, PAPER_MODEL
from ..shot.angles import check_camera_count
from ..shot.presets import path_of
from ..style.adapting import style_files
from ..support.destinations import FileUse
from ..support.errors import CameraiError

# The outputs that a job may have. Stored fingerprints depend on this order.
JOB_OUTPUTS = ("output", "report", "transforms", "trajectory", "render", "colmap", "edit")
OUTPUT_FLAGS = (*JOB_OUTPUTS, "plot", "clips", "storyboard")
RENDER_FLAGS = ("render", "clips")
_OF_ONE_SHOT = ("camera", "frames", "repair", "rebake", "takes", "bind", "cameras")
_OF_ONE_CAMERA = ("camera", "repair", "rebake", "takes", "bind", "track", "trajectory")
_BLEND_OR_BACKUP = re.compile(r"\.blend\d*", re.IGNORECASE)

Source = str | os.PathLike[str]


def render_of(given: Mapping[str, Any]) -> Path | None:
    """Where the flags send the render, if anywhere. A preview that is given no path is a movie beside the output."""
    if given.get("preview") and given.get("output") and not given.get("render"):
        return given["output"].with_suffix(".mp4")
    return given.get("render")


def homes_of(given: Mapping[str, Any]) -> dict[str, list[Path]]:
    """The files that each flag writes. One path stands for all the files of a render, whatever its scene's format."""
    homes = {name: _paths(given, name) for name in OUTPUT_FLAGS if given.get(name)}
    for name in homes.keys() & RENDER_FLAGS:
        homes[name] = [render_home(path) for path in camera_paths(given[name], given.get("cameras"))]
    if "colmap" in homes:
        homes["colmap"] = [given["colmap"] / name for name in COLMAP_FILES]
    return homes


def check_not_blend(given: Mapping[str, Any]) -> None:
    """Refuses a report, render or export that has the name of a .blend file, or of the backup of one."""
    for name in OUTPUT_FLAGS:
        for path in _paths(given, name):
            if name != "output" and _BLEND_OR_BACKUP.fullmatch(path.suffix):
                raise CameraiError(f"--{name} must not be the .blend file {path}")


def check_flags(given: Mapping[str, Any]) -> None:
    """Refuses flags that do not go together. `given` has them by name; one that was not given is missing or None."""
    output = given.get("output")
    is_all = given.get("all")
    if output and output.suffix.lower() != ".blend":
        raise CameraiError(f"the output {output} must end in .blend")
    is_rendered = bool(render_of(given) or given.get("clips"))
    if given.get("preview") and not is_rendered:
        raise CameraiError("a preview needs a render path or an output, to know where to go")
    if given.get("burn_in") and not is_rendered:
        raise CameraiError("--burn-in is for a render or a preview, and there is none")
    for path in _paths(given, "edit"):
        check_edit_path(path)
    if is_all and (clashes := [name for name in _OF_ONE_SHOT if given.get(name) is not None]):
        raise CameraiError(f"--{clashes[0]} is for one shot, and cannot go with --all")
    if given.get("cameras") is not None:
        check_camera_count(given["cameras"])
        if clashes := [name for name in _OF_ONE_CAMERA if given.get(name)]:
            raise CameraiError(f"--{clashes[0]} is for one camera, and cannot go with --cameras")


def _paths(given: Mapping[str, Any], name: str) -> list[Path]:
    """A flag's path, or each of them where it can be repeated."""
    paths = given.get(name) or []
    return paths if isinstance(paths, list) else [paths]


def files_read(
    profiles: Iterable[Source | None] = (),
    model: Source | None = None,
    style: Source | None = None,
    events: Source | None = None,
    speech: Source | None = None,
) -> Iterator[FileUse]:
    """The files that these settings name. A profile may be a preset's name, and a style learned or for directing."""
    for profile in filter(None, profiles):
        if (path := path_of(profile)).is_file():
            yield FileUse("the profile", path)
    models = [Path(model)] if model else [LOOK_AHEAD_MODEL, PAPER_MODEL]
    yield from (FileUse("the model", file) for file in models)
    if style:
        yield from (FileUse("a file of the style", file) for file in style_files(Path(style)))
    if events:
        yield FileUse("the table of events", Path(events))
    if speech:
        yield FileUse("the speech", Path(speech))
