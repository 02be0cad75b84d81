"""One job of a batch: a scene, with flags of `camerai bake` or `camerai direct` as its keys."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..shot.angles import check_camera_count
from ..shot.presets import FILM, GAME
from ..shot.profile import Profile
from ..shot.shot import SETTINGS, Shot
from ..shot.sizes import SIZES
from ..style.adapting import LearnedStyle
from ..support.entries import flag, line, number, pairs, spelt
from ..support.errors import CameraiError
from . import direct_flags
from .flag_rules import JOB_OUTPUTS, homes_of, render_of
from .reserving import NOTHING_RESERVED, Reserved

DIRECT = "direct"
_SHARED_SWITCHES = ("preview", "burn_in", "strict", "enable_autoexec")
_BAKE_SWITCHES = ("all", "no_profile", *(f"no_{name}" for name in SETTINGS if SETTINGS[name].kind is bool))
_PAIRS = ("role", "zone", "span")
# A list of any of these is many jobs.
SINGLE = ("profile", "cameras", "pace", "speech", *(name for name in SETTINGS if SETTINGS[name].kind is not list))
_SHARED = (*(name for name in JOB_OUTPUTS if name != "edit"), "require_visible", *_SHARED_SWITCHES)
KEYS = {
    "bake": (*SETTINGS, "profile", "cameras", *_PAIRS, *_BAKE_SWITCHES, *_SHARED),
    DIRECT: (*direct_flags.KEYS, "frames", "seed", "ignore", "see_through", "edit", *_SHARED),
}
_PRESETS = {spelt(name) for name in (*FILM, *GAME)}


def checked(key: str, value: Any, folder: Path, job_kind: str = "bake") -> Any:
    """Checks a job's value for a key, and gives it in one form. The path of an input is made absolute."""
    if key == "speech":
        return _absolute(key, value, folder)
    if job_kind == DIRECT and key == "style" and line(key, value).lower().endswith(".toml"):
        direct_flags.checked(key, str(_absolute(key, value, folder)))
        return _absolute(key, value, folder)
    if job_kind == DIRECT and key in direct_flags.KEYS:
        return direct_flags.checked(key, value)
    if key in _SHARED_SWITCHES + _BAKE_SWITCHES:
        return flag(key, value)
    if key in JOB_OUTPUTS:
        return line(key, value)
    if key == "cameras":
        return check_camera_count(value)
    if key == "size" and isinstance(value, str) and spelt(value) in SIZES:
        raise CameraiError(f'size is the height of a subject with no body; for a shot size, give profile = "{value}"')
    if key == "require_visible":
        return number(key, value, (0, 100))
    if key == "profile":
        return _readable(Profile.load, value if spelt(line(key, value)) in _PRESETS else _absolute(key, value, folder))
    if key == "style":
        return _readable(LearnedStyle.load, _absolute(key, value, folder))
    if key in _PAIRS:
        return pairs(key, value)
    kind = SETTINGS[key].kind
    if kind is os.PathLike:
        return _absolute(key, value, folder)
    value = [value] if kind is list and isinstance(value, str) else value
    return getattr(Shot(**{key: value}), key)


def flags_of(key: str, value: Any) -> list[str]:
    name = key.replace("_", "-")
    kind = SETTINGS[key].kind if key in SETTINGS else None
    if value is True:
        return [f"--{name}"]
    if value is False:
        return [f"--no-{name}"] if kind is bool else []  # a mere switch has no opposite
    if kind is tuple:
        return [f"--{name}={value[0]}:{value[1]}"]
    return [f"--{name}={one}" for one in (value if isinstance(value, list | tuple) else [value])]


def typed_path(text: str) -> Path:
    """A path as typed in a jobs file. Either slash will do, since a file from Windows may run on a Linux farm."""
    return Path(text.replace("\\", "/")).expanduser()


def _absolute(key: str, value: Any, folder: Path) -> Path:
    return folder / typed_path(line(key, value))


@cache
def _readable(load: Callable[[Any], Any], source: str | Path) -> str | Path:
    load(source)
    return source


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
