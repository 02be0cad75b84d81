"""What `bake`, `frame` and `audit` share: the scene, the flags of a shot, and the report."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from ..audit.report import Report, headline, percent
from ..errors import CameraiError
from ..files import check_writable, replacing
from ..shot import SETTINGS, Shot
from . import DONE, MISSED
from .composing import check_roles, given_composition

SUBJECT_AND_SET = ("target", "bone", "frames", "forward", "size", "ignore", "see_through")
BOUNDS = ("keep_out", "stay_inside", "lowest", "highest", "speed_limit")
_OF_ONE_SHOT = ("camera", "frames", "repair", "rebake", "takes", "bind")
_PROBLEMS_SHOWN = 12
_METAVARS = {str: "NAME", float: "X", int: "N", tuple: "A:B", os.PathLike: "FILE"}


def add_output_argument(parser: ArgumentParser) -> None:
    parser.epilog = "A setting that is not given comes from the shot saved on the camera, if there is one."
    parser.add_argument("--output", type=Path, required=True, metavar="OUT", help="The .blend file to write")


def add_shot_arguments(parser: ArgumentParser, names: Iterable[str]) -> None:
    if not parser.get_default("inside_blender"):
        parser.add_argument("scene", type=Path, metavar="SCENE", help="the .blend file")
        parser.add_argument("--enable-autoexec", action="store_true", help="Run the file's scripts and Python drivers")
    readers: dict[type, Any] = {tuple: _frames, os.PathLike: Path}
    for name in names:
        setting, default = SETTINGS[name], getattr(Shot, name)
        how: dict[str, Any] = {
            "help": setting.tip + (f" (default: {default})" if default not in (None, "", ()) else "")
        }
        if setting.kind is bool:
            how["action"] = BooleanOptionalAction
        elif setting.kind is list:
            how |= {"action": "append", "metavar": "NAME"}
        else:
            how["type"] = readers.get(setting.kind, setting.kind)
            how["metavar"] = "|".join(setting.choices) if setting.choices else _METAVARS[setting.kind]
            how["metavar"] = "DIR" if name == "style" else how["metavar"]
        parser.add_argument(f"--{name.replace('_', '-')}", **how)


def add_report_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE", help="Write the audit as JSON")
    parser.add_argument(
        "--require-visible", type=_per_cent, metavar="PCT", help="Exit with 3 if fewer frames are fully in view"
    )


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """The settings that have a flag on this command line, checked."""
    given = {name: value for name, value in vars(arguments).items() if name in SETTINGS and value is not None}
    given |= given_composition(arguments)
    checked = Shot(**given)
    return {name: getattr(checked, name) for name in given}


def shots_to_write(arguments: Namespace) -> list[Shot]:
    """Checks the flags and the output, opens the scene, and joins the flags to the shot or shots saved in it."""
    given = given_settings(arguments)
    check_writable(arguments.output)
    if arguments.output.suffix.lower() != ".blend":
        raise CameraiError(f"the output {arguments.output} must end in .blend")
    if (is_all := getattr(arguments, "all", False)) and (clashes := [name for name in _OF_ONE_SHOT if name in given]):
        raise CameraiError(f"--{clashes[0]} is for one shot, and cannot go with --all")
    scene = open_scene(arguments)

    from ..blender.bake import saved_shots
    from ..blender.camera import camera_for
    from ..blender.saved_shot import load_shot

    if is_all:
        return saved_shots(**given)
    shot = load_shot(scene, camera_for(scene, Shot(**given)), **given)
    check_roles(shot, arguments)
    return [shot]


def shot_on_film(arguments: Namespace, composed: bool = False) -> Shot:
    """The same for a camera that is only read. One that must be `composed` has its saved zones and roles."""
    given, scene = given_settings(arguments), open_scene(arguments)

    from ..blender.names import find_camera
    from ..blender.saved_shot import load_shot, settings_of

    camera = find_camera(scene, arguments.camera) if arguments.camera else scene.camera
    if composed and not settings_of(scene, camera).use_profile:
        given["profile"] = "default"
    return load_shot(scene, camera, **given | {"camera": arguments.camera})


def open_scene(arguments: Namespace) -> Any:
    import bpy

    from ..blender.blend_file import open_blend
    from ..blender.properties import ensure_registered

    if getattr(arguments, "report", None):
        check_writable(arguments.report)
        if arguments.report.suffix.lower() == ".blend":
            raise CameraiError(f"--report writes JSON, so it must not be the .blend file {arguments.report}")
    if not arguments.inside_blender:
        open_blend(arguments.scene, arguments.enable_autoexec)
    elif not bpy.data.filepath:  # Blender carries on with its default cube when it cannot open the file
        raise CameraiError("no .blend file is open: run blender -b FILE --command camerai ...")
    ensure_registered()
    return bpy.context.scene


def conclude(reports: Sequence[Report], arguments: Namespace) -> int:
    """Shows and writes the reports. Returns the exit status."""
    print(*map(describe, reports), sep="\n")
    if arguments.report:
        texts = [report.to_json() for report in reports]
        text = "[" + ", ".join(texts) + "]" if getattr(arguments, "all", False) else texts[0]
        with replacing(arguments.report) as path:
            path.write_text(text + "\n", encoding="utf-8")
    worst, required = min(reports, key=lambda report: report.fully_in_view), arguments.require_visible or 0
    if worst.fully_in_view < required:
        shortfall = f"{worst.fully_in_view:g}% of frames are fully in view, and {required:g}% are required"
        print(f"camerai: {worst.camera}: {shortfall}", file=sys.stderr)
        return MISSED
    return DONE


def describe(report: Report) -> str:
    lines = [
        f"{report.camera} on {report.target}, frames {report.frames[0]} to {report.frames[1]}: "
        + headline(report.fully_in_view, report.collisions),
        f"  partly in view {percent(report.partly_in_view)}, not in view {percent(report.not_in_view)}, "
        f"body hidden {percent(report.body_hidden)}",
        f"  acceleration {report.acceleration:.2f} m/s², jerk {report.jerk:.1f} m/s³, "
        f"turning {report.turn_acceleration:.0f} °/s²",
        *_composition(report),
        *(f"  take {rank}: {take}" for rank, take in enumerate(report.takes, 1)),
        *(f"  {problem}" for problem in report.problems[:_PROBLEMS_SHOWN]),
    ]
    if (more := len(report.problems) - _PROBLEMS_SHOWN) > 0:
        lines.append(f"  and {more} more, which --report lists")
    return "\n".join([*lines, *(f"Note: {note}" for note in report.notes)])


def _composition(report: Report) -> Iterator[str]:
    yield from (f"  {reign}" for reign in report.profiles if len(report.profiles) > 1 or reign.choice)
    for profile, outcomes in groupby(report.constraints, lambda outcome: outcome.profile):
        yield f"  {profile}, satisfaction from 0 to 1:"
        yield from (f"    {outcome}" for outcome in outcomes)


def _frames(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(-?\d+)\s*:\s*(-?\d+)\s*", text)):
        raise ArgumentTypeError(f"{text!r} is not a first and last frame such as 1:250")
    return int(found[1]), int(found[2])


def _per_cent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d*)?%?", text) or float(text.rstrip("%")) > 100:
        raise ArgumentTypeError(f"{text!r} is not a per cent from 0 to 100")
    return float(text.rstrip("%"))
