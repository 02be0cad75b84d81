"""What a command can write beside its report: exports, and a render."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import CameraiError
from ..exports.render_paths import check_render_path, render_path
from ..files import check_writable
from ..progress import finish
from ..shot import Shot

FILES = ("output", "report", "plot", "transforms", "trajectory", "render")


def add_export_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--transforms",
        type=Path,
        metavar="FILE",
        help="Write poses, intrinsics and subjects' boxes as Nerfstudio's JSON",
    )
    parser.add_argument("--trajectory", type=Path, metavar="FILE", help="Write the poses as a TUM trajectory")


def add_render_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--render",
        type=render_path,
        metavar="PATH",
        help="Render to a folder, to frames such as f_####.png, or to a movie",
    )
    parser.add_argument("--preview", action="store_true", help="Render small and fast; by default, to OUT.mp4")


def check_files(arguments: Namespace) -> None:
    """No two may be the same, and only the output may be a .blend file."""
    seen: dict[Path, str] = {}
    for name in FILES:
        if path := getattr(arguments, name, None):
            if seen.setdefault(path.resolve(), name) != name:
                raise CameraiError(f"--{seen[path.resolve()]} and --{name} are both {path}")
            if name != "output" and path.suffix.lower() == ".blend":
                raise CameraiError(f"--{name} must not be the .blend file {path}")
            (check_render_path if name == "render" else check_writable)(path)


def export(shot: Shot, arguments: Namespace, image_of: Callable[[int], Path], followed: Any = None) -> None:
    """`followed` is what `follow` gives for the shot, where that is at hand."""
    if not (arguments.transforms or arguments.trajectory):
        return
    from ..blender.exporting import write_trajectory, write_transforms
    from ..blender.filming import follow

    found, footage = followed or finish(follow(shot))
    if arguments.trajectory:
        write_trajectory(arguments.trajectory, found, footage)
    if arguments.transforms:
        finish(write_transforms(arguments.transforms, shot, found, footage, image_of))


def images_of(scene: Any) -> Callable[[int], Path]:
    """Where the scene renders each frame to. A movie's are named as if it were split into a folder of its name."""
    if scene.render.is_movie_format:
        return lambda frame: Path(scene.render.frame_path()).with_suffix("") / f"{frame:04d}.png"
    return lambda frame: Path(scene.render.frame_path(frame=frame))


def frames_to_write(scene: Any, shots: Sequence[Shot], arguments: Namespace) -> range:
    """After a bake: the whole of its camera's keys or, for all shots, the scene's range."""
    from ..blender.keys import baked_frames, has_bake
    from ..blender.shot_list import frames_to_bake

    camera, frames = scene.camera, range(scene.frame_start, scene.frame_end + 1)
    if not arguments.all:
        frames = baked_frames(camera, scene) if has_bake(camera) else frames_to_bake(scene, shots[0], camera)
    if arguments.render and frames[-1] < 0:
        raise CameraiError("Blender renders no frames below 0, and the bake has no others")
    return range(max(frames[0], 0), frames.stop) if arguments.render else frames


def export_and_render(scene: Any, shot: Shot, frames: range, arguments: Namespace) -> None:
    """Through the scene's camera or, for all shots, as its markers cut it."""
    if not (arguments.render or arguments.transforms or arguments.trajectory):
        return
    from ..blender import rendering

    camera = None if arguments.all else scene.camera
    movie = arguments.render and rendering.set_up(scene, arguments.render, arguments.preview)
    if arguments.transforms:
        rendering.match_labels(scene)
    shot = replace(shot, camera=camera and camera.name, frames=(frames[0], frames[-1]), takes=1, rebake=None)
    export(shot, arguments, images_of(scene))
    if arguments.render:
        rendering.render(scene, frames, camera, movie)
        print(f"Rendered frames {frames[0]} to {frames[-1]} to {movie or arguments.render}")
