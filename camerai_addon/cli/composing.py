"""The flags of a composed shot: its profile, roles and zones."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from ..composition.entries import spelt
from ..composition.zones import CATEGORIES
from ..errors import CameraiError
from ..shot import Shot


def add_profile_arguments(parser: ArgumentParser, may_chase: bool = True) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--profile", metavar="NAME|FILE", help="Compose the shot to a preset, or to a TOML file")
    if may_chase:
        either.add_argument("--no-profile", action="store_true", help="Chase, though the camera has a profile saved")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument(
        "--role", type=_pair, metavar="ROLE=NAME", help="The object or collection that plays a role", **repeated
    )
    repeated["dest"] = "zones"
    parser.add_argument(
        "--zone", type=_volume, metavar="VOLUME=PROFILE", help="A profile or category inside an object", **repeated
    )
    parser.add_argument(
        "--span", type=_span, metavar="MARKER[..MARKER]=PROFILE", help="The same, between timeline markers", **repeated
    )


def given_composition(arguments: Namespace) -> dict[str, Any]:
    if getattr(arguments, "no_profile", False):
        if arguments.zones:
            raise CameraiError("--no-profile cannot go with --zone or --span")
        return {"profile": None}
    roles = {spelt(role): name for role, name in arguments.role}
    if len(roles) < len(arguments.role):
        raise CameraiError("a role is given twice; put those who share it in a collection")
    given = {"profile": arguments.profile, "roles": roles, "zones": arguments.zones}
    return {name: value for name, value in given.items() if value not in (None, {}, [])}


def check_roles(shot: Shot, arguments: Namespace) -> None:
    """A role that is bound and never used is most likely misspelt."""
    from ..blender.cast import wanted_by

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


def _volume(text: str) -> dict[str, str]:
    volume, ruler = _pair(text)
    return {"volume": volume} | _ruled_by(ruler)


def _span(text: str) -> dict[str, str]:
    markers, ruler = _pair(text)
    marker, _, until = markers.partition("..")
    return {"marker": marker, "until": until} | _ruled_by(ruler)


def _ruled_by(name: str) -> dict[str, str]:
    return {"category" if spelt(name) in CATEGORIES else "profile": name}
