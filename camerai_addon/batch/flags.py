"""The flags of `camerai bake` and `camerai direct`, as the keys of a job."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..shot.angles import check_camera_count
from ..shot.presets import FILM, GAME
from ..shot.profile import Profile
from ..shot.shot import SETTINGS, Shot
from ..shot.treatment import SIZES
from ..style.adapting import Style
from ..support.entries import flag, line, number, pairs, spelt
from ..support.errors import CameraiError
from . import direct_flags
from .flag_rules import OUTPUT_FLAGS, check_flags, check_not_blend

DIRECT = "direct"
OUTPUTS = tuple(name for name in OUTPUT_FLAGS if name not in ("plot", "clips", "storyboard"))  # those that jobs have
_OF_EITHER_KIND = tuple(name for name in OUTPUTS if name != "edit")
_SWITCHES = (
    "preview",
    "burn_in",
    "all",
    "strict",
    "enable_autoexec",
    "no_profile",
    *(f"no_{name}" for name in SETTINGS if SETTINGS[name].kind is bool),
)
_PAIRS = ("role", "zone", "span")
# A list of any of these is many jobs.
SINGLE = ("profile", "cameras", "pace", "speech", *(name for name in SETTINGS if SETTINGS[name].kind is not list))
_SHARED = (
    "frames",
    "seed",
    "ignore",
    "see_through",
    *OUTPUTS,
    "require_visible",
    "preview",
    "burn_in",
    "strict",
    "enable_autoexec",
)
KEYS = {
    "bake": (*SETTINGS, "profile", "cameras", *_PAIRS, *_OF_EITHER_KIND, "require_visible", *_SWITCHES),
    DIRECT: (*direct_flags.KEYS, *_SHARED),
}
_PRESETS = {spelt(name) for name in (*FILM, *GAME)}


def checked(key: str, value: Any, folder: Path, job_kind: str = "bake") -> Any:
    """Checks a job's value for a key, and gives it in one form. The path of an input is made absolute."""
    if key == "speech":
        return _absolute(key, value, folder)
    if job_kind == DIRECT and key in direct_flags.KEYS:
        return direct_flags.checked(key, value)
    if key in _SWITCHES:
        return flag(key, value)
    if key in OUTPUTS:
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
        return _readable(Style.load, _absolute(key, value, folder))
    if key in _PAIRS:
        return pairs(key, value)
    kind = SETTINGS[key].kind
    if kind is os.PathLike:
        return _absolute(key, value, folder)
    value = [value] if kind is list and isinstance(value, str) else value
    return getattr(Shot(**{key: value}), key)


def flags_of(settings: Mapping[str, Any]) -> list[str]:
    """A job's settings as command-line flags. Each value is joined to its flag, so that it is never taken for one."""
    flags = []
    for key, value in sorted(settings.items()):
        name = key.replace("_", "-")
        kind = SETTINGS[key].kind if key in SETTINGS else None
        if value is True:
            flags.append(f"--{name}")
        elif value is False:
            if kind is bool:  # a mere switch has no opposite
                flags.append(f"--no-{name}")
        elif kind is tuple:
            flags.append(f"--{name}={value[0]}:{value[1]}")
        else:
            flags += [f"--{name}={one}" for one in (value if isinstance(value, list | tuple) else [value])]
    return flags


def typed_path(text: str) -> Path:
    """A path as typed in a jobs file. Either slash will do, since a file from Windows may run on a Linux farm."""
    return Path(text.replace("\\", "/")).expanduser()


def check_job(settings: Mapping[str, Any]) -> None:
    """Refuses settings that are each valid, but do not go together."""
    check_flags(settings)
    check_not_blend(settings)
    if settings.get("kind") != DIRECT:
        Shot(**{key: value for key, value in settings.items() if key in SETTINGS and key != "style"})


def _absolute(key: str, value: Any, folder: Path) -> Path:
    return folder / typed_path(line(key, value))


@cache
def _readable(load: Callable[[Any], Any], source: str | Path) -> str | Path:
    load(source)
    return source
