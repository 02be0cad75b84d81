"""The scene that a command works on, and the flags of its shot: its settings, profile, roles and zones."""

import os
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from ..batch.flag_rules import check_flags
from ..shot.shot import SETTINGS, Shot
from ..shot.zones import CATEGORIES
from ..style.adapting import LearnedStyle
from ..support.entries import spelt
from ..support.errors import CameraiError
from .file_checks import check_outputs

SUBJECT_AND_SET = ("target", "bone", "part_only", "head", "frames", "forward", "size", "ignore", "see_through")
BOUNDS = ("keep_out", "stay_inside", "lowest", "highest", "speed_limit")
_ANGLES = {"side": "bearing", "height": "elevation"}
_METAVARS = {str: "NAME", float: "X", int: "N", tuple: "A:B", os.PathLike: "FILE"}


def add_output_argument(parser: ArgumentParser, required: bool = True) -> None:
    parser.epilog = "A setting that is not given comes from the shot saved on the camera, if there is one."
    parser.add_argument("--output", type=Path, required=required, metavar="OUT", help="The .blend file to write")


def add_shot_arguments(parser: ArgumentParser, names: Iterable[str]) -> None:
    if not parser.get_default("inside_blender"):
        parser.add_argument("scene", type=Path, metavar="SCENE", help="the .blend file")
        parser.add_argument("--enable-autoexec", action="store_true", help="Run the file's scripts and Python drivers")
    readers: dict[type, Any] = {tuple: str, os.PathLike: Path}
    for name in names:
        setting = SETTINGS[name]
        default = getattr(Shot, name)
        how: dict[str, Any] = {"help": setting.tip}
        if default not in (None, "", ()):
            how["help"] += f" (default: {default})"
        if setting.kind is bool:
            how["action"] = BooleanOptionalAction
        elif setting.kind is list:
            how |= {"action": "append", "metavar": "NAME"}
        else:
            how["type"] = readers.get(setting.kind, setting.kind)
            how["metavar"] = "|".join(setting.choices) if setting.choices else _METAVARS[setting.kind]
            if name == "style":
                how["metavar"] = "DIR"
        parser.add_argument(f"--{name.replace('_', '-')}", **how)


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """The settings that have a flag on this command line, checked."""
    given = {name: value for name, value in vars(arguments).items() if name in SETTINGS and value is not None}
    given |= given_composition(arguments)
    for setting, angle in _ANGLES.items():
        if setting in given:
            given.setdefault(angle, None)  # or a saved angle would overrule it
    checked = Shot(**given)
    return {name: getattr(checked, name) for name in given}


def shots_to_write(arguments: Namespace) -> list[Shot]:
    """Checks the flags and the output, opens the scene, and joins the flags to the shot or shots saved in it."""
    given = given_settings(arguments)
    check_flags(vars(arguments))
    scene = open_scene(arguments)
    given = _respelt_settings(given)

    from ..blender.bake import saved_shots
    from ..blender.camera.choice import camera_for
    from ..blender.saved.shot import load_shot

    if getattr(arguments, "all", False):
        return saved_shots(**given)
    shot = load_shot(scene, camera_for(scene, Shot(**given)), **given)
    check_roles(shot, arguments)
    return [shot]


def shot_on_film(scene: Any, given: dict[str, Any], arguments: Namespace, composed: bool = False) -> Shot:
    """The saved shot of a camera that is only read, with the given settings in place of its own.

    With `composed`, a chase gets the default profile, so that its saved zones and roles are loaded too.
    """
    from ..blender.data.names import find_camera
    from ..blender.saved.shot import load_shot, settings_of

    given = _respelt_settings(given)
    camera = find_camera(scene, given["camera"]) if arguments.camera else scene.camera
    if not arguments.camera and len({marker.camera for marker in scene.timeline_markers} - {None}) > 1:
        given.setdefault("frames", None)  # the whole cut, and not just one camera's own range
    if composed and not settings_of(scene, camera).use_profile:
        given["profile"] = "default"
    return load_shot(scene, camera, **given | {"camera": given.get("camera")})


def _respelt_settings(given: dict[str, Any]) -> dict[str, Any]:
    from ..blender.data.names import respelt

    shot = respelt(Shot(**given))
    return {name: getattr(shot, name) for name in given}


def open_scene(arguments: Namespace) -> Any:
    """What Blender says of the file is added to `arguments.file_notes`, which a command shows and reports."""
    import bpy

    from ..blender.output.blend_file import follow_link, open_blend
    from ..blender.saved.properties import ensure_registered

    check_outputs(arguments)
    ensure_registered()
    if not arguments.inside_blender:
        arguments.file_notes += open_blend(arguments.scene, arguments.enable_autoexec)
    elif bpy.data.filepath:
        arguments.file_notes += follow_link()
    else:  # Blender carries on with its default cube when it cannot open the file
        raise CameraiError("no .blend file is open: run blender -b FILE --command camerai ...")
    return bpy.context.scene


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
