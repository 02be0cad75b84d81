"""What the flags of a bake must add up to. The command line checks this, and so does a batch before any job runs."""

from collections.abc import Mapping
from typing import Any

from .errors import CameraiError

_OF_ONE_SHOT = ("camera", "frames", "repair", "rebake", "takes", "bind")


def check_flags(given: Mapping[str, Any]) -> None:
    """They go by their names, and one that is not given is missing or None."""
    output, is_all = given.get("output"), given.get("all")
    if output and output.suffix.lower() != ".blend":
        raise CameraiError(f"the output {output} must end in .blend")
    if given.get("preview") and not (given.get("render") or output):
        raise CameraiError("a preview needs a render path or an output, to know where to go")
    if is_all and (clashes := [name for name in _OF_ONE_SHOT if given.get(name) is not None]):
        raise CameraiError(f"--{clashes[0]} is for one shot, and cannot go with --all")
