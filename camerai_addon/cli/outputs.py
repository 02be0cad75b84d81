"""The exports that a command can write beside its report."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..exports.render_paths import RenderFiles
from ..shot.shot import Shot
from ..support.files import writing
from ..support.progress import finish

if TYPE_CHECKING:
    from ..audit.footage import Footage
    from ..blender.resolving import Resolved


def add_export_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--transforms",
        type=Path,
        metavar="FILE",
        help="Write poses, intrinsics and subjects' boxes as Nerfstudio's JSON",
    )
    parser.add_argument("--trajectory", type=Path, metavar="FILE", help="Write the poses as a TUM trajectory")


def check_labels(scene: Any, arguments: Namespace) -> None:
    """Refuses --transforms where its labels would not match the pictures that it names."""
    if not arguments.transforms:
        return
    import bpy

    from ..blender.output.label_checks import check_compositor, check_own_output, check_view_layer

    check_view_layer(bpy.context.view_layer)
    is_rendered = bool(getattr(arguments, "render", None))
    if not is_rendered:
        check_own_output(scene)
    if not (is_rendered and arguments.preview):  # a preview is not composited
        check_compositor(scene)


def export(
    outputs: ExitStack,
    arguments: Namespace,
    shot: Shot,
    followed: "tuple[Resolved, Footage]",
    picture_of: Callable[[int], Path],
) -> None:
    """Writes the exports, which take their places when `outputs` closes. `picture_of` gives a frame's picture."""
    from ..blender.output.exporting import trajectory_text, transforms_text

    if arguments.trajectory:
        outputs.enter_context(writing(arguments.trajectory, trajectory_text(*followed)))
    if arguments.transforms:
        text = finish(transforms_text(arguments.transforms, shot, *followed, picture_of))
        outputs.enter_context(writing(arguments.transforms, text))


def own_pictures(scene: Any) -> Callable[[int], Path]:
    """A function from a frame to the path of its picture. A movie's are named as if it were split into a folder."""
    if scene.render.is_movie_format:
        return RenderFiles(Path(scene.render.frame_path()), is_movie=True).picture
    return lambda frame: Path(scene.render.frame_path(frame=frame))
