"""One job of a batch: a bake, or a scene to direct."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..support.destinations import FileUse
from .flag_rules import homes_of, render_of
from .flags import OUTPUTS, flags_of


@dataclass(frozen=True)
class Job:
    """A scene, and the flags to bake it with.

    `settings` are the flags by name, with absolute paths, and `drawn` names those that came from a range.

    `rivals` are those outputs of other jobs that its render would replace, if its scene has their format. `used` are
    the files in its way that any job reads. Its compositor's passes go in a `subfolder`, where other jobs render too.
    """

    name: str
    scene: Path
    settings: Mapping[str, Any]
    drawn: tuple[str, ...]
    timeout: float
    rivals: tuple[Path, ...] = ()
    used: tuple[FileUse, ...] = ()
    subfolder: str = ""

    @property
    def report(self) -> Path:
        return self.settings["report"]

    @property
    def outputs(self) -> dict[str, Path]:
        """The paths that the job writes, by their flags. A preview beside the output counts as the render."""
        given = {**self.settings, "render": render_of(self.settings)}
        return {key: given[key] for key in OUTPUTS if given.get(key)}

    @property
    def homes(self) -> dict[str, list[Path]]:
        """The files of the job's outputs, with one path that stands for all those of each camera's render."""
        return homes_of({**self.outputs, "cameras": self.settings.get("cameras")})

    @property
    def may_write_passes(self) -> bool:
        """Whether the job renders in full. A preview is not composited."""
        return "render" in self.settings and not self.settings.get("preview")

    @property
    def flags(self) -> list[str]:
        """The job's settings as command-line flags, without the report's."""
        return flags_of({key: value for key, value in self.settings.items() if key != "report"})

    @property
    def command(self) -> list[str]:
        """The name of the command, and then its flags. Only a job that is no bake has its kind among its settings."""
        return [self.settings.get("kind", "bake"), *(flag for flag in self.flags if not flag.startswith("--kind="))]
