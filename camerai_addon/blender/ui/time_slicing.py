"""Long work in slices, while Blender goes on running between them."""

import time
from contextlib import ExitStack, closing
from typing import Any

import bpy

from ...support.errors import CameraiError
from ...support.progress import Result, Work

# Each frees data that the work holds, or would save it while it is changed.
_EVENTS = {
    "load_pre": "another file was opened",
    "undo_pre": "of an undo",
    "redo_pre": "of a redo",
    "save_pre": "the file was saved",
}


def in_slices(work: Work[Result], seconds: float) -> Work[Result]:
    """The same work, yielding only once in so many seconds. It ends with an error if the scene changes under it."""
    causes: list[str] = []
    with ExitStack() as undo:
        undo.enter_context(closing(work))
        for event, cause in _EVENTS.items():

            def stop(*_: Any, cause: str = cause) -> None:
                causes.append(cause)
                work.close()

            getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(stop))
            undo.callback(getattr(bpy.app.handlers, event).remove, stop)
        while not causes:
            deadline = time.monotonic() + seconds
            try:
                share = next(work)
                while time.monotonic() < deadline:
                    share = next(work)
            except StopIteration as done:
                return done.value
            census = _census()
            yield share
            if _census() != census:
                causes.append("objects were added or deleted, or the scene was switched")
    raise CameraiError(f"stopped because {causes[0]}; nothing was changed")


def _census() -> tuple[Any, ...]:
    objects = [obj.session_uid for obj in bpy.context.scene.objects]
    return bpy.context.scene.session_uid, bpy.context.view_layer.as_pointer(), len(bpy.data.objects), objects
