"""The renders that a command can make: of its camera or its cut, of each of several cameras, or of each shot."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..batch.reserving import reserved
from ..exports.edit.edit import Event
from ..exports.render_paths import RenderFiles, part_path, render_home, render_path
from ..support.destinations import FileUse, check_writable

_LINES_IN_A_LOG = 10  # of progress, where standard error is no terminal


class Render(NamedTuple):
    """The files that a flag's path stands for, and their frames.

    It goes through the `camera` of that name, or else as the scene cuts. A clip's is of one `event`. Where a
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
    """Checks all that can be before any work. The renders have one format."""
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
    from ..blender.output.burn_in import burning_in
    from ..blender.output.passes import passes_in
    from ..blender.output.stills import look_through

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
