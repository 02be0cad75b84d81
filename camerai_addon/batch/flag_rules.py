"""Which flags of a bake go together. The command line checks this, and so does a batch before any job runs."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..support.errors import CameraiError

OUTPUT_FLAGS = ("output", "report", "plot", "transforms", "trajectory", "render")  # of any command
_OF_ONE_SHOT = ("camera", "frames", "repair", "rebake", "takes", "bind")
_BLEND_OR_BACKUP = re.compile(r"\.blend\d*", re.IGNORECASE)


def render_of(given: Mapping[str, Any]) -> Path | None:
    """Where the flags send the render, if anywhere. A preview that is given no path is a movie beside the output."""
    if given.get("preview") and given.get("output") and not given.get("render"):
        return given["output"].with_suffix(".mp4")
    return given.get("render")


def check_not_blend(given: Mapping[str, Any]) -> None:
    """Refuses a report, render or export that has the name of a .blend file, or of the backup of one."""
    for name in OUTPUT_FLAGS:
        path = given.get(name)
        if name != "output" and path and _BLEND_OR_BACKUP.fullmatch(path.suffix):
            raise CameraiError(f"--{name} must not be the .blend file {path}")


def check_flags(given: Mapping[str, Any]) -> None:
    """Refuses flags that do not go together. `given` has them by name; one that was not given is missing or None."""
    output = given.get("output")
    is_all = given.get("all")
    if output and output.suffix.lower() != ".blend":
        raise CameraiError(f"the output {output} must end in .blend")
    if given.get("preview") and not (given.get("render") or output):
        raise CameraiError("a preview needs a render path or an output, to know where to go")
    if is_all and (clashes := [name for name in _OF_ONE_SHOT if given.get(name) is not None]):
        raise CameraiError(f"--{clashes[0]} is for one shot, and cannot go with --all")
