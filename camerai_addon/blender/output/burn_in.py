"""Burns the shot, its lens and the frame into a render, with Blender's own stamp."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

from ...exports.edit.edit import Event
from ..camera.optics import rendered_size
from ..data.temporary import temporary_handler

_FIELDS = ("use_stamp_note", "use_stamp_camera", "use_stamp_lens", "use_stamp_frame", "use_stamp_labels")
_SIZES_ACROSS = 40  # font sizes in the picture's width
_SMALLEST = 8  # pixels, below which Blender takes a size of its own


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
