"""`camerai export`: hands a scene's cut to editors. The scene is only read."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from ..batch.flag_rules import check_flags
from ..exports.edit import HANDLE_LIMITS, HANDLES, Edit
from ..exports.edit_files import writing_edit
from ..exports.render_paths import frames_to_render, render_path
from ..shot.shot import check_frames
from ..support.errors import CameraiError
from ..support.files import keeping_copies
from ..support.progress import finish
from . import DONE
from .file_checks import check_inputs_are_kept
from .outputs import (
    Render,
    add_edit_argument,
    add_render_arguments,
    check_renders,
    planned_render,
    render_all,
    set_up_renders,
)
from .shots import add_shot_arguments, open_scene

_OUTPUTS = ("edit", "clips", "storyboard", "render")


def add_arguments(parser: ArgumentParser) -> None:
    add_shot_arguments(parser, ["frames"])
    add_edit_argument(parser)
    parser.add_argument(
        "--clips", type=render_path, metavar="PATH", help="Render each shot by itself, to a path as for --render"
    )
    parser.add_argument(
        "--handles", type=_handles, metavar="N", help=f"Frames beyond each end of a clip's shot (default: {HANDLES})"
    )
    parser.add_argument(
        "--storyboard", type=Path, metavar="FILE", help="Draw each shot and a plan of the set, as PNG or JPEG"
    )
    add_render_arguments(parser)


def execute(arguments: Namespace) -> int:
    _check(arguments)
    asked = check_frames(arguments.frames) if arguments.frames else None
    scene = open_scene(arguments)

    from ..blender.capture.scene_advice import missing_data_advice
    from ..blender.data.timeline import frame_range
    from ..blender.editorial.edit import audited, handle_advice, read_edit, with_clips
    from ..blender.editorial.storyboard import check_storyboard, draw_storyboard
    from ..blender.saved.film import load_treatment

    edit = read_edit(scene, frame_range(scene, asked))
    notes = [*arguments.file_notes, *missing_data_advice()]
    if arguments.storyboard:
        check_storyboard(arguments.storyboard, edit)
    if arguments.clips:
        handles = HANDLES if arguments.handles is None else arguments.handles
        edit = with_clips(scene, edit, arguments.clips, handles, arguments.preview)
        notes += handle_advice(scene, edit)
    renders = _renders(scene, edit, arguments)
    check_renders(scene, renders, arguments)
    arguments.speech = load_treatment(scene, notes=[]).speech
    footage = check_inputs_are_kept(arguments, [], renders)
    if arguments.edit or arguments.storyboard:
        edit, remarks = finish(audited(scene, edit))
        notes += remarks

    # The edit takes its place last, so that it never names clips that are not there.
    with writing_edit(edit, arguments.edit or ()):
        if arguments.storyboard:
            finish(draw_storyboard(scene, edit, arguments.storyboard))
        notes += set_up_renders(scene, renders, arguments)
        with keeping_copies(footage) as kept:
            render_all(scene, renders, arguments)
        notes += kept
    written = [*(arguments.edit or ()), *filter(None, [arguments.storyboard])]
    if written:
        print(f"Wrote {edit}, to {', '.join(map(str, written))}")
    for note in notes:
        print(f"Note: {note}")
    return DONE


def _check(arguments: Namespace) -> None:
    if not any(getattr(arguments, name) for name in _OUTPUTS):
        raise CameraiError("nothing would be written: give --edit, --clips, --storyboard or --render")
    if arguments.handles is not None and not arguments.clips:
        raise CameraiError("--handles is for --clips")
    if arguments.clips and arguments.render:
        raise CameraiError("--clips cannot go with --render; render the whole cut in another run")
    check_flags(vars(arguments))


def _renders(scene: Any, edit: Edit, arguments: Namespace) -> list[Render]:
    if arguments.render:
        return [planned_render(scene, arguments.render, frames_to_render(edit.frames), arguments)]
    return [
        Render("--clips", clip.files.path, clip.files, clip.frames, event.camera, event, event.clip_name)
        for event in edit.events
        if (clip := event.clip)
    ]


def _handles(text: str) -> int:
    if not (text.isdecimal() and int(text) <= HANDLE_LIMITS[1]):
        raise ArgumentTypeError(f"{text!r} is not a number of frames from 0 to {HANDLE_LIMITS[1]:,}")
    return int(text)
