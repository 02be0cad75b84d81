"""Sets a scene up for a render. The changes are never undone, so the scene is saved first."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import bpy

from ...exports.edit import Event
from ...exports.render_paths import IMAGES, MOVIE_IN_A_FOLDER, MOVIES, RenderFiles, pattern_of, suffix_of
from ...support.process import thread_limit
from ..camera.optics import rendered_size
from ..data.strips import has_sound, keep_only_sounds
from ..data.temporary import Overrides, temporary_handler
from .graphics import spare_the_driver

_PREVIEW_SIDE = 480  # pixels along the picture, at most
_PREVIEW_SAMPLES = 3
_DENOISED_SAMPLES = 8
_PLAIN_SAMPLES = 32
# The audio codecs that a container cannot hold, and the one to use in their place.
_FOREIGN_AUDIO = {
    "QUICKTIME": (("FLAC", "OPUS"), "AAC"),
    "AVI": (("OPUS",), "AAC"),
    "WEBM": (("AAC", "AC3", "FLAC", "MP2", "MP3", "PCM"), "OPUS"),
}
_OPUS_RATE = 48_000  # samples a second

_FIELDS = ("use_stamp_note", "use_stamp_camera", "use_stamp_lens", "use_stamp_frame", "use_stamp_labels")
_SIZES_ACROSS = 40  # font sizes in the picture's width
_SMALLEST = 8  # pixels, below which Blender takes a size of its own


def render_files(scene: Any, path: Path, is_whole: bool) -> RenderFiles:
    """What a render of the scene to this path writes. One that `is_whole` has one uncropped picture of each frame."""
    render = scene.render
    suffix = suffix_of(path)
    views = ("",) if is_whole else _views_with_files(render, suffix)
    if suffix in MOVIES:
        return RenderFiles(path, True, views)
    pattern = pattern_of(path)
    if suffix:
        return RenderFiles(pattern, False, views)
    if render.is_movie_format:
        return RenderFiles(pattern.with_name(MOVIE_IN_A_FOLDER + _movie_extension(render)), True, views)
    return RenderFiles(pattern.with_name(pattern.name + render.file_extension), False, views)


def set_up(scene: Any, files: RenderFiles, is_preview: bool, is_whole: bool) -> list[str]:
    """Sets the scene up to render the files. Returns notes for the user on what will be missing from the picture."""
    render = scene.render
    keep_only_sounds(scene)
    if is_preview:
        make_quick(scene)
        carry_sound(scene)
    if is_whole:
        scene.frame_step = 1
        render.use_border = False
        render.use_multiview = False
    if threads := thread_limit():
        render.threads_mode = "FIXED"
        render.threads = threads
    set_output_format(render, files)
    return spare_the_driver(scene)


def set_output_format(render: Any, files: RenderFiles) -> None:
    """Has Blender write every frame, in the files' format, under just the name that it is given.

    That has the format's extension, so Blender adds none. Its switch for that stays, since the passes go by it too.
    """
    suffix = files.path.suffix.lower()
    if files.is_movie:
        _make_movie(render, MOVIES.get(suffix, render.ffmpeg.format))
        _make_even(render)
    elif suffix != render.file_extension or render.is_movie_format:
        _set_format(render, "IMAGE", IMAGES[suffix])
    if len(files.views) > 1:
        render.image_settings.views_format = "INDIVIDUAL"  # only an EXR holds several
    render.use_overwrite = True
    render.use_placeholder = False
    if hasattr(render, "save_output"):  # from Blender 5.3 on
        render.save_output = True


def carry_sound(scene: Any) -> None:
    """Has a movie include the scene's sound, if there is any. Blender's default is a silent one."""
    scene.render.use_sequencer = True
    if scene.render.ffmpeg.audio_codec == "NONE" and has_sound(scene):
        scene.render.ffmpeg.audio_codec = "AAC"


def fit_to_preview(render: Any, side: int = _PREVIEW_SIDE) -> None:
    fitting = 100 * side // max(render.resolution_x, render.resolution_y)
    render.resolution_percentage = max(min(render.resolution_percentage, fitting), 1)


def _views_with_files(render: Any, suffix: str) -> tuple[str, ...]:
    """The suffix of each view that gets a file of its own, or an empty one where there is just one file."""
    packing = render.image_settings.views_format
    keeps_its_format = suffix in ("", render.file_extension)
    if not render.use_multiview or packing == "STEREO_3D" or (packing == "MULTIVIEW" and keeps_its_format):
        return ("",)
    listed = render.stereo_views if render.views_format == "STEREO_3D" else render.views
    views = tuple(view.file_suffix for view in listed if view.use)
    return views if len(views) > 1 else ("",)


def _movie_extension(render: Any) -> str:
    """The extension of the scene's movie. Blender tells it only as the end of a path, while it adds extensions."""
    with Overrides() as overrides:
        overrides.put(render, "use_file_extension", True)
        return Path(render.frame_path()).suffix


def _set_format(render: Any, media: str, name: str) -> None:
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = media
    render.image_settings.file_format = name


def _make_movie(render: Any, container: str) -> None:
    """Sets the format to a movie. The scene's own encoding stays if it is for this container."""
    ffmpeg = render.ffmpeg
    if render.image_settings.file_format != "FFMPEG" or ffmpeg.format != container:
        _set_format(render, "VIDEO", "FFMPEG")
        ffmpeg.format = container
        ffmpeg.codec = "WEBM" if container == "WEBM" else "H264"
        ffmpeg.constant_rate_factor = "HIGH"
    ffmpeg.use_autosplit = False
    foreign, substitute = _FOREIGN_AUDIO.get(container, ((), ""))
    if ffmpeg.audio_codec in foreign:
        ffmpeg.audio_codec = substitute
    if ffmpeg.audio_codec == "OPUS":
        ffmpeg.audio_mixrate = _OPUS_RATE


def _make_even(render: Any) -> None:
    """Grows the picture, and any region that it is cropped to, to an even size. H.264 has no odd ones."""
    width, height = rendered_size(render)
    render.resolution_x = width + width % 2
    render.resolution_y = height + height % 2
    render.resolution_percentage = 100
    if render.use_border and render.use_crop_to_border:
        across = _even_span(render.border_min_x, render.border_max_x, render.resolution_x)
        up = _even_span(render.border_min_y, render.border_max_y, render.resolution_y)
        render.border_min_x, render.border_max_x = across
        render.border_min_y, render.border_max_y = up


def _even_span(low: float, high: float, pixels: int) -> tuple[float, float]:
    """The ends of a region, as shares of the picture, with an even number of pixels between them.

    Blender rounds each end down, so it is put in the middle of its pixel.
    """
    first = int(low * pixels)
    size = max(int(high * pixels) - first, 1)
    size += size % 2
    first = min(first, pixels - size)
    return (first + 0.5) / pixels, min((first + size + 0.5) / pixels, 1.0)


def make_clean(scene: Any) -> None:
    """Has Cycles render a still quickly and without grain. Some builds, such as Debian's, have no denoiser."""
    cycles = scene.cycles
    cycles.use_denoising = import_module("_cycles").with_openimagedenoise
    cycles.denoising_prefilter = "FAST"
    cycles.samples = _DENOISED_SAMPLES if cycles.use_denoising else _PLAIN_SAMPLES


def make_quick(scene: Any) -> None:
    """Sets a scene up for a preview, in Cycles, which alone needs no graphics driver.

    Ambient occlusion lights even a scene that has no lamps yet.
    """
    render = scene.render
    cycles = scene.cycles
    render.engine = "CYCLES"
    render.use_persistent_data = True
    render.use_motion_blur = False
    render.use_compositing = False
    render.use_freestyle = False
    fit_to_preview(render)
    cycles.samples = _PREVIEW_SAMPLES
    cycles.max_bounces = 0
    cycles.use_denoising = False
    cycles.use_fast_gi = True
    cycles.fast_gi_method = "ADD"
    scene.world = scene.world or bpy.data.worlds.new("Preview")
    scene.world.light_settings.ao_factor = 0.5
    scene.world.light_settings.distance = 0.3


@contextmanager
def burning_in(scene: Any, events: Sequence[Event]) -> Iterator[None]:
    """Stamps the shots on a render, if any are given, and leaves the settings so. A handle counts as its shot's."""
    if not events:
        yield
        return
    render = scene.render
    for name in dir(render):
        if name.startswith("use_stamp_"):
            setattr(render, name, name in _FIELDS)
    render.use_stamp = True
    render.stamp_font_size = max(rendered_size(render)[0] // _SIZES_ACROSS, _SMALLEST)
    render.stamp_foreground = (1, 1, 1, 1)
    render.stamp_background = (0, 0, 0, 1)
    cuts = [event.frames.start for event in events[1:]]

    def name_the_shot(*_: Any) -> None:
        render.stamp_note_text = f"Shot {events[bisect_right(cuts, scene.frame_current)].number}"

    with temporary_handler(bpy.app.handlers.render_pre, name_the_shot):
        yield
