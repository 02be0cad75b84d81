"""Long work in slices, while Blender goes on running between them."""

import time
from contextlib import ExitStack, closing
from typing import Any

import bpy

from ...support.errors import CameraiError
from ...support.progress import Result, Work
from ..data.temporary import temporary_handler

# Each frees data that the work holds, or would save it while it is changed.
_EVENTS = {
    "load_pre": "another file was opened",
    "undo_pre": "of an undo",
    "redo_pre": "of a redo",
    "save_pre": "the file was saved",
}
_FIRST_SLICE = 1.0  # seconds: work that is done by then needs no progress, and is not held up by a redraw
_SHORTEST_SLICE = 0.1
_LONGEST_SLICE = 3.0  # which is how long Esc may have to wait
_WORK_A_PAUSE = 5.0  # seconds of work for each second that Blender takes to redraw

_running: list[Work[Any]] = []


def is_working() -> bool:
    """Whether work is under way. Between its slices, the scene may be at any frame and have temporary changes."""
    return bool(_running)


def in_slices(work: Work[Result]) -> Work[Result]:
    """The same work, yielding only once in each slice. It ends with an error if the scene changes under it."""
    causes: list[str] = []
    seconds = _FIRST_SLICE
    with ExitStack() as undo:
        _running.append(work)
        undo.callback(_running.remove, work)
        undo.enter_context(closing(work))
        for event, cause in _EVENTS.items():

            def stop(*_: Any, cause: str = cause) -> None:
                causes.append(cause)
                work.close()

            undo.enter_context(temporary_handler(getattr(bpy.app.handlers, event), bpy.app.handlers.persistent(stop)))
        while not causes:
            deadline = time.monotonic() + seconds
            try:
                share = next(work)
                while time.monotonic() < deadline:
                    share = next(work)
            except StopIteration as done:
                return done.value
            census = _census()
            paused_at = time.monotonic()
            yield share
            pause = time.monotonic() - paused_at  # a slow window is redrawn less often
            seconds = min(max(_WORK_A_PAUSE * pause, _SHORTEST_SLICE), _LONGEST_SLICE)
            if _census() != census:
                causes.append("objects were added or deleted, or the scene was switched")
    raise CameraiError(f"stopped because {causes[0]}; nothing was changed")


def _census() -> tuple[Any, ...]:
    objects = [obj.session_uid for obj in bpy.context.scene.objects]
    return bpy.context.scene.session_uid, bpy.context.view_layer.as_pointer(), len(bpy.data.objects), objects
