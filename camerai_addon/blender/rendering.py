"""Renders a bake. It changes the scene's settings for good, so the scene is saved first."""

import sys
from contextlib import nullcontext
from ctypes.util import find_library
from pathlib import Path
from typing import Any

import bpy

from ..cores import thread_limit
from ..errors import CameraiError
from ..exports.render_paths import IMAGES, MOVIES, pattern_of, suffix_of
from ..files import replacing
from .blend_file import cause_of
from .console import hushed
from .optics import rendered_size

_PREVIEW_SIDE, _PREVIEW_SAMPLES = 480, 3  # pixels along the picture, at most


def check_engine(scene: Any, is_preview: bool) -> None:
    """Without a graphics driver, Blender would abort."""
    needs_driver = scene.render.engine.startswith("BLENDER_") and not is_preview
    if needs_driver and sys.platform == "linux" and not find_library("EGL"):
        raise CameraiError("EEVEE and Workbench need libEGL, which is missing; install it, or use Cycles or --preview")


def set_up(scene: Any, path: Path, is_preview: bool) -> Path | None:
    """Sets the format and the output. Returns the movie's path, if it is one."""
    render, suffix = scene.render, suffix_of(path)
    render.use_sequencer = False  # its strips would take the camera's place
    if is_preview:
        _make_quick(scene)
    if threads := thread_limit():
        render.threads_mode, render.threads = "FIXED", threads
    if suffix in MOVIES:
        _make_movie(render, MOVIES[suffix])
    elif suffix in IMAGES and not (render.file_extension == suffix and not render.is_movie_format):
        _set_format(render, "IMAGE", IMAGES[suffix])
    if render.is_movie_format:
        _make_even(render)
        movie = path if suffix in MOVIES else pattern_of(path).with_name(f"render{Path(render.frame_path()).suffix}")
        render.filepath = _literal(movie)
        return movie
    render.filepath, render.use_file_extension = _literal(pattern_of(path)), not suffix
    render.use_overwrite, render.use_placeholder = True, False
    return None


def match_labels(scene: Any) -> None:
    """Labels are for one whole picture at every frame."""
    scene.frame_step, scene.render.use_border, scene.render.use_multiview = 1, False, False


def render(scene: Any, frames: range, camera: Any, movie: Path | None) -> None:
    """Through the camera or, without one, through whichever the markers choose."""
    for marker in scene.timeline_markers if camera else ():
        marker.camera = None
    scene.camera = camera or scene.camera
    scene.frame_end, scene.frame_start = frames[-1], frames[0]
    try:
        with replacing(movie) if movie else nullcontext() as scratch, hushed():
            if scratch:
                scene.render.filepath, scene.render.use_file_extension = _literal(scratch), False
            bpy.ops.render.render(animation=True)
    except RuntimeError as error:
        raise CameraiError(f"the render failed: {cause_of(error)}") from error


def _literal(path: Path) -> str:
    """From Blender 4.5 on, braces in an output path start a template."""
    text = str(path.absolute())
    return text.replace("{", "{{").replace("}", "}}") if bpy.app.version >= (4, 5) else text


def _set_format(render: Any, media: str, name: str) -> None:
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = media
    render.image_settings.file_format = name


def _make_movie(render: Any, container: str) -> None:
    """The scene's own encoding stays where it is for this container."""
    if render.image_settings.file_format != "FFMPEG" or render.ffmpeg.format != container:
        _set_format(render, "VIDEO", "FFMPEG")
        render.ffmpeg.format, render.ffmpeg.codec = container, "WEBM" if container == "WEBM" else "H264"
        render.ffmpeg.constant_rate_factor = "HIGH"


def _make_even(render: Any) -> None:
    """H.264 has no odd sizes."""
    width, height = rendered_size(render)
    render.resolution_x, render.resolution_y, render.resolution_percentage = width + width % 2, height + height % 2, 100


def _make_quick(scene: Any) -> None:
    """Only Cycles needs no graphics driver. Ambient occlusion lights even a scene that has no lamps yet."""
    render, cycles = scene.render, scene.cycles
    render.engine, render.use_persistent_data = "CYCLES", True
    render.use_motion_blur = render.use_compositing = render.use_freestyle = False
    fitting = 100 * _PREVIEW_SIDE // max(render.resolution_x, render.resolution_y)
    render.resolution_percentage = max(min(render.resolution_percentage, fitting), 1)
    cycles.samples, cycles.max_bounces, cycles.use_denoising = _PREVIEW_SAMPLES, 0, False
    cycles.use_fast_gi, cycles.fast_gi_method = True, "ADD"
    scene.world = scene.world or bpy.data.worlds.new("Preview")
    scene.world.light_settings.ao_factor, scene.world.light_settings.distance = 0.5, 0.3
