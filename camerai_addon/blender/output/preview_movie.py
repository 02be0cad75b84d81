"""A small movie of a shot or of the cut. It is rendered from a copy of the scene, so the scene's own settings stay."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import bpy

from ...exports.render_paths import RenderFiles
from ...support.destinations import check_writable
from ...support.errors import CameraiError
from ...support.progress import Work, part
from ..camera.shot_list import marked_shots
from .blend_file import cause_of
from .graphics import check_driver
from .render_settings import fit_to_preview, make_quick, set_output_format
from .rendering import render, render_straight_to

_SOLID_SIDE = 640  # pixels along the picture, at most
_ENCODING = 0.05  # the share of the work
_TOP_CHANNEL = 128


def preview_path(title: str) -> Path:
    """Where the preview of something goes: beside the .blend file, or among temporary files while that is unsaved."""
    saved = Path(bpy.data.filepath or Path(gettempdir(), "untitled.blend"))
    plain = "".join(letter if letter.isalnum() or letter == "-" else "_" for letter in title)
    return saved.with_name(f"{saved.stem}_{plain}_preview.mp4")


def preview_movie(scene: Any, frames: range, camera: Any, path: Path) -> Work[range]:
    """Renders through a camera or, given none, as the scene cuts. Returns the frames, of which none is below 0."""
    frames = range(max(frames.start, 0), frames.stop)
    if not frames:
        raise CameraiError("Blender renders no frames below 0, and there are no others")
    if not (camera or scene.camera or marked_shots(scene)):
        raise CameraiError("the scene has no camera; bake a shot, or direct the scene")
    check_writable(path)
    files = RenderFiles(path, True, ("",))
    with _copy_of(scene) as copy, TemporaryDirectory() as folder:
        _set_up_for_stills(copy, camera, files)
        stills = [Path(folder, f"{frame}.png") for frame in frames]
        yield from part(_render_stills(copy, frames, Path(folder)), 0, 1 - _ENCODING)
        _set_up_for_encoding(copy, frames, stills, files)
        render(copy, frames, files, path, lambda frame: None)
    return frames


@contextmanager
def _copy_of(scene: Any) -> Iterator[Any]:
    """A scene with the same objects, and with settings and a world of its own. It leaves nothing behind."""
    actions = set(bpy.data.actions)
    copy = scene.copy()
    copy.world = scene.world.copy() if scene.world else bpy.data.worlds.new("Preview")
    copied = [copy, copy.world, *(set(bpy.data.actions) - actions)]
    try:
        copy.animation_data_clear()  # or its keys would set the render's settings back
        yield copy
    finally:
        bpy.data.batch_remove(copied)


def _set_up_for_stills(copy: Any, camera: Any, files: RenderFiles) -> None:
    """In a window they look as the solid viewport does. Without one, there may be no graphics driver for that."""
    settings = copy.render
    if bpy.app.background:
        make_quick(copy)
        check_driver(copy)
    else:
        settings.engine = "BLENDER_WORKBENCH"
        copy.display.render_aa = "FXAA"
        fit_to_preview(settings, _SOLID_SIDE)
    for name in (
        "use_sequencer",
        "use_compositing",
        "use_freestyle",
        "use_border",
        "use_multiview",
        "film_transparent",
    ):
        setattr(settings, name, False)
    copy.frame_step = 1
    copy.view_settings.view_transform = "Standard"  # which the encoding then applies again, to no effect
    copy.view_settings.look = "None"
    copy.view_settings.exposure = 0
    copy.view_settings.gamma = 1
    copy.view_settings.use_curve_mapping = False
    set_output_format(settings, files)  # for its even size
    set_output_format(settings, RenderFiles(Path("still.png"), False, ("",)))
    settings.image_settings.color_mode = "RGB"
    settings.image_settings.color_depth = "8"
    if camera:
        copy.timeline_markers.clear()
        copy.camera = camera


def _render_stills(copy: Any, frames: range, folder: Path) -> Work[None]:
    """Each is an animation of one frame, since Blender renders a still of another scene at the open scene's frame."""
    for done, frame in enumerate(frames):
        copy.frame_end = frame
        copy.frame_start = frame
        try:
            render_straight_to(copy, folder / "#.png")
        except RuntimeError as error:
            raise CameraiError(f"the render failed: {cause_of(error)}") from error
        yield (done + 1) / len(frames)


def _set_up_for_encoding(copy: Any, frames: range, stills: list[Path], files: RenderFiles) -> None:
    """Lays the stills over all that is in the sequencer, whose sounds then go into the movie."""
    editor = copy.sequence_editor_create()
    strips = editor.strips if bpy.app.version >= (4, 4) else editor.sequences
    has_sound = any(strip.type in ("SOUND", "META") for strip in strips)
    pictures = strips.new_image("Preview", str(stills[0]), _TOP_CHANNEL, frames[0])
    pictures.blend_type = "REPLACE"
    for still in stills[1:]:
        pictures.elements.append(still.name)
    copy.render.use_sequencer = True
    copy.render.use_stamp = False  # the stills have it
    copy.render.frame_map_new = copy.render.frame_map_old
    copy.render.ffmpeg.audio_codec = "AAC" if has_sound else "NONE"
    set_output_format(copy.render, files)
