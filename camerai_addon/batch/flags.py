"""The flags of `camerai bake`, as the keys of a job."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..shot.presets import FILM, GAME
from ..shot.profile import Profile
from ..shot.shot import SETTINGS, Shot
from ..style.adapting import Style
from ..support.entries import flag, line, number, spelt
from .flag_rules import OUTPUT_FLAGS, check_flags, check_not_blend

OUTPUTS = tuple(name for name in OUTPUT_FLAGS if name != "plot")  # a bake draws no plot
_SWITCHES = (
    "preview",
    "all",
    "enable_autoexec",
    "no_profile",
    *(f"no_{name}" for name in SETTINGS if SETTINGS[name].kind is bool),
)
_PAIRS = ("role", "zone", "span")
SINGLE = ("profile", *(name for name in SETTINGS if SETTINGS[name].kind is not list))  # a list of these is many jobs
KEYS = (*SETTINGS, "profile", *_PAIRS, *OUTPUTS, "require_visible", *_SWITCHES)
_PRESETS = {spelt(name) for name in (*FILM, *GAME)}


def checked(key: str, value: Any, folder: Path) -> Any:
    """The value in one form, with a path that is read made whole."""
    if key in _SWITCHES:
        return flag(key, value)
    if key in OUTPUTS:
        return line(key, value)
    if key == "require_visible":
        return number(key, value, (0, 100))
    if key == "profile":
        return _readable(Profile.load, value if spelt(line(key, value)) in _PRESETS else _whole(key, value, folder))
    if key == "style":
        return _readable(Style.load, _whole(key, value, folder))
    if key in _PAIRS:
        pairs = [f"{name}={one}" for name, one in value.items()] if isinstance(value, dict) else value
        return [line(key, pair) for pair in (pairs if isinstance(pairs, list) else [pairs])]
    kind = SETTINGS[key].kind
    if kind is os.PathLike:
        return _whole(key, value, folder)
    value = [value] if kind is list and isinstance(value, str) else value
    return getattr(Shot(**{key: value}), key)


def flags_of(settings: Mapping[str, Any]) -> list[str]:
    """Each value is joined to its flag, so that none can be taken for a flag itself."""
    flags = []
    for key, value in sorted(settings.items()):
        name, kind = key.replace("_", "-"), SETTINGS[key].kind if key in SETTINGS else None
        if isinstance(value, bool):
            flags += [f"--{name}"] if value else [f"--no-{name}"] * (kind is bool)
        elif kind is tuple:
            flags.append(f"--{name}={value[0]}:{value[1]}")
        else:
            flags += [f"--{name}={one}" for one in (value if isinstance(value, list | tuple) else [value])]
    return flags


def typed_path(text: str) -> Path:
    """A file that was written on Windows may well run on a farm that is not."""
    return Path(text.replace("\\", "/")).expanduser()


def check_job(settings: Mapping[str, Any]) -> None:
    """What is wrong with settings only together."""
    check_flags(settings)
    check_not_blend(settings)
    Shot(**{key: value for key, value in settings.items() if key in SETTINGS and key != "style"})


def _whole(key: str, value: Any, folder: Path) -> Path:
    return folder / typed_path(line(key, value))


@cache
def _readable(load: Callable[[Any], Any], source: str | Path) -> str | Path:
    load(source)
    return source
