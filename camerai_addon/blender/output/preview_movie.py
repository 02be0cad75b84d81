"""A small movie of a shot or of the cut."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import bpy

from ...exports.edit.edit import Event
from ...exports.render_paths import RenderFiles, frames_to_render
from ...support.destinations import check_writable, safe_name
from ...support.errors import CameraiError
from ...support.files import scratch_folder
from ...support.progress import Work
from ..camera.shot_list import marked_shots
from ..data.strips import TOP_CHANNEL, strips_in
from .burn_in import burning_in
from .render_settings import carry_sound, set_output_format
from .rendering import render
from .stills import look_through, preview_copy, render_still, use_plain_colours


def preview_path(title: str) -> Path:
    """Where the preview of something goes: beside the .blend file, or among temporary files while that is unsaved."""
    saved = Path(bpy.data.filepath or Path(gettempdir(), "untitled.blend"))
    return saved.with_name(f"{saved.stem}_{safe_name(title)}_preview.mp4")


def preview_movie(scene: Any, frames: range, camera: Any, path: Path, burnt_in: Sequence[Event] = ()) -> Work[range]:
    """Renders through a camera or, given none, as the scene cuts. Returns the frames, of which none is below 0.

    Given the shots that the frames belong to, it burns those in.
    """
    frames = frames_to_render(frames)
    if not (camera or scene.camera or marked_shots(scene)):
        raise CameraiError("the scene has no camera; bake a shot, or direct the scene")
    check_writable(path)
    files = RenderFiles(path, True)
    with preview_copy(scene) as copy, scratch_folder() as folder:
        use_plain_colours(copy)  # which the encoding then applies again, to no effect
        if camera:
            look_through(copy, camera)
        stills = []
        with burning_in(copy, burnt_in):
            for frame in frames:
                stills.append(render_still(copy, frame, folder))
                yield len(stills) / len(frames)
        _set_up_for_encoding(copy, frames, stills, files)
        render(copy, frames, files, path)
    return frames


def _set_up_for_encoding(copy: Any, frames: range, stills: list[Path], files: RenderFiles) -> None:
    """Lays the stills over all that is in the sequencer, whose sounds then go into the movie."""
    pictures = strips_in(copy.sequence_editor_create()).new_image("Preview", str(stills[0]), TOP_CHANNEL, frames[0])
    pictures.blend_type = "REPLACE"
    for still in stills[1:]:
        pictures.elements.append(still.name)
    copy.render.use_stamp = False  # the stills have it
    copy.render.frame_map_new = copy.render.frame_map_old
    copy.render.ffmpeg.audio_codec = "NONE"
    carry_sound(copy)
    set_output_format(copy.render, files)
