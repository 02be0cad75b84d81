"""The exports that a command can write beside its report."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..audit.report import Report
from ..exports.colmap import check_model, model_texts
from ..exports.edit.edit import described
from ..exports.edit.writing import writing_edit
from ..exports.render_paths import RenderFiles, camera_names
from ..shot.shot import Shot
from ..support.files import writing
from ..support.progress import finish
from .renders import Render

if TYPE_CHECKING:
    from ..audit.footage import Footage
    from ..blender.resolving import Resolved

PictureOf = Callable[[int], Path]  # from a frame to the path of one camera's picture of it


def add_export_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--transforms",
        type=Path,
        metavar="FILE",
        help="Write poses, intrinsics and subjects' labels as Nerfstudio's JSON",
    )
    parser.add_argument("--colmap", type=Path, metavar="DIR", help="Write poses and intrinsics as a COLMAP text model")
    parser.add_argument("--trajectory", type=Path, metavar="FILE", help="Write the poses as a TUM trajectory")


def add_edit_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--edit",
        type=Path,
        action="append",
        metavar="FILE",
        help="Write the cut as .otio, .edl or a .csv shot table; may be repeated",
    )


def wants_exports(arguments: Namespace) -> bool:
    return bool(arguments.transforms or arguments.colmap or arguments.trajectory)


def check_labels(scene: Any, renders: Sequence[Render], arguments: Namespace) -> None:
    """Refuses labels and calibrations that would not match the pictures that they name."""
    if not (arguments.transforms or arguments.colmap):
        return
    import bpy

    from ..blender.output.label_checks import check_compositor, check_own_output, check_view_layer

    if arguments.transforms:
        check_view_layer(bpy.context.view_layer)
    if not renders:
        check_own_output(scene)
    if not (renders and arguments.preview):  # a preview is not composited
        check_compositor(scene)
    if arguments.colmap:
        picture_of = renders[0].files.picture if renders else own_pictures(scene)[0]
        check_model(arguments.colmap, picture_of(scene.frame_start))


def export(
    outputs: ExitStack,
    arguments: Namespace,
    shot: Shot,
    followed: "Sequence[tuple[Resolved, Footage]]",
    pictures: Sequence[PictureOf],
) -> None:
    """Writes the exports of some cameras, which take their places when `outputs` closes."""
    from ..blender.output.exporting import export_of, transforms_text

    exports = [export_of(*one, picture_of) for one, picture_of in zip(followed, pictures, strict=True)]
    if arguments.trajectory:
        outputs.enter_context(writing(arguments.trajectory, exports[0].trajectory()))
    if arguments.colmap:
        for name, text in model_texts(exports).items():
            outputs.enter_context(writing(arguments.colmap / name, text))
    if arguments.transforms:
        outputs.enter_context(
            writing(arguments.transforms, finish(transforms_text(arguments.transforms, shot, exports)))
        )


def export_edit(outputs: ExitStack, scene: Any, frames: range, report: Report, arguments: Namespace) -> None:
    """Writes the cut that a report is on, if that was asked for."""
    if getattr(arguments, "edit", None):
        from ..blender.editorial.cut import read_cut

        outputs.enter_context(writing_edit(described(read_cut(scene, frames), report), arguments.edit))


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

    return [partial(picture, folder) for folder in (camera_names(cameras) if cameras else [""])]
