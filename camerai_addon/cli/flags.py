"""Reads a command line, or a batch's job: its settings, the files that it names, and all checks that need no scene."""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..exports.cameras import COLMAP_FILES
from ..exports.render_paths import camera_names, part_path, render_home
from ..shot.angles import check_camera_count
from ..shot.directing_style import DirectingStyle
from ..shot.presets import path_of
from ..shot.shot import SETTINGS, Shot
from ..shot.treatment import TREATMENT_SETTINGS, Note, Treatment
from ..shot.zones import CATEGORIES
from ..style.adapting import LearnedStyle, style_files
from ..support.destinations import FileUse
from ..support.entries import spelt
from ..support.errors import CameraiError
from .parser import parser_for

OUTPUTS = ("output", "report", "transforms", "trajectory", "render", "colmap", "edit", "plot", "clips", "storyboard")
RENDERS = ("render", "clips")
_WHAT_TO_GIVE = {
    **dict.fromkeys(("bake", "direct"), "--output, or a report, an export or a render"),
    "export": "--edit, --clips, --storyboard or --render",
}
# For each of some flags, those that cannot go with it, and what they are for.
_CLASHES = {
    "all": (("camera", "frames", "repair", "rebake", "takes", "bind", "cameras"), "one shot"),
    "cameras": (("camera", "repair", "rebake", "takes", "bind", "track", "trajectory"), "one camera"),
    "swap": (("cast", "pace", "frames"), "a whole edit"),
    "render": (("clips",), "single shots"),
}
_ANGLES = {"side": "bearing", "height": "elevation"}
_BLEND_OR_BACKUP = re.compile(r"\.blend\d*", re.IGNORECASE)


class Arguments(Namespace):
    """A command's flags by name. One that was not given, or that the command lacks, is None, False or empty."""

    settings: dict[str, Any]  # the keywords of a Shot that the flags give
    treatment: dict[str, Any]  # and those of a Treatment
    file_notes: list[str]  # what Blender has said of the files, for the command to show and report

    def __getattr__(self, name: str) -> Any:
        return None


def read_command(words: Sequence[str], inside_blender: bool = False) -> Arguments:
    parsed = parser_for("".join(words[:1]), inside_blender).parse_args(words)
    arguments = Arguments(**vars(parsed), file_notes=[])
    arguments.render = render_of(vars(arguments))
    _check_together(arguments)
    if arguments.command == "direct":
        arguments.settings = {}
        arguments.treatment = _treatment(arguments, TREATMENT_SETTINGS)
    else:
        arguments.settings = _shot_settings(arguments)
        arguments.treatment = _treatment(arguments, TREATMENT_SETTINGS.keys() - SETTINGS.keys())
    return arguments


def render_of(given: Mapping[str, Any]) -> Path | None:
    """Where the flags send the render, if anywhere. A preview that is given no path is a movie beside the output."""
    if given.get("preview") and given.get("output") and not given.get("render"):
        return given["output"].with_suffix(".mp4")
    return given.get("render")


def homes_of(given: Mapping[str, Any]) -> dict[str, list[Path]]:
    """The files that each flag writes. One path stands for all the files of a render, whatever its scene's format."""
    homes = {}
    for name in filter(given.get, OUTPUTS):
        if name in RENDERS:
            homes[name] = [render_home(part_path(given[name], one)) for one in camera_names(given.get("cameras"))]
        elif name == "colmap":
            homes[name] = [given[name] / file for file in COLMAP_FILES]
        else:
            homes[name] = given[name] if isinstance(given[name], list) else [given[name]]
    return homes


def files_read(arguments: Arguments) -> Iterator[FileUse]:
    """The files that the flags name for reading."""
    for profile in filter(None, [arguments.profile, *(zone.get("profile") for zone in arguments.zones or ())]):
        if (path := path_of(profile)).is_file():
            yield FileUse("the profile", path)
    if arguments.style:
        yield from (FileUse("a file of the style", file) for file in style_files(Path(arguments.style)))
    for name, label in {"model": "the model", "events": "the table of events", "speech": "the speech"}.items():
        if getattr(arguments, name):
            yield FileUse(label, Path(getattr(arguments, name)))


def _check_together(arguments: Arguments) -> None:
    given = {name: value for name, value in _given(arguments, vars(arguments)).items() if value is not False}
    for name, (others, purpose) in _CLASHES.items():
        if name in given and (clashes := [other for other in others if other in given]):
            raise CameraiError(f"--{clashes[0]} is for {purpose}, and cannot go with --{name}")
    if "cameras" in given:
        check_camera_count(arguments.cameras)
    if "handles" in given and not arguments.clips:
        raise CameraiError("--handles is for --clips")
    if arguments.preview and given.keys().isdisjoint(RENDERS):
        raise CameraiError("a preview needs a render path or an output, to know where to go")
    if arguments.burn_in and given.keys().isdisjoint(RENDERS):
        raise CameraiError("--burn-in is for a render or a preview, and there is none")
    if arguments.command in _WHAT_TO_GIVE and given.keys().isdisjoint(OUTPUTS):
        raise CameraiError(f"nothing would be written: give {_WHAT_TO_GIVE[arguments.command]}")
    for name in given.keys() & {*OUTPUTS} - {"output", "edit"}:
        if _BLEND_OR_BACKUP.fullmatch(given[name].suffix):
            raise CameraiError(f"--{name} must not be the .blend file {given[name]}")


def _given(arguments: Arguments, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) not in (None, [])}


def _shot_settings(arguments: Arguments) -> dict[str, Any]:
    given = _given(arguments, [*SETTINGS, "profile"])
    if arguments.no_profile:
        if arguments.zones or arguments.style:
            raise CameraiError("--no-profile cannot go with --zone, --span or --style")
        given["profile"] = None
    elif arguments.role:
        given["roles"] = {spelt(role): name for role, name in arguments.role}
        if len(given["roles"]) < len(arguments.role):
            raise CameraiError("a role is given twice; put those who share it in a collection")
    learned = LearnedStyle.load(Path(arguments.style)).habits if arguments.style else ()
    if arguments.zones:
        given["zones"] = [_with_category(zone, [*CATEGORIES, *learned]) for zone in arguments.zones]
    for setting, angle in _ANGLES.items():
        if setting in given:
            given.setdefault(angle, None)  # or a saved angle would overrule it
    checked = Shot(**given)
    return {name: getattr(checked, name) for name in given}


def _with_category(zone: dict[str, str], categories: Sequence[str]) -> dict[str, str]:
    """The zone, with its profile taken as a category where it names one."""
    return {
        "category" if key == "profile" and spelt(value) in categories else key: value for key, value in zone.items()
    }


def _treatment(arguments: Arguments, settings: Iterable[str]) -> dict[str, Any]:
    given = _given(arguments, [*settings, "notes"])
    if arguments.voice:
        given["voices"] = dict(arguments.voice)
    if arguments.lock_cut:
        given["notes"] = [*(Note(frames=(frame, frame), cut=True) for frame in arguments.lock_cut), *arguments.notes]
    checked = Treatment(**given)
    if "style" in given:
        DirectingStyle.load(checked.style)
    return {name: getattr(checked, name) for name in given}
