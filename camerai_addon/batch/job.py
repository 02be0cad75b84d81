"""One job of a batch: a bake, or a scene to direct."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .flag_rules import JOB_OUTPUTS, homes_of, render_of
from .flags import flags_of
from .reserving import NOTHING_RESERVED, Reserved


@dataclass(frozen=True)
class Job:
    """A scene, and the flags to bake it with.

    `settings` are the flags by name, with absolute paths, and `drawn` names those that came from a range.
    """

    name: str
    scene: Path
    settings: Mapping[str, Any]
    drawn: tuple[str, ...]
    timeout: float
    reserved: Reserved = NOTHING_RESERVED

    @property
    def report(self) -> Path:
        return self.settings["report"]

    @property
    def outputs(self) -> dict[str, Path]:
        """The paths that the job writes, by their flags. A preview beside the output counts as the render."""
        given = {**self.settings, "render": render_of(self.settings)}
        return {key: given[key] for key in JOB_OUTPUTS if given.get(key)}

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
        """The settings as flags, without the report's. Each is joined to its value, which may start with a hyphen."""
        return [flag for key in sorted(self.settings.keys() - {"report"}) for flag in flags_of(key, self.settings[key])]

    @property
    def command(self) -> list[str]:
        """The name of the command, and then its flags. Only a job that is no bake has its kind among its settings."""
        return [self.settings.get("kind", "bake"), *(flag for flag in self.flags if not flag.startswith("--kind="))]
