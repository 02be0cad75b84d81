"""A profile, and its TOML form."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..geometry.lens import LENS_LIMITS
from ..support.entries import choice, each_of, line, number, spelt, table_of
from ..support.errors import CameraiError, within
from ..support.files import read_text
from .constraints import Constraint
from .mounts import MOUNTS
from .presets import FILM, GAME, path_of

PROFILE_FORMAT = 2  # it only adds to version 1, so the same code reads both
ZOOMS = (0.02, 50.0)
SPEEDS = (0.01, 1000.0)  # metres a second
MOST_CONSTRAINTS = 200
_MOST_BYTES = 1_000_000
_KEYS = ("version", "name", "description", "speed", "lens", "zoom", "mount", "constraint")


@dataclass(frozen=True)
class Profile:
    """What a composed shot should look like. Make one with `load` or `from_toml`; docs/profiles.md has the format."""

    name: str
    constraints: tuple[Constraint, ...]
    speed: float | None = None
    lens: float | None = None
    description: str = ""
    mount: str = "free"
    zoom: float | None = None

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """The preset of that name, or the file at that path."""
        if not (path := path_of(source)).is_file():
            raise CameraiError(f"the profile {str(source)!r} is no file, and none of {', '.join((*FILM, *GAME))}")
        with within(str(path)):
            return cls._of(read_toml(path, PROFILE_FORMAT, "a profile"), path.stem)

    @classmethod
    def from_toml(cls, text: str) -> Self:
        return cls._of(parse_toml(text, PROFILE_FORMAT, "a profile"), "Profile")

    @property
    def roles(self) -> tuple[str, ...]:
        """The roles that it asks for. Those that only its extra constraints have are not among them."""
        return tuple(dict.fromkeys(role for one in self.constraints if not one.extra for role in one.roles))

    @property
    def extra_roles(self) -> tuple[str, ...]:
        """The other roles, which count only where a shot binds them."""
        every = dict.fromkeys(role for one in self.constraints for role in one.roles)
        return tuple(role for role in every if role not in self.roles)

    @property
    def has_ramps(self) -> bool:
        return any(start != end for one in self.constraints for start, end in one.values.values())

    def to_toml(self) -> str:
        """The profile as the text of a file. It refuses a name or description that could not be read again."""
        line("name", self.name, may_be_empty=True)
        line("description", self.description, may_be_empty=True)
        head = {"version": PROFILE_FORMAT} | {key: getattr(self, key) for key in _KEYS[1:-1] if getattr(self, key)}
        return "\n[[constraint]]\n".join(map(_written, [head, *(one.to_table() for one in self.constraints)]))

    @classmethod
    def _of(cls, table: dict[str, Any], name: str) -> Self:
        entries = table_of(table, _KEYS)
        given = line("name", entries.get("name", ""), may_be_empty=True)
        return cls(
            name=given if given.strip() else line("name", name),
            constraints=constraints_from(entries.get("constraint")),
            speed=number("speed", entries["speed"], SPEEDS, " m/s") if "speed" in entries else None,
            lens=number("lens", entries["lens"], LENS_LIMITS, " mm") if "lens" in entries else None,
            description=line("description", entries.get("description", ""), may_be_empty=True),
            mount=choice("mount", entries.get("mount", "free"), MOUNTS),
            zoom=number("zoom", entries["zoom"], ZOOMS, " times") if "zoom" in entries else None,
        )


def read_toml(path: Path, latest: int, kind: str) -> dict[str, Any]:
    return parse_toml(read_text(path, _MOST_BYTES), latest, kind)


def parse_toml(text: str, latest: int, kind: str) -> dict[str, Any]:
    """A file's table, if its version is from 1 to the `latest`. `kind` names the file in a message."""
    import tomllib

    try:
        table = tomllib.loads(_escaped(text))
    except ValueError as error:  # a number with thousands of digits is no TOMLDecodeError
        raise CameraiError(f"it is not valid TOML: {error}") from error
    version = next((value for key, value in table.items() if spelt(key) == "version"), None)
    if isinstance(version, int) and version > latest:
        raise CameraiError(f"version {version} is newer than this CamerAI's {latest}; update CamerAI")
    if version not in range(1, latest + 1):
        raise CameraiError(f"{kind} must start with version = {latest}, a number without quotes")
    return table


def as_profile(value: Any) -> Profile:
    """A profile, given as one or by its name or path."""
    if not isinstance(value, Profile | str | Path):
        raise CameraiError(f"profile must be a Profile, a preset's name or a path, not {value!r}")
    return value if isinstance(value, Profile) else Profile.load(value)


def constraints_from(tables: Any) -> tuple[Constraint, ...]:
    if not tables or not isinstance(tables, list):
        raise CameraiError("a profile needs at least one constraint, each under its own [[constraint]]")
    if len(tables) > MOST_CONSTRAINTS:
        raise CameraiError(f"a profile has at most {MOST_CONSTRAINTS} constraints; bind a role to a collection")
    constraints = each_of("constraint", tables, Constraint.from_table)
    if not any(one.weight for one in constraints):
        raise CameraiError("at least one constraint needs a weight above 0")
    return constraints


def _written(table: dict[str, Any]) -> str:
    """A table as TOML. JSON spells numbers, truth values, lists and text just as TOML does, but for one character."""
    return _escaped("".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items()))


def _escaped(text: str) -> str:
    """The text with U+007F escaped, as TOML requires. Profiles from CamerAI 0.1.0 may have it bare."""
    return text.replace("\x7f", r"\u007f")
