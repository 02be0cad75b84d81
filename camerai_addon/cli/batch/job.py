"""One job of a batch: a scene, with flags of `camerai bake` or `camerai direct` as its keys."""

from argparse import BooleanOptionalAction
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...shot.angles import check_camera_count
from ...shot.directing_style import STYLES
from ...shot.presets import FILM, GAME
from ...shot.shot import SETTINGS, Shot
from ...shot.sizes import SIZES
from ...shot.treatment import TREATMENT_SETTINGS, Treatment
from ...support.destinations import FileUse
from ...support.entries import flag, line, number, pairs, spelt
from ...support.errors import CameraiError
from ..as_job import Reserved
from ..flags import OUTPUTS, homes_of, render_of
from ..parser import flags_of

DIRECT = "direct"
KEYS = {kind: {key: one for key, one in flags_of(kind).items() if key != "swap"} for kind in ("bake", DIRECT)}
INPUTS = ("profile", "model", "style", "events", "speech")
# The names that are no paths, by the kind of job and the key.
_SHIPPED = {("bake", "profile"): {spelt(name) for name in (*FILM, *GAME)}, (DIRECT, "style"): {*STYLES}}


def is_single(key: str, kind: str) -> bool:
    """Whether a key takes one value, so that a list of values is many jobs."""
    return key in KEYS[kind] and key not in OUTPUTS and KEYS[kind][key].default != []


def checked(key: str, value: Any, folder: Path, kind: str) -> Any:
    """A job's value for a key, in one form. The path of an input is made absolute.

    This checks what the value is in TOML. All else is checked as the job's flags are read.
    """
    action = KEYS[kind][key]
    holder, declared = (Treatment, TREATMENT_SETTINGS) if kind == DIRECT else (Shot, SETTINGS)
    if action.nargs == 0:
        return flag(key, value)
    if key in OUTPUTS:
        return line(key, value)
    if key in INPUTS and spelt(line(key, value)) not in _SHIPPED.get((kind, key), ()):
        return folder / typed_path(value)
    if key == "size" and holder is Shot and spelt(str(value)) in SIZES:
        raise CameraiError(f'size is the height of a subject with no body; for a shot size, give profile = "{value}"')
    if action.default == [] and not isinstance(value, list | dict):
        value = [value]
    if action.dest in declared:
        value = getattr(holder(**{action.dest: value}), action.dest)
        return float(value) if holder is Treatment and action.type is float else value  # as stored fingerprints have it
    if key == "cameras":
        return check_camera_count(value)
    if key == "require_visible":
        return number(key, value, (0, 100))
    if key in ("zone", "span"):
        return [_with_profile_from(folder, zone) for zone in pairs(key, value)]
    return value if key == "profile" or action.type is int else pairs(key, value)


def typed_path(text: str) -> Path:
    """A path as typed in a jobs file. Either slash will do, since a file from Windows may run on a Linux farm."""
    return Path(text.replace("\\", "/")).expanduser()


def _with_profile_from(folder: Path, zone: str) -> str:
    place, _, profile = zone.partition("=")
    return f"{place}={folder / typed_path(profile.strip())}" if profile.lower().endswith(".toml") else zone


@dataclass(frozen=True)
class Job:
    """A scene, and the flags to bake or direct it with.

    `settings` are the flags by name, with absolute paths, and `drawn` names those that came from a range. `reads` has
    the files that those name, with any that these name in turn.
    """

    name: str
    scene: Path
    settings: Mapping[str, Any]
    drawn: tuple[str, ...]
    timeout: float
    reads: tuple[FileUse, ...] = ()
    reserved: Reserved = field(default_factory=Reserved)

    @property
    def kind(self) -> str:
        """Only a job that is no bake has its kind among its settings."""
        return self.settings.get("kind", "bake")

    @property
    def report(self) -> Path:
        return self.settings["report"]

    @property
    def homes(self) -> dict[str, list[Path]]:
        """The files of the job's outputs, with one path that stands for all those of each camera's render."""
        return homes_of({**self.settings, "render": render_of(self.settings)})

    @property
    def may_write_passes(self) -> bool:
        """Whether the job renders in full. A preview is not composited."""
        return "render" in self.settings and not self.settings.get("preview")

    @property
    def flags(self) -> list[str]:
        """The settings as flags, without the report's. Each is joined to its value, which may start with a hyphen."""
        return [flag for key in sorted(self.settings.keys() - {"report"}) for flag in self._flags_for(key)]

    def command(self, report: Path) -> list[str]:
        """The words of the command line that does the job, and writes its audit to a path."""
        flags = [flag for flag in self.flags if not flag.startswith("--kind=")]
        return [self.kind, *flags, f"--report={report}", str(self.scene)]

    def _flags_for(self, key: str) -> list[str]:
        name = key.replace("_", "-")
        value = self.settings[key]
        if value is True:
            return [f"--{name}"]
        if value is False:  # only a setting has an opposite
            has_opposite = isinstance(KEYS[self.kind][key], BooleanOptionalAction) and not key.startswith("no_")
            return [f"--no-{name}"] if has_opposite else []
        if key in SETTINGS and SETTINGS[key].kind is tuple:
            return [f"--{name}={value[0]}:{value[1]}"]
        return [f"--{name}={one}" for one in (value if isinstance(value, list | tuple) else [value])]
