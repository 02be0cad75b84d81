"""What `camerai bake` and `camerai direct` both do with their work: save it, report on it, export it and render it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from ..audit.report import Report
from ..batch.flag_rules import OUTPUT_FLAGS, render_of
from ..exports.render_paths import camera_names, frames_to_render
from ..shot.shot import Shot
from ..support.errors import CameraiError
from ..support.files import keeping_copies
from ..support.progress import Work, finish
from .file_checks import check_inputs_are_kept
from .outputs import (
    Render,
    add_export_arguments,
    add_render_arguments,
    check_labels,
    check_renders,
    export,
    export_edit,
    own_pictures,
    planned_render,
    render_all,
    set_up_renders,
    wants_exports,
)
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
    """Bakes or directs, writes all that the flags ask for, and returns the exit status.

    `work` gives a report or a list of them. The files that the `shots` read are never written over. `labelled` gives
    the shot whose subjects the exports label, and is called after the work.
    """
    import bpy

    from ..blender.output.blend_file import saving

    scene = bpy.context.scene
    cut_frames = frames
    renders = []
    if arguments.render:
        frames = frames_to_render(frames)
        parts = camera_names(arguments.cameras) if getattr(arguments, "cameras", None) else [""]
        renders = [planned_render(scene, arguments.render, frames, arguments, part) for part in parts]
    check_labels(scene, renders, arguments)
    check_renders(scene, renders, arguments)
    footage = check_inputs_are_kept(arguments, shots, renders)

    outcome = finish(work)
    reports = [outcome] if isinstance(outcome, Report) else outcome
    cameras = [None] if arguments.follows_markers else [report.camera for report in reports]
    renders = [render._replace(camera=camera) for render, camera in zip(renders, cameras, strict=False)]
    is_skipped = bool(renders) and is_missed(reports, arguments)
    notes = []
    # A render that fails leaves the bake and its report, but no exports for pictures that are not there.
    with ExitStack() as after_render:
        if not is_skipped:
            arguments.file_notes += after_render.enter_context(keeping_copies(footage))
        with ExitStack() as before_render:
            if arguments.output:
                arguments.file_notes += before_render.enter_context(saving(arguments.output))
            write_report(before_render, reports, arguments)
            if not is_skipped:
                export_edit(before_render, scene, cut_frames, reports[0], arguments)
                notes = set_up_renders(scene, renders, arguments)  # exports are measured in the render's size
            if wants_exports(arguments) and not is_skipped:
                shot = replace(labelled(), frames=(frames[0], frames[-1]), takes=1, rebake=None)
                _export_cameras(after_render, scene, shot, cameras, renders, arguments)
        status = conclude(reports, arguments, notes)
        if not is_skipped:
            render_all(scene, renders, arguments)
    return status


def _export_cameras(
    outputs: ExitStack,
    scene: Any,
    shot: Shot,
    cameras: Sequence[str | None],
    renders: Sequence[Render],
    arguments: Namespace,
) -> None:
    from ..blender.survey import follow

    followed = [finish(follow(replace(shot, camera=camera))) for camera in cameras]
    pictures = [render.files.picture for render in renders] or own_pictures(scene, getattr(arguments, "cameras", None))
    export(outputs, arguments, shot, followed, pictures)
