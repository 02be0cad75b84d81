"""Tries a scene's movie settings on one empty frame, since only FFmpeg knows which of them go together."""

from typing import Any

import bpy

from ...exports.render_paths import RenderFiles
from ...support.errors import CameraiError
from ...support.files import scratch_folder
from .blend_file import cause_of
from .render_settings import fit_to_preview, set_output_format
from .rendering import render_straight_to

_SIZE_AND_RATE = ("resolution_x", "resolution_y", "resolution_percentage", "fps", "fps_base")
_REGION = ("use_border", "use_crop_to_border", "border_min_x", "border_max_x", "border_min_y", "border_max_y")
_FORMAT = ("media_type", "file_format")
_ENCODING = (
    "format",
    "codec",
    "ffmpeg_prores_profile",
    "audio_codec",
    "audio_channels",
    "audio_mixrate",
    "audio_bitrate",
)
_COLOUR = ("color_mode", "color_depth")


def check_encoder(scene: Any, files: RenderFiles, is_preview: bool, is_whole: bool) -> None:
    """Refuses a movie that could not be written. The trial has a scene to itself, and leaves nothing behind."""
    images = set(bpy.data.images)
    trial: Any = bpy.data.scenes.new("CamerAI")
    camera = bpy.data.objects.new("CamerAI", bpy.data.cameras.new("CamerAI"))
    try:
        trial.collection.objects.link(camera)
        trial.camera = camera
        trial.render.engine = "CYCLES"
        trial.cycles.samples = 1
        trial.cycles.use_denoising = False
        _copy(scene.render, trial.render, _SIZE_AND_RATE if is_whole else _SIZE_AND_RATE + _REGION)
        # Each of these decides which values the next can have.
        _copy(scene.render.image_settings, trial.render.image_settings, _FORMAT)
        _copy(scene.render.ffmpeg, trial.render.ffmpeg, _ENCODING)
        _copy(scene.render.image_settings, trial.render.image_settings, _COLOUR)
        if is_preview:
            fit_to_preview(trial.render)
        set_output_format(trial.render, files)
        _render_a_frame(trial, files)
    finally:
        bpy.data.batch_remove([trial, camera, camera.data, *(set(bpy.data.images) - images)])


def _render_a_frame(trial: Any, files: RenderFiles) -> None:
    trial.frame_end = trial.frame_start
    with scratch_folder() as folder:
        try:
            render_straight_to(trial, folder / f"trial{files.path.suffix}")
        except RuntimeError as error:
            ffmpeg = trial.render.ffmpeg
            codecs = f"the video codec {ffmpeg.codec} and the audio codec {ffmpeg.audio_codec}"
            raise CameraiError(f"cannot render {files.path} with {codecs}: {cause_of(error)}") from error


def _copy(source: Any, copy: Any, names: tuple[str, ...]) -> None:
    """Copies settings, but for any that this version of Blender lacks, or that the format has no value for."""
    for name in names:
        if getattr(source, name, "") != "":
            setattr(copy, name, getattr(source, name))
