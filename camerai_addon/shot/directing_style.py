"""A directing style, and its TOML form: the kinds of shot that the director may use, and what each is good for."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ..geometry.lens import LENS_LIMITS
from ..scene.subject import TARGET
from ..support.entries import choice, line, number, offer, spelt, table_of
from ..support.errors import CameraiError, within
from . import presets
from .angles import without
from .constraints import WEIGHTS
from .profile import Profile, constraints_from, read_toml
from .shot import DEFAULT_LENS, SETTINGS

STYLE_FORMAT = 1
# Blender saves a style by its place, so new ones go at the end.
STYLES = {
    "classic": "Tripods, from medium shots to close-ups as the scene goes on",
    "intimate": "Close-ups on longer lenses, and few wide shots",
    "hand_held": "On the shoulder: nearer, with wider lenses and an operator's shake",
}
PARTNER = "partner"
PURPOSES = ("establish", "entrance", "speech", "reaction", "action", "note", "size")
SHOWS = ("face", "body", "whole")
MOST_SHOTS = 50
MOST_ANGLES = 24
_OTHER_ANGLES = (-12, 0, 15, 30)  # degrees from a profile's own, where a shot lists none
_BASE = "base"
_MOUNTS = ("tripod", "dolly", "crane", "free")
_KEYS = ("version", "description", "extends", "lenses", "shake", "shots", "needs")
_SHOT_KEYS = ("profile", "constraint", "indoors", "label", "of", "lens", "mounts", "angles", "shortest")
_NEED_KEYS = ("weight", "shows", "shots", "shares")


@dataclass(frozen=True)
class ShotType:
    """A kind of shot. It is `of` one actor, a pair, or all who are together.

    Its cameras go at some `angles`, in degrees to either side of the way ahead. It lasts at least `shortest` seconds.
    It may have another profile `indoors`, for actors who have settled in a room.
    """

    name: str
    label: str
    profile: Profile
    of: str
    lens: float
    mounts: tuple[str, ...]
    angles: tuple[float, ...]
    shortest: float
    indoors: Profile | None = None


@dataclass(frozen=True)
class Purpose:
    """How one kind of need is met. `weight` is what it costs a second to miss it, and it `shows` some of `SHOWS`.

    `shots` says how well each kind of shot serves, from 0 to 1, at evenly spaced moments from the scene's start to its
    end. `shares` has the part of these needs' time that goes to some of them.
    """

    weight: float
    shows: tuple[str, ...]
    shots: Mapping[str, tuple[float, ...]]
    shares: Mapping[str, float]


@dataclass(frozen=True)
class DirectingStyle:
    """docs/directing-styles.md has the format. `files` are all that it was loaded from."""

    shots: Mapping[str, ShotType]
    purposes: Mapping[str, Purpose]
    shake: float
    files: tuple[Path, ...] = field(default=(), compare=False)

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """The shipped style of that name, or the file at that path."""
        path = locate(source)
        table = _with_ancestors(path, ())
        with within(str(path)):
            lenses = number("lenses", table.get("lenses", 1), (0.25, 4), " times")
            if len(table["shots"]) > MOST_SHOTS:
                raise CameraiError(f"a directing style has at most {MOST_SHOTS} shots")
            shots = {name: _shot_type(name, entries, lenses) for name, entries in table["shots"].items()}
            purposes = {name: _purpose(name, table["needs"], shots) for name in PURPOSES}
            shake = number("shake", table.get("shake", 0), SETTINGS["shake"].limits or (0, 0))
            if idle := shots.keys() - {
                kind for name in PURPOSES[:-1] for kind in (*purposes[name].shots, *purposes[name].shares)
            }:
                raise CameraiError(f"shots.{min(idle)} is in no need's shots or shares, so it would never be used")
            return cls(shots, purposes, shake, tuple(table["files"]))


def locate(source: str | os.PathLike[str], folder: Path = Path(), key: str = "style") -> Path:
    """The file of the shipped style with this name, or else the file at this path from a folder."""
    if isinstance(source, str) and spelt(source) in (*STYLES, _BASE):
        return presets.FOLDER / "directing" / f"{spelt(source)}.toml"
    if not (folder / source).is_file():
        raise CameraiError(
            f"{key} must be one of {', '.join(STYLES)}, or a file, and there is no file {folder / source}"
        )
    return folder / source


def _with_ancestors(path: Path, heirs: tuple[Path, ...]) -> dict[str, Any]:
    """A file's tables, laid over those of the style that it extends."""
    with within(str(path)):
        if path.resolve() in heirs:
            raise CameraiError("it extends itself")
        table = table_of(read_toml(path, STYLE_FORMAT, "a directing style"), _KEYS)
        table["shots"] = _tables("shots", table.get("shots", {}), _SHOT_KEYS)
        table["needs"] = _tables("needs", table_of(table.get("needs", {}), PURPOSES), _NEED_KEYS)
        table["files"] = {path: None}  # a table, so that it is merged with the parent's
        for name, shot in table["shots"].items():
            with within(f"shots.{name}"):
                table["files"] |= dict.fromkeys(_read_profile(name, shot, path.parent))
        if path == locate(_BASE):
            return table
        parent = locate(line("extends", table.get("extends", "classic")).replace("\\", "/"), path.parent, "extends")
    return _merged(_with_ancestors(parent, (*heirs, path.resolve())), table)


def _tables(key: str, tables: Any, allowed: Collection[str]) -> dict[str, dict[str, Any]]:
    """Tables by their names, with all names and keys spelt one way."""
    found = {}
    for name, table in _by_name(key, tables).items():
        with within(f"{key}.{name}"):
            entries = table_of(table, allowed)
            found[name] = {
                one: _by_name(one, value) if isinstance(value, dict) else value for one, value in entries.items()
            }
    return found


def _by_name(key: str, table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise CameraiError(f"{key} must be a table of names and values, not {table!r}")
    return table_of(table, [spelt(line("a name", name)) for name in table])


def _read_profile(name: str, shot: dict[str, Any], folder: Path) -> list[Path]:
    """Puts the profile itself in place of a shot's name for it, or of its own constraints. Returns the files read."""
    if "profile" in shot and "constraint" in shot:
        raise CameraiError("a shot has a profile or constraints of its own, and not both")
    if "profile" in shot or "constraint" in shot:
        shot.setdefault("indoors", [])  # or it would keep those of the shot that it replaces
    if "constraint" in shot:
        shot["profile"] = Profile(name.replace("_", " ").title(), constraints_from(shot.pop("constraint")))
    elif "profile" in shot:
        source = line("profile", shot["profile"]).replace("\\", "/")
        path = folder / presets.path_of(source)
        if not path.is_file():
            raise CameraiError(f"the profile {source!r} is no preset and no file{offer(source, presets.FILM)}")
        shot["profile"] = Profile.load(path)
        return [path]
    return []


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    merged = dict(parent)
    for key, value in child.items():
        are_tables = isinstance(value, dict) and isinstance(parent.get(key), dict)
        merged[key] = _merged(parent[key], value) if are_tables else value
    return merged


def _shot_type(name: str, entries: dict[str, Any], lenses: float) -> ShotType:
    with within(f"shots.{name}"):
        if "profile" not in entries:
            raise CameraiError("a shot needs a profile, or constraints of its own")
        profile = entries["profile"]
        of = choice("of", entries.get("of", "one"), ("one", "pair", "all"))
        _check_profile(profile, of)
        constraints = [one for one in profile.constraints if of != "one" or not one.extra]
        asked = [one.values["horizontal"][0] for one in constraints if "horizontal" in one.values]
        angles = _list(
            "angles", entries.get("angles", [(asked or [30])[0] + turn for turn in _OTHER_ANGLES]), MOST_ANGLES
        )
        if "angles" in entries:
            constraints = list(without(constraints, "horizontal", "line"))
        constraints = [replace(one, extra=False) for one in constraints if one.kind != "line"]
        lens = number("lens", entries.get("lens", profile.lens or DEFAULT_LENS), LENS_LIMITS, " mm")
        indoors = None
        if entries["indoors"] != []:
            with within("indoors"):
                indoors = Profile(profile.name, constraints_from(entries["indoors"]))
                _check_profile(indoors, of)
                if indoors.has_ramps != profile.has_ramps:
                    raise CameraiError("these constraints must have a move if the shot's own do, and else none")
        return ShotType(
            name=name,
            label=line("label", entries.get("label", profile.name)),
            profile=Profile(profile.name, tuple(constraints)),
            of=of,
            lens=lens * lenses,
            mounts=_mounts(entries, profile),
            angles=tuple(number("each angle", one, (-360, 360), " degrees") for one in angles),
            shortest=number("shortest", entries.get("shortest", 3 if profile.has_ramps else 0), (0, 100), " seconds"),
            indoors=indoors,
        )


def _check_profile(profile: Profile, of: str) -> None:
    if profile.zoom:
        raise CameraiError(f"the profile {profile.name!r} zooms, and the director's lenses do not")
    if others := [role for role in profile.roles if spelt(role) not in (TARGET, PARTNER)]:
        raise CameraiError(f"the director casts only target and partner, and {profile.name!r} has the role {others[0]}")
    if of != "one" and not any(one.shows and spelt(one.subject) == PARTNER for one in profile.constraints):
        raise CameraiError(f'a shot of "{of}" needs a visibility constraint on the role partner')


def _mounts(entries: dict[str, Any], profile: Profile) -> tuple[str, ...]:
    usual = ["dolly"] if profile.has_ramps else ["tripod", "free"]
    mounts = tuple(choice("each mount", one, _MOUNTS) for one in _list("mounts", entries.get("mounts", usual), 4))
    if profile.has_ramps and not {"dolly", "crane"}.issuperset(mounts):
        raise CameraiError(f"the profile {profile.name!r} has a move, so its mounts must be dolly or crane")
    return mounts


def _purpose(name: str, needs: dict[str, Any], shots: Collection[str]) -> Purpose:
    """Its shots may be those of another need, by that one's name. Without any, every shot serves."""
    entries = needs[name]
    with within(f"needs.{name}"):
        listed = entries.get("shots", dict.fromkeys(shots, 1))
        if isinstance(listed, str):
            listed = needs[choice("shots", listed, PURPOSES)].get("shots", dict.fromkeys(shots, 1))
        if not isinstance(listed, dict):
            raise CameraiError("shots must be a table such as { medium = 1 }, or the name of a need that has one")
        merits = {shot: _list(shot, merit, MOST_SHOTS) for shot, merit in table_of(listed, shots).items()}
        shares = {shot: number(shot, one, (0, 1)) for shot, one in table_of(entries.get("shares", {}), shots).items()}
        if round(sum(shares.values()), 4) > 1:
            raise CameraiError("the shares add up to more than 1")
        return Purpose(
            weight=number("weight", entries["weight"], WEIGHTS),
            shows=tuple(choice("shows", one, SHOWS) for one in _list("shows", entries.get("shows", "body"), 3)),
            shots={shot: tuple(number(shot, one, (0, 1)) for one in merit) for shot, merit in merits.items()},
            shares=shares,
        )


def _list(key: str, value: Any, most: int) -> list[Any]:
    """One value counts as a list of that one."""
    values = value if isinstance(value, list) else [value]
    if not 1 <= len(values) <= most:
        raise CameraiError(f"{key} must have from 1 to {most} values, not {len(values)}")
    return values
