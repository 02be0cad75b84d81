"""Quick stills and movies from a copy of the scene, so that the scene's own settings stay."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import bpy

from ...exports.edit import Event
from ...exports.render_paths import RenderFiles, frames_to_render
from ...support.destinations import check_writable, safe_name
from ...support.errors import CameraiError
from ...support.files import scratch_folder
from ...support.progress import Work
from ..camera.markers import marked_shots
from ..data.materials import WORKBENCH, Materials, Surface
from ..data.strips import TOP_CHANNEL, strips_in
from ..data.temporary import Overrides, temporary
from .graphics import check_driver
from .render_settings import burning_in, carry_sound, fit_to_preview, make_quick, set_output_format
from .rendering import look_through, render, render_straight_to

_SOLID_SIDE = 640  # pixels along the picture, at most
_GLASS_ALPHA = 0.15
_LEFT_OUT = ("use_sequencer", "use_compositing", "use_freestyle", "use_border", "use_multiview", "film_transparent")


@contextmanager
def preview_copy(scene: Any) -> Iterator[Any]:
    """A scene with the same objects, which renders small PNG files. It leaves nothing behind.

    In a window they look as the solid viewport does. Without one, there may be no graphics driver for that.
    """
    new_world = temporary(scene.world.copy) if scene.world else temporary(bpy.data.worlds.new, "Preview")
    with new_world as world, temporary(scene.copy) as copy:
        copy.world = world
        copy.animation_data_clear()  # or its keys would set the render's settings back
        _set_up(copy)
        try:
            yield copy
        finally:
            # Cycles keeps a dependency graph with its persistent data, which would point at the deleted scene.
            copy.render.use_persistent_data = False


def render_still(scene: Any, frame: int, folder: Path) -> Path:
    """Renders an animation of one frame, since Blender renders a still of another scene at the open scene's frame."""
    scene.frame_end = frame
    scene.frame_start = frame
    with Overrides() as overrides:
        if scene.render.engine == WORKBENCH:  # it knows glass only by the viewport's colour
            surface_of = Materials().surface_of
            for glass in [one for one in bpy.data.materials if surface_of(one) == Surface.GLASS]:
                overrides.put(glass, "diffuse_color", (*glass.diffuse_color[:3], _GLASS_ALPHA))
        render_straight_to(scene, folder / "#.png")
    return folder / f"{frame}.png"


def use_plain_colours(scene: Any) -> None:
    """Has a scene show pictures as they are in their files."""
    view = scene.view_settings
    view.view_transform = "Standard"
    view.look = "None"
    view.exposure = 0
    view.gamma = 1
    view.use_curve_mapping = False


def _set_up(copy: Any) -> None:
    settings = copy.render
    if bpy.app.background:
        make_quick(copy)
        check_driver(copy)
    else:
        settings.engine = WORKBENCH
        copy.display.render_aa = "FXAA"
        fit_to_preview(settings, _SOLID_SIDE)
    for name in _LEFT_OUT:
        setattr(settings, name, False)
    copy.frame_step = 1
    set_output_format(settings, RenderFiles(Path("movie.mp4"), True))  # for its even size
    set_output_format(settings, RenderFiles(Path("still.png"), False))
    settings.image_settings.color_mode = "RGB"
    settings.image_settings.color_depth = "8"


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
