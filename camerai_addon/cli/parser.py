"""The commands and their flags. Those of `bake` and `direct` are also the keys of a batch's jobs."""

import os
import re
from argparse import Action, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NoReturn

from ..exports.edit import HANDLE_LIMITS, HANDLES
from ..exports.edit_files import FORMATS
from ..exports.render_paths import render_path
from ..shot.directing_style import STYLES
from ..shot.direction import KEYABLE_IN_A_PROFILE
from ..shot.shot import SETTINGS, Shot, check_frames
from ..shot.sizes import SIZES
from ..shot.treatment import TREATMENT_SETTINGS, Note, Treatment
from ..support.errors import CameraiError
from ..support.process import cores

TRAINING_STEPS = 50_000_000
_SUBJECT_AND_SET = ("target", "bone", "part_only", "head", "frames", "forward", "size", "ignore", "see_through")
_BOUNDS = ("keep_out", "stay_inside", "lowest", "highest")
_METAVARS = {str: "NAME", list: "NAME", float: "X", int: "N", tuple: "A:B", os.PathLike: "FILE"}
_STYLE_METAVARS = {Shot: "DIR", Treatment: "|".join([*STYLES, "FILE"])}
_REPEATED: dict[str, Any] = {"action": "append", "default": []}
_FROM_THE_CAMERA = "A setting that is not given comes from the shot saved on the camera, if there is one."


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CameraiError(message)


@cache
def parser_for(command: str, inside_blender: bool = False) -> ArgumentParser:
    """The program's parser. Only the command that is being run gets its flags."""
    parser = _Parser(prog="camerai", description="Automated cinematography for Blender.")
    if not inside_blender and command not in _COMMANDS:  # looking it up would slow every bake
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("camerai"))
    commands = parser.add_subparsers(title="commands", dest="command", required=True, metavar="COMMAND")
    for name, (add_flags, entry, summary) in _COMMANDS.items():
        if inside_blender and name in ("batch", "train", "evaluate"):
            continue
        own = commands.add_parser(name, help=summary, description=f"{summary}.", allow_abbrev=False)
        own.set_defaults(entry=entry, inside_blender=inside_blender)
        if name == command:
            add_flags(own)
    return parser


@cache
def flags_of(command: str) -> dict[str, Action]:
    """A command's flags by name, such as keep_out. One that can be repeated has an empty list as its default."""
    parser = ArgumentParser(add_help=False)
    _COMMANDS[command][0](parser)
    return {flag[2:].replace("-", "_"): action for action in parser._actions for flag in action.option_strings}


def _bake(parser: ArgumentParser) -> None:
    _add_scene(parser)
    _add_output(parser)
    parser.add_argument("--all", action="store_true", help="Bake every shot that is saved in the scene again")
    parser.add_argument("--cameras", type=int, metavar="N", help="Bake N synchronised cameras round the subject")
    _add_settings(parser, Shot, SETTINGS)
    _add_profile(parser)
    _add_report(parser)
    _add_data_set(parser)
    _add_render(parser)
    parser.epilog = _FROM_THE_CAMERA


def _direct(parser: ArgumentParser) -> None:
    _add_scene(parser)
    _add_speakers(parser, [name for name in TREATMENT_SETTINGS if name != "offered"])
    notes = parser.add_argument_group("notes", "These are saved, and added to the ones that the scene has.")
    note = partial(notes.add_argument, **_REPEATED)
    _add_pairs(notes, "--show", "A:B=ACTOR", partial(_note, "actor"), dest="notes", help="Show an actor in some frames")
    _add_pairs(notes, "--size", "A:B=SIZE", partial(_note, "size"), dest="notes", help=f"Ask for {', '.join(SIZES)}")
    note("--lock-shot", type=int, metavar="FRAME", help="Keep the shot at this frame")
    note("--lock-cut", type=int, metavar="FRAME", help="Have a cut at this frame")
    note("--offer", dest="offered", metavar="CAMERA", help=TREATMENT_SETTINGS["offered"].tip)
    notes.add_argument("--clear-notes", action="store_true", help="Drop the saved notes and offered cameras first")
    notes.add_argument("--swap", type=int, metavar="FRAME", help="Only swap the shot here for its next alternative")
    _add_output(parser)
    _add_edit(parser)
    _add_report(parser)
    _add_data_set(parser)
    _add_render(parser)
    parser.epilog = "A setting that is not given comes from the scene, if it has been directed before."


def _frame(parser: ArgumentParser) -> None:
    _add_scene(parser)
    _add_output(parser, required=True)
    parser.add_argument("--frame", type=int, metavar="N", help="The frame to compose (default: the current one)")
    _add_settings(parser, Shot, ["camera", "lens", "seed", *KEYABLE_IN_A_PROFILE, *_SUBJECT_AND_SET, *_BOUNDS])
    _add_report(parser)
    _add_profile(parser, may_chase=False)
    parser.epilog = _FROM_THE_CAMERA


def _profiles(parser: ArgumentParser) -> None:
    parser.add_argument("--show", metavar="NAME", help="Print a preset as TOML, to start a profile of your own from")


def _audit(parser: ArgumentParser) -> None:
    _add_scene(parser)
    parser.add_argument("--camera", metavar="NAME", help="The camera to audit (default: whichever the scene renders)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="Draw the plan and a timeline, as PNG, SVG or PDF")
    _add_settings(parser, Shot, [*_SUBJECT_AND_SET, *_BOUNDS, "speed_limit", *KEYABLE_IN_A_PROFILE])
    _add_settings(parser, Shot, ["zone_delay", "style", "events", "segment"])
    _add_speakers(parser, ["cast", "speech", "speech_offset"])
    _add_report(parser)
    _add_profile(parser)
    _add_data_set(parser)
    parser.epilog = "With no --target or --camera, each shot of an edit is judged by its own subject and profile."


def _export(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _add_scene(parser)
    _add_settings(parser, Shot, ["frames"])
    _add_edit(parser)
    add("--clips", type=render_path, metavar="PATH", help="Render each shot by itself, to a path as for --render")
    add("--handles", type=_handles, metavar="N", help=f"Frames beyond each end of a clip's shot (default: {HANDLES})")
    add("--storyboard", type=Path, metavar="FILE", help="Draw each shot and a plan of the set, as PNG or JPEG")
    _add_render(parser)


def _batch(parser: ArgumentParser) -> None:
    parser.add_argument("jobs", type=Path, metavar="JOBS.toml")
    parser.add_argument("--shard", type=_shard, default=(1, 1), metavar="I/N", help="Run every Nth job, from the Ith")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, default=cores(), metavar="N", help="Jobs at a time (default: all cores)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="Run them on a Dask cluster that shares this storage")


def _demo(parser: ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, default=Path("demo"), metavar="DIR", help="Where to (default: demo)")


def _style(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(title="steps", dest="step", required=True, metavar="STEP")
    record = steps.add_parser("record", help="Add a camera's segments to a table", allow_abbrev=False)
    record.set_defaults(inside_blender=parser.get_default("inside_blender"))
    add = record.add_argument
    _add_scene(record)
    add("--output", type=Path, required=True, metavar="SEGMENTS.csv", help="The table to make or add to")
    add("--camera", metavar="NAME", help="The camera to record (default: whichever the scene renders)")
    add("--take", default="", metavar="NAME", help="The take's name (default: the file's and camera's)")
    add("--cut", choices=("zone", "marker", "time"), help="default: the first of these that there is")
    add("--gaze", type=Path, metavar="FILE", help="An eye tracker's table of time, x and y")
    add("--screen", type=_size, metavar="WxH", help="The picture's size, for gaze in pixels (default: the render's)")
    add("--from-bottom", action="store_true", help="The gaze's y counts from the bottom")
    _add_settings(record, Shot, [*_SUBJECT_AND_SET, "zone_delay", "segment", "events"])
    _add_roles_and_zones(record, "category")

    learn = steps.add_parser("learn", help="Find the profiles in a table, and their predictors", allow_abbrev=False)
    learn.add_argument("segments", type=Path, metavar="SEGMENTS.csv")
    learn.add_argument("--output", type=Path, required=True, metavar="DIR", help="The folder for the learned style")
    learn.add_argument("--seed", type=int, default=0, metavar="N", help="The same seed learns the same style")


def _train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    levels = "I, II, III, IV, town, interior, tunnels, flat, hall, terraces or a .blend file"
    add("--output", type=Path, required=True, metavar="DIR", help="the folder for the run and its model")
    add("--look-ahead", action="store_true", help="train the kind that a chase uses, and not the paper's kind")
    add("--level", help=f"{levels}; may be repeated", **_REPEATED)
    add("--steps", type=int, metavar="N", help=f"decisions to learn from (default: {TRAINING_STEPS})")
    add("--seed", type=int, metavar="N", help="the same seed trains the same model (default: 0)")
    add("--no-normalise", action="store_true", help="feed the paper's network raw metres and degrees")
    add("--model", type=Path, metavar="FILE", help="an ONNX policy of either kind to start from (default: a new one)")
    add("--resume", action="store_true", help="go on from the folder's checkpoint, with its settings")


def _evaluate(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="FILE", help="default: the paper's network")
    parser.add_argument("--level", help="I, II, III, IV or a .blend file (default: the four)", **_REPEATED)
    parser.add_argument("--hours", type=float, default=10, help="game time a level, in 10-minute runs (default: 10)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses the bots' walks (default: 0)")


# What adds each command's flags, the module and function that run it, and its summary.
_COMMANDS = {
    "bake": (_bake, "bake.bake", "Bake a chase or a composed shot into a .blend file"),
    "direct": (_direct, "direct.execute", "Cover a scene with cameras, and cut between them"),
    "frame": (_frame, "bake.frame", "Pose a camera for one frame of a composed shot"),
    "profiles": (_profiles, "profiles.execute", "List the presets, or show one"),
    "audit": (_audit, "audit.execute", "Check what a camera shows of its target, or check a whole edit"),
    "export": (_export, "export.execute", "Hand the edit to editors: as a timeline, as clips, or as a storyboard"),
    "batch": (_batch, "batch.execute", "Run the bakes in a file of jobs"),
    "demo": (_demo, "demo.execute", "Build a small set, chase one figure through it, and direct two who talk"),
    "style": (_style, "style.execute", "Record takes, and make a learned style from them"),
    "train": (_train, "training.train", "Train a chase policy"),
    "evaluate": (_evaluate, "training.evaluate", "Measure a chase policy as the paper does"),
}


def _add_scene(parser: ArgumentParser) -> None:
    if not parser.get_default("inside_blender"):
        parser.add_argument("scene", type=Path, metavar="SCENE", help="the .blend file")
        parser.add_argument("--enable-autoexec", action="store_true", help="Run the file's scripts and Python drivers")


def _add_settings(parser: ArgumentParser, holder: type[Shot] | type[Treatment], names: Iterable[str]) -> None:
    """Adds a flag for each of some settings, as a Shot or a Treatment declares it."""
    for name in names:
        setting = (SETTINGS if holder is Shot else TREATMENT_SETTINGS)[name]
        how: dict[str, Any] = {"help": setting.tip}
        if (default := getattr(holder, name)) not in (None, "", ()):
            how["help"] += f" (default: {default})"
        if setting.kind is bool:
            how["action"] = BooleanOptionalAction
        elif name == "style":
            how["metavar"] = _STYLE_METAVARS[holder]
        else:
            how["metavar"] = "|".join(setting.choices or [_METAVARS[setting.kind]])
        if setting.kind is list:
            how |= _REPEATED
        elif setting.kind in (int, float):
            how["type"] = setting.kind
        parser.add_argument(f"--{name.replace('_', '-')}", **how)


def _add_speakers(parser: ArgumentParser, settings: Iterable[str]) -> None:
    _add_settings(parser, Treatment, settings)
    _add_pairs(parser, "--voice", "NAME=ACTOR", help="Who speaks under a name in the speech")


def _add_profile(parser: ArgumentParser, may_chase: bool = True) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--profile", metavar="NAME|FILE", help="Compose the shot to a preset, or to a TOML file")
    if may_chase:
        either.add_argument("--no-profile", action="store_true", help="Chase, though the camera has a profile saved")
    _add_roles_and_zones(parser, "profile")


def _add_roles_and_zones(parser: ArgumentParser, kind: str) -> None:
    """The `kind` of name that a zone is given is "category", or "profile" for either a profile or a category."""
    add = partial(_add_pairs, parser)
    value = kind.upper()
    add("--role", "ROLE=NAME", help="The object or collection that plays a role")
    add("--zone", f"VOLUME={value}", partial(_volume, kind), dest="zones", help="A zone inside an object")
    add("--span", f"MARKER[..MARKER]={value}", partial(_span, kind), dest="zones", help="A zone between markers")


def _add_pairs(parser: Any, flag: str, form: str, make: Callable[[str, str], Any] | None = None, **how: str) -> None:
    """Adds a flag that can be repeated, and whose values have two parts with = between them, as in its `form`."""

    def read(text: str) -> Any:
        left, _, right = (word.strip() for word in text.partition("="))
        if not left or not right:
            raise CameraiError(f"{flag} must be {form}, not {text!r}")
        return make(left, right) if make else (left, right)

    parser.add_argument(flag, type=read, metavar=form, **_REPEATED, **how)


def _add_output(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument("--output", type=_blend, required=required, metavar="OUT", help="The .blend file to write")


def _add_report(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--report", type=Path, metavar="FILE", help="Write the audit as JSON")
    add("--require-visible", type=_per_cent, metavar="PCT", help="Exit with 3 if fewer frames are fully in view")
    add("--strict", action="store_true", help="Exit with 3 unless the verdict is clean")


def _add_data_set(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--transforms", type=Path, metavar="FILE", help="Write poses, intrinsics and labels as Nerfstudio's JSON")
    add("--colmap", type=Path, metavar="DIR", help="Write poses and intrinsics as a COLMAP text model")
    add("--trajectory", type=Path, metavar="FILE", help="Write the poses as a TUM trajectory")


def _add_render(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--render", type=render_path, metavar="PATH", help="Render to a folder, frames such as f_####.png, or a movie")
    add("--preview", action="store_true", help="Render small and fast; with --output OUT, by default to OUT.mp4")
    add("--burn-in", action="store_true", help="Write the shot, the lens and the frame on a render")


def _add_edit(parser: ArgumentParser) -> None:
    tip = "Write the edit as .otio, .edl or a .csv shot table; may be repeated"
    parser.add_argument("--edit", type=_edit, metavar="FILE", help=tip, **_REPEATED)


def _blend(text: str) -> Path:
    if Path(text).suffix.lower() != ".blend":
        raise ArgumentTypeError(f"{text} must end in .blend")
    return Path(text)


def _edit(text: str) -> Path:
    if Path(text).suffix.lower() not in FORMATS:
        raise CameraiError(f"cannot export an edit to {Path(text)}: end it in {', '.join(FORMATS)}")
    return Path(text)


def _note(kind: str, frames: str, value: str) -> Note:
    asked: dict[str, Any] = {kind: value}
    return Note(frames=check_frames(frames), **asked)


def _volume(kind: str, volume: str, value: str) -> dict[str, str]:
    return {"volume": volume, kind: value}


def _span(kind: str, markers: str, value: str) -> dict[str, str]:
    marker, _, until = markers.partition("..")
    return {"marker": marker, "until": until, kind: value}


def _per_cent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d*)?%?", text) or float(text.rstrip("%")) > 100:
        raise ArgumentTypeError(f"{text!r} is not a per cent from 0 to 100")
    return float(text.rstrip("%"))


def _handles(text: str) -> int:
    if not (text.isdecimal() and int(text) <= HANDLE_LIMITS[1]):
        raise ArgumentTypeError(f"{text!r} is not a number of frames from 0 to {HANDLE_LIMITS[1]:,}")
    return int(text)


def _shard(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)) or not 1 <= int(found[1]) <= int(found[2]):
        raise ArgumentTypeError(f"{text!r} is not a shard such as 1/8, with the first number from 1 to the second")
    return int(found[1]), int(found[2])


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([1-9]\d{0,5})\s*[xX×]\s*([1-9]\d{0,5})\s*", text)):
        raise ArgumentTypeError(f"{text!r} is not a width and height such as 1920x1080")
    return int(found[1]), int(found[2])
