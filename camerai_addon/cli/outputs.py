"""What a command can write beside the .blend file and the report: renders, cameras and labels, and the edit."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..audit.report import Report
from ..batch.reserving import reserved
from ..exports.cameras import check_colmap, colmap_texts
from ..exports.edit.edit import Event, described
from ..exports.edit.writing import writing_edit
from ..exports.render_paths import RenderFiles, camera_names, part_path, render_home, render_path
from ..shot.shot import Shot
from ..support.destinations import FileUse, check_writable
from ..support.files import writing
from ..support.progress import finish

if TYPE_CHECKING:
    from ..audit.footage import Footage
    from ..blender.survey import Resolved

_LINES_IN_A_LOG = 10  # of progress, where standard error is no terminal

PictureOf = Callable[[int], Path]  # from a frame to the path of one camera's picture of it


class Render(NamedTuple):
    """One render that a flag asks for: its files and their frames.

    It is seen through the `camera` of that name, or else as the scene cuts. A clip has its shot as `event`. Where a
    scene has several renders, the passes of each go in a `subfolder`.
    """

    flag: str
    path: Path
    files: RenderFiles
    frames: range
    camera: str | None = None
    event: Event | None = None
    subfolder: str = ""

    @property
    def uses(self) -> list[FileUse]:
        return [FileUse(self.flag, path) for path in self.files.all(self.frames)]


def add_render_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--render",
        type=render_path,
        metavar="PATH",
        help="Render to a folder, to frames such as f_####.png, or to a movie",
    )
    parser.add_argument(
        "--preview", action="store_true", help="Render small and fast; with --output OUT, by default to OUT.mp4"
    )
    parser.add_argument("--burn-in", action="store_true", help="Write the shot, the lens and the frame on a render")


def planned_render(scene: Any, path: Path, frames: range, arguments: Namespace, part: str = "") -> Render:
    """The render of a whole path, or of one `part` of it, such as one of several cameras."""
    from ..blender.output.render_settings import render_files

    path = part_path(path, part) if part else path
    subfolder = "/".join(name for name in (reserved().subfolder, part) if name)
    return Render("--render", path, render_files(scene, path, _is_whole(arguments)), frames, subfolder=subfolder)


def check_renders(scene: Any, renders: Sequence[Render], arguments: Namespace) -> None:
    """Refuses renders that would fail, before any work is spent. They all have one format."""
    if not renders:
        return
    from ..blender.output.graphics import check_driver
    from ..blender.output.rendering import check_encoder

    for render in renders:
        for use in render.uses:
            if use.path.exists():
                check_writable(use.path)
    if not arguments.preview:
        check_driver(scene)
    if renders[0].files.is_movie:
        check_encoder(scene, renders[0].files, arguments.preview, _is_whole(arguments))


def set_up_renders(scene: Any, renders: Sequence[Render], arguments: Namespace) -> list[str]:
    """Sets the scene up for the renders, which is never undone. Returns notes for the user."""
    if not renders:
        return []
    from ..blender.output.render_settings import set_up

    return set_up(scene, renders[0].files, arguments.preview, _is_whole(arguments))


def render_all(scene: Any, renders: Sequence[Render], arguments: Namespace) -> None:
    """Renders a scene that has been set up."""
    if not renders:
        return
    import bpy

    from ..blender.editorial.cut import read_cut
    from ..blender.output import rendering
    from ..blender.output.compositor import passes_in
    from ..blender.output.preview_movie import look_through
    from ..blender.output.render_settings import burning_in

    for render in renders:
        frames = render.frames
        files = render.files
        if render.camera:
            look_through(scene, bpy.data.objects[render.camera])
        shots: Sequence[Event] = ()
        if arguments.burn_in:
            shots = [render.event] if render.event else read_cut(scene, frames).events
        with burning_in(scene, shots), passes_in(scene, render.subfolder):
            progress = partial(_show_progress, frames[:: scene.frame_step])
            rendering.render(scene, frames, files, render_home(render.path), progress)
        places = " and ".join(str(files.file(0, view)) for view in files.views) if files.is_movie else render.path
        print(f"Rendered frames {frames[0]} to {frames[-1]} to {places}")


def _is_whole(arguments: Namespace) -> bool:
    """Whether another file refers to the render, and so needs one whole picture of each frame."""
    return any(getattr(arguments, name, None) for name in ("transforms", "colmap", "clips"))


def _show_progress(frames: range, frame: int) -> None:
    """Prints how far a render is, without tqdm, which Blender lacks. On a terminal, each line replaces the last."""
    done = frames.index(frame) + 1
    total = len(frames)
    line = f"Rendering: {done} of {total} frames"
    if sys.stderr.isatty():
        print(line, end="\n" if done == total else "\r", file=sys.stderr, flush=True)
    elif done in (1, total) or done % max(total // _LINES_IN_A_LOG, 1) == 0:
        print(line, file=sys.stderr, flush=True)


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

    from ..blender.output.exporting import check_compositor, check_own_output, check_view_layer

    if arguments.transforms:
        check_view_layer(bpy.context.view_layer)
    if not renders:
        check_own_output(scene)
    if not (renders and arguments.preview):  # a preview is not composited
        check_compositor(scene)
    if arguments.colmap:
        picture_of = renders[0].files.picture if renders else own_pictures(scene)[0]
        check_colmap(arguments.colmap, picture_of(scene.frame_start))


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
        for name, text in colmap_texts(exports).items():
            outputs.enter_context(writing(arguments.colmap / name, text))
    if arguments.transforms:
        text = finish(transforms_text(arguments.transforms, shot, exports))
        outputs.enter_context(writing(arguments.transforms, text))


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
