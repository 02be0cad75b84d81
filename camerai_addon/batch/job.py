"""One bake of a batch."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .flags import OUTPUTS, flags_of


@dataclass(frozen=True)
class Job:
    """`settings` are its flags by name, with whole paths, and `drawn` names those that came from a range."""

    name: str
    scene: Path
    settings: Mapping[str, Any]
    drawn: tuple[str, ...]
    timeout: float

    @property
    def report(self) -> Path:
        return self.settings["report"]

    @property
    def outputs(self) -> list[Path]:
        return [self.settings[key] for key in OUTPUTS if key in self.settings]

    @property
    def flags(self) -> list[str]:
        """Without that of the report."""
        return flags_of({key: value for key, value in self.settings.items() if key != "report"})
