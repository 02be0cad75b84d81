"""The flags of a composed shot: its profile, roles and zones."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection
from functools import partial
from typing import Any

from ..shot.shot import Shot
from ..shot.zones import CATEGORIES
from ..style.adapting import LearnedStyle
from ..support.entries import spelt
from ..support.errors import CameraiError


def add_profile_arguments(parser: ArgumentParser, may_chase: bool = True) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--profile", metavar="NAME|FILE", help="Compose the shot to a preset, or to a TOML file")
    if may_chase:
        either.add_argument("--no-profile", action="store_true", help="Chase, though the camera has a profile saved")
    add_cast_arguments(parser, zones_are="profile")


def add_cast_arguments(parser: ArgumentParser, zones_are: str) -> None:
    """Adds --role, --zone and --span. What zones name is a "category", or may also be a "profile"."""
    repeated: dict[str, Any] = {"action": "append", "default": []}
    volume = partial(_volume, zones_are)
    span = partial(_span, zones_are)
    value = zones_are.upper()
    parser.add_argument(
        "--role", type=_pair, metavar="ROLE=NAME", help="The object or collection that plays a role", **repeated
    )
    repeated["dest"] = "zones"
    parser.add_argument("--zone", type=volume, metavar=f"VOLUME={value}", help="A zone inside an object", **repeated)
    parser.add_argument(
        "--span", type=span, metavar=f"MARKER[..MARKER]={value}", help="A zone between timeline markers", **repeated
    )


def given_composition(arguments: Namespace) -> dict[str, Any]:
    if getattr(arguments, "no_profile", False):
        if arguments.zones or getattr(arguments, "style", None):
            raise CameraiError("--no-profile cannot go with --zone, --span or --style")
        return {"profile": None}
    roles = {spelt(role): name for role, name in arguments.role}
    if len(roles) < len(arguments.role):
        raise CameraiError("a role is given twice; put those who share it in a collection")
    learned = LearnedStyle.load(arguments.style).habits if getattr(arguments, "style", None) else ()
    zones = [_with_category(zone, [*CATEGORIES, *learned]) for zone in arguments.zones]
    given = {"profile": getattr(arguments, "profile", None), "roles": roles, "zones": zones}
    return {name: value for name, value in given.items() if value not in (None, {}, [])}


def check_roles(shot: Shot, arguments: Namespace) -> None:
    """Refuses a --role that the shot never uses, since it is most likely misspelt."""
    from ..blender.capture.cast import wanted_by

    roles = wanted_by(shot)[1]
    for role, _ in arguments.role:
        if spelt(role) not in roles:
            has = f"its roles are {', '.join(roles.values())}" if roles else "it has only the target"
            raise CameraiError(f"--role {role}: the shot has no such role; {has}")


def _pair(text: str) -> tuple[str, str]:
    name, _, value = (word.strip() for word in text.partition("="))
    if not name or not value:
        raise ArgumentTypeError(f"{text!r} is not two names with = between them")
    return name, value


def _volume(kind: str, text: str) -> dict[str, str]:
    volume, value = _pair(text)
    return {"volume": volume, kind: value}


def _span(kind: str, text: str) -> dict[str, str]:
    markers, value = _pair(text)
    marker, _, until = markers.partition("..")
    return {"marker": marker, "until": until, kind: value}


def _with_category(zone: dict[str, str], categories: Collection[str]) -> dict[str, str]:
    """The zone, with its profile taken as a category where it names one."""
    return {
        "category" if key == "profile" and spelt(value) in categories else key: value for key, value in zone.items()
    }
