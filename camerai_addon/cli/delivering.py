"""What `camerai bake` and `camerai direct` both do with their work: save it, report on it, export it and render it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from ..audit.report import Report
from ..batch.flag_rules import OUTPUT_FLAGS, render_of
from ..batch.reserving import check_not_reserved
from ..exports.render_paths import RenderFiles
from ..shot.shot import Shot
from ..support.errors import CameraiError
from ..support.progress import Work, finish
from .file_checks import check_inputs_are_kept
from .outputs import add_export_arguments, check_labels, export, own_pictures
from .renders import add_render_arguments, frames_to_render, planned_render, render
from .reports import add_report_arguments, conclude, is_missed, write_report


def add_delivery_arguments(parser: ArgumentParser) -> None:
    add_report_arguments(parser)
    add_export_arguments(parser)
    add_render_arguments(parser)


def settle_outputs(arguments: Namespace) -> None:
    """Refuses a command that would write nothing, and gives a preview its path."""
    if not any(getattr(arguments, name, None) for name in (*OUTPUT_FLAGS, "preview")):
        raise CameraiError("nothing would be written: give --output, or a report, an export or a render")
    arguments.render = render_of(vars(arguments))


def deliver(
    work: Work[Any], frames: range, shots: Sequence[Shot], labelled: Callable[[], Shot], arguments: Namespace
) -> int:
    """Does some work that gives a report or a list of them, writes all that the flags ask for, and returns the status.

    The files that the `shots` read are never written over. Exports are about the shot that is `labelled`.
    """
    import bpy

    from ..blender.output.blend_file import saving

    scene = bpy.context.scene
    if arguments.render:
        frames = frames_to_render(frames)
    check_labels(scene, arguments)
    files = planned_render(scene, frames, arguments) if arguments.render else None
    check_inputs_are_kept(arguments, shots, files.all(frames) if files else ())
    if files:
        check_not_reserved(files, frames)

    outcome = finish(work)
    reports = [outcome] if isinstance(outcome, Report) else outcome
    is_skipped = bool(files) and is_missed(reports, arguments)
    # A render that fails leaves the bake and its report, but no exports for pictures that are not there.
    with ExitStack() as after_render:
        with ExitStack() as before_render:
            if arguments.output:
                before_render.enter_context(saving(arguments.output))
            write_report(before_render, reports, arguments)
            notes = [] if is_skipped else _set_up_and_export(after_render, scene, labelled, frames, files, arguments)
        status = conclude(reports, arguments, notes)
        if files and not is_skipped:
            render(scene, frames, files, arguments)
    return status


def _set_up_and_export(
    outputs: ExitStack,
    scene: Any,
    labelled: Callable[[], Shot],
    frames: range,
    files: RenderFiles | None,
    arguments: Namespace,
) -> list[str]:
    """Sets the render up, and then writes the exports, which are measured in its size. Returns notes for the user."""
    notes = []
    if files:
        from ..blender.output.render_settings import set_up

        notes = set_up(scene, files, arguments.preview, bool(arguments.transforms))
    if arguments.transforms or arguments.trajectory:
        from ..blender.resolving import follow

        camera = None if arguments.follows_markers else scene.camera.name
        shot = replace(labelled(), camera=camera, frames=(frames[0], frames[-1]), takes=1, rebake=None)
        export(outputs, arguments, shot, finish(follow(shot)), files.picture if files else own_pictures(scene))
    return notes
