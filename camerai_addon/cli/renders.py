"""The render that a command can make of its camera or its cut."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from ..exports.render_paths import RenderFiles, render_home, render_path
from ..support.destinations import check_writable
from ..support.errors import CameraiError

_LINES_IN_A_LOG = 10  # of progress, where standard error is no terminal


def add_render_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--render",
        type=render_path,
        metavar="PATH",
        help="Render to a folder, to frames such as f_####.png, or to a movie",
    )
    parser.add_argument("--preview", action="store_true", help="Render small and fast; by default, to OUT.mp4")


def frames_to_render(frames: range) -> range:
    if frames[-1] < 0:
        raise CameraiError("Blender renders no frames below 0, and the bake has no others")
    return range(max(frames[0], 0), frames.stop)


def planned_render(scene: Any, frames: range, arguments: Namespace) -> RenderFiles:
    """The files of the render, once all has been checked that can be before the bake."""
    from ..blender.output.encoder_trial import check_encoder
    from ..blender.output.graphics import check_driver
    from ..blender.output.render_settings import render_files

    files = render_files(scene, arguments.render, bool(arguments.transforms))
    for path in files.all(frames):
        if path.exists():
            check_writable(path)
    if not arguments.preview:
        check_driver(scene)
    if files.is_movie:
        check_encoder(scene, files, arguments.preview, bool(arguments.transforms))
    return files


def render(scene: Any, frames: range, files: RenderFiles, arguments: Namespace) -> None:
    """Renders through the scene's camera or, for a whole cut, as its markers cut it."""
    from ..blender.output import rendering

    if not arguments.follows_markers:
        for marker in scene.timeline_markers:
            marker.camera = None
    progress = partial(_show_progress, frames[:: scene.frame_step])
    rendering.render(scene, frames, files, render_home(arguments.render), progress)
    places = " and ".join(str(files.file(0, view)) for view in files.views) if files.is_movie else arguments.render
    print(f"Rendered frames {frames[0]} to {frames[-1]} to {places}")


def _show_progress(frames: range, frame: int) -> None:
    """Prints how far a render is, without tqdm, which Blender lacks. On a terminal, each line replaces the last."""
    done = frames.index(frame) + 1
    total = len(frames)
    line = f"Rendering: {done} of {total} frames"
    if sys.stderr.isatty():
        print(line, end="\n" if done == total else "\r", file=sys.stderr, flush=True)
    elif done in (1, total) or done % max(total // _LINES_IN_A_LOG, 1) == 0:
        print(line, file=sys.stderr, flush=True)
