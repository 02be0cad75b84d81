"""`camerai bake`: bakes a chase or a composed shot, and writes, exports or renders it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from ..batch.flag_rules import OUTPUT_FLAGS, render_of
from ..batch.reserving import check_not_reserved
from ..exports.render_paths import RenderFiles
from ..shot.shot import SETTINGS, Shot
from ..support.errors import CameraiError
from ..support.progress import finish
from .composing import add_profile_arguments
from .file_checks import check_inputs_are_kept
from .outputs import add_export_arguments, check_labels, export, own_pictures
from .renders import add_render_arguments, frames_to_render, planned_render, render
from .reports import add_report_arguments, conclude, is_missed, write_report
from .shots import add_output_argument, add_shot_arguments, shots_to_write


def add_arguments(parser: ArgumentParser) -> None:
    add_output_argument(parser, required=False)
    parser.add_argument("--all", action="store_true", help="Bake every shot that is saved in the scene again")
    add_shot_arguments(parser, SETTINGS)
    add_profile_arguments(parser)
    add_report_arguments(parser)
    add_export_arguments(parser)
    add_render_arguments(parser)


def execute(arguments: Namespace) -> int:
    if not any(getattr(arguments, name, None) for name in (*OUTPUT_FLAGS, "preview")):
        raise CameraiError("nothing would be written: give --output, or a report, an export or a render")
    arguments.render = render_of(vars(arguments))
    shots = shots_to_write(arguments)

    import bpy

    from ..blender.bake import bake, bake_all
    from ..blender.output.blend_file import saving

    scene = bpy.context.scene
    frames = _frames_to_write(scene, shots, arguments)
    check_labels(scene, arguments)
    files = planned_render(scene, frames, arguments) if arguments.render else None
    check_inputs_are_kept(arguments, shots, files.all(frames) if files else ())
    if files:
        check_not_reserved(files, frames)

    reports = finish(bake_all(shots)) if arguments.all else [finish(bake(*shots))]
    is_skipped = bool(files) and is_missed(reports, arguments)
    # A render that fails leaves the bake and its report, but no exports for pictures that are not there.
    with ExitStack() as after_render:
        with ExitStack() as before_render:
            if arguments.output:
                before_render.enter_context(saving(arguments.output))
            write_report(before_render, reports, arguments)
            notes = [] if is_skipped else _set_up_and_export(after_render, scene, shots[0], frames, files, arguments)
        status = conclude(reports, arguments, notes)
        if files and not is_skipped:
            render(scene, frames, files, arguments)
    return status


def _frames_to_write(scene: Any, shots: Sequence[Shot], arguments: Namespace) -> range:
    """The frames to export or render: the whole of the camera's bake or, for all shots, the scene's range."""
    from ..blender.camera.choice import camera_for
    from ..blender.camera.partial import timing_of

    if arguments.all:
        frames = range(scene.frame_start, scene.frame_end + 1)
    else:
        frames = timing_of(scene, shots[0], camera_for(scene, shots[0])).frames
    return frames_to_render(frames) if arguments.render else frames


def _set_up_and_export(
    outputs: ExitStack, scene: Any, shot: Shot, frames: range, files: RenderFiles | None, arguments: Namespace
) -> list[str]:
    """Sets the render up, and then writes the exports, which are measured in its size. Returns notes for the user."""
    notes = []
    if files:
        from ..blender.output.render_settings import set_up

        notes = set_up(scene, files, arguments.preview, bool(arguments.transforms))
    if arguments.transforms or arguments.trajectory:
        from ..blender.resolving import follow

        camera = None if arguments.all else scene.camera.name
        shot = replace(shot, camera=camera, frames=(frames[0], frames[-1]), takes=1, rebake=None)
        export(outputs, arguments, shot, finish(follow(shot)), files.picture if files else own_pictures(scene))
    return notes
