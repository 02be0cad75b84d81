"""What the commands do with their work: save it, report on it, export it and render it.

What only some runs need is imported where it is used, since loading is much of a short bake's time.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ..audit.footage import Footage
from ..audit.report import Report
from ..blender.output.blend_file import saving
from ..blender.survey import Resolved, follow
from ..exports.cameras import check_colmap, colmap_texts, transforms_json
from ..exports.edit import described
from ..exports.edit_files import writing_edit
from ..exports.render_paths import RenderFiles, camera_names, frames_to_render
from ..shot.shot import Shot
from ..support.files import keeping_copies, writing
from ..support.progress import Work, finish
from .flags import Arguments
from .reports import conclude, report_text, shortfall

PictureOf = Callable[[int], Path]  # from a frame to the path of one camera's picture of it


def deliver(work: Work[Any], frames: range, labelled: Callable[[], Shot], arguments: Arguments) -> int:
    """Bakes or directs, writes all that the flags ask for, and returns the exit status.

    `work` gives a report or a list of them. `labelled` gives the shot whose subjects the exports label, and is called
    after the work.
    """
    scene = bpy.context.scene
    renders = None
    pictures = own_pictures(scene, arguments.cameras)
    if arguments.render:
        from .renders import Renders

        renders = Renders.of_frames(scene, arguments, frames)
        pictures = [render.files.picture for render in renders.each]
    check_labels(scene, pictures[0], arguments)
    footage = renders.check() if renders else []

    outcome = finish(work)
    reports = [outcome] if isinstance(outcome, Report) else outcome
    if renders and shortfall(reports, arguments):
        write_results(reports, arguments)
        return conclude(reports, arguments)
    follows_markers = arguments.all or arguments.command == "direct"
    cameras = [None] if follows_markers else [report.camera for report in reports]
    # A render that fails leaves the bake and its report, but no exports for pictures that are not there.
    with keeping_copies(footage) as kept, ExitStack() as after_render:
        arguments.file_notes += kept
        with _writing_results(reports, arguments) as before_render:
            if arguments.edit:
                from ..blender.editorial.edit import read_edit

                edit = described(read_edit(scene, frames), reports[0])
                before_render.enter_context(writing_edit(edit, arguments.edit))
            notes = renders.set_up() if renders else []  # exports are measured in the render's size
            if wants_data_set(arguments):
                first = frames_to_render(frames)[0] if renders else frames[0]
                shot = replace(labelled(), frames=(first, frames[-1]), takes=1, rebake=None)
                followed = [finish(follow(replace(shot, camera=camera))) for camera in cameras]
                write_data_set(after_render, arguments, shot, followed, pictures)
        status = conclude(reports, arguments, notes)
        if renders:
            renders.render(cameras)
    return status


def write_results(reports: Sequence[Report], arguments: Arguments) -> None:
    with _writing_results(reports, arguments):
        pass


@contextmanager
def _writing_results(reports: Sequence[Report], arguments: Arguments) -> Iterator[ExitStack]:
    """Writes any .blend file and report now, and puts them in their places once the block has ended well."""
    with ExitStack() as outputs:
        if arguments.output:
            arguments.file_notes += outputs.enter_context(saving(arguments.output))
        if arguments.report:
            outputs.enter_context(writing(arguments.report, report_text(reports, arguments)))
        yield outputs


def wants_data_set(arguments: Arguments) -> bool:
    return bool(arguments.transforms or arguments.colmap or arguments.trajectory)


def check_labels(scene: Any, picture_of: PictureOf, arguments: Arguments) -> None:
    """Refuses labels and calibrations that would not match the pictures that they name."""
    if not (arguments.transforms or arguments.colmap):
        return
    from ..blender.output.exporting import check_compositor, check_own_output, check_view_layer

    if arguments.transforms:
        check_view_layer(bpy.context.view_layer)
    if not arguments.render:
        check_own_output(scene)
    if not arguments.preview:  # a preview is not composited
        check_compositor(scene)
    if arguments.colmap:
        check_colmap(arguments.colmap, picture_of(scene.frame_start))


def write_data_set(
    outputs: ExitStack,
    arguments: Arguments,
    shot: Shot,
    followed: Sequence[tuple[Resolved, Footage]],
    pictures: Sequence[PictureOf],
) -> None:
    """Writes the exports of some cameras, which take their places when `outputs` closes."""
    from ..blender.output.exporting import export_of, labels_of

    exports = [export_of(*one, picture_of) for one, picture_of in zip(followed, pictures, strict=True)]
    if arguments.trajectory:
        outputs.enter_context(writing(arguments.trajectory, exports[0].trajectory()))
    if arguments.colmap:
        for name, text in colmap_texts(exports).items():
            outputs.enter_context(writing(arguments.colmap / name, text))
    if arguments.transforms:
        text = transforms_json(exports, finish(labels_of(shot, exports)), arguments.transforms.parent)
        outputs.enter_context(writing(arguments.transforms, text))


def own_pictures(scene: Any, cameras: int | None = None) -> list[PictureOf]:
    """Where the scene itself would render. A movie's frames are named as if it were split into a folder.

    Each of several cameras has a folder of its own there.
    """

    def picture(folder: str, frame: int) -> Path:
        if scene.render.is_movie_format:
            path = RenderFiles(Path(scene.render.frame_path()), is_movie=True).picture(frame)
        else:
            path = Path(scene.render.frame_path(frame=frame))
        return path.parent / folder / path.name

    return [partial(picture, folder) for folder in camera_names(cameras)]
