"""The --level option that `train` and `evaluate` share."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from ..support.errors import CameraiError

if TYPE_CHECKING:
    from ...training.levels.level import Level


def find_level(text: str, names: Collection[str]) -> "str | Level":
    """One of `names`, in any letter case, or the level in a .blend file."""
    for name in names:
        if name.casefold() == text.casefold():
            return name
    if Path(text).suffix.lower() != ".blend":
        raise CameraiError(f"unknown level {text!r}: choose from {', '.join(names)}, or give a .blend file")

    from ...training.levels.level import Level
    from ..blender.capture.stills import whole_set
    from ..blender.output.blend_file import open_blend

    open_blend(Path(text))
    return Level(*whole_set())
