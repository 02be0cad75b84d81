"""Quick pictures from a copy of the scene, so that the scene's own settings stay."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...exports.render_paths import RenderFiles
from ..data.temporary import temporary
from .graphics import check_driver
from .render_settings import fit_to_preview, make_quick, set_output_format
from .rendering import render_straight_to

_SOLID_SIDE = 640  # pixels along the picture, at most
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
        yield copy


def look_through(scene: Any, camera: Any) -> None:
    """Has a scene render through one camera. Its markers lose theirs for good."""
    for marker in scene.timeline_markers:
        marker.camera = None
    scene.camera = camera


def render_still(scene: Any, frame: int, folder: Path) -> Path:
    """Renders an animation of one frame, since Blender renders a still of another scene at the open scene's frame."""
    scene.frame_end = frame
    scene.frame_start = frame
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
        settings.engine = "BLENDER_WORKBENCH"
        copy.display.render_aa = "FXAA"
        fit_to_preview(settings, _SOLID_SIDE)
    for name in _LEFT_OUT:
        setattr(settings, name, False)
    copy.frame_step = 1
    set_output_format(settings, RenderFiles(Path("movie.mp4"), True))  # for its even size
    set_output_format(settings, RenderFiles(Path("still.png"), False))
    settings.image_settings.color_mode = "RGB"
    settings.image_settings.color_depth = "8"
