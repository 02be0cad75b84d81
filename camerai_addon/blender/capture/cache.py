"""Keeps the capture from one bake to the next, and drops it whenever the scene may have changed.

A stale capture is a wrong bake. So any update of the dependency graph drops it, unless the add-on caused that update or
it concerns only cameras that nothing follows.
"""

import atexit
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...support.progress import Result, Work
from ..data.dependence import follows_a_camera, is_a_camera, runs_scripts
from .store import Capture


@dataclass
class _State:
    capture: Capture | None = None
    place: tuple[int, str] = (0, "")  # the scene and the view layer that it is of
    edits_are_ours: bool = False


_state = _State()


def current_capture() -> Capture:
    """The capture of the scene as it is now, which may be an empty one."""
    bpy.context.view_layer.update()  # takes in a script's edits
    place = (bpy.context.scene.session_uid, bpy.context.view_layer.name)
    if not _is_watching() or place != _state.place:
        forget()
    if runs_scripts():  # what those do at each frame leaves no trace in the graph
        forget()
        return Capture()
    if _state.capture is None:
        _watch()
        _state.capture = Capture()
        _state.place = place
    return _state.capture


def scripts_may_edit() -> bool:
    """Whether Python code may change the scene at each frame."""
    return runs_scripts()


def kept_bytes() -> int:
    return 0 if _state.capture is None else _state.capture.size


@persistent
def forget(*_: Any) -> None:
    _state.capture = None


def stop_watching() -> None:
    """Frees the capture, and takes the handlers out of Blender."""
    forget()
    atexit.unregister(stop_watching)
    for event, handler in _HANDLERS.items():
        handlers = getattr(bpy.app.handlers, event)
        if handler in handlers:
            handlers.remove(handler)


@contextmanager
def own_edits() -> Iterator[None]:
    """A block for temporary changes, which keep the capture. It must put them all back, and must not `yield`.

    Blender tells of an edit only at its next update, so there is one on the way in and one on the way out.
    """
    if _state.edits_are_ours:
        yield
        return
    _take_in_edits()
    _state.edits_are_ours = True
    try:
        yield
        _take_in_edits()
    finally:
        _state.edits_are_ours = False


@contextmanager
def camera_edits() -> Iterator[None]:
    """A block for lasting changes to cameras and markers. They keep the capture unless anything follows a camera."""
    try:
        with own_edits():
            yield
    finally:
        if _state.capture is not None and follows_a_camera():
            forget()


def as_own_edits(work: Work[Result]) -> Work[Result]:
    """Runs each step of long work in `own_edits`. Anyone may change the scene while the work pauses."""
    with closing(work):
        while True:
            with own_edits():
                try:
                    share = next(work)
                except StopIteration as done:
                    return done.value
            yield share


def _take_in_edits() -> None:
    if _state.capture is not None:
        bpy.context.view_layer.update()


@persistent
def _notice_update(_: Scene, graph: Depsgraph) -> None:
    if _state.capture is None or _state.edits_are_ours:
        return
    updated = [update.id.original for update in graph.updates]
    if not updated or not all(map(is_a_camera, updated)) or follows_a_camera():
        forget()


@persistent
def _notice_edits_before_frame_change(scene: Scene, _: Any = None) -> None:
    """Drops the capture if edits are waiting. A change of frame takes those in, and tells `_notice_update` nothing."""
    scene_uid, layer_name = _state.place
    if _state.capture is None or _state.edits_are_ours or scene.session_uid != scene_uid:
        return
    layer: Any = scene.view_layers.get(layer_name)
    if not layer or not layer.depsgraph or any(map(layer.depsgraph.id_type_updated, _id_types())):
        forget()


@cache
def _id_types() -> list[Any]:
    function: Any = Depsgraph.bl_rna.functions["id_type_updated"]  # type: ignore[attr-defined]
    return [item.identifier for item in function.parameters["id_type"].enum_items]


def _is_watching() -> bool:
    return all(handler in getattr(bpy.app.handlers, event) for event, handler in _HANDLERS.items())


def _watch() -> None:
    """Installs the handlers. That happens at the first capture, since a script may never register the add-on."""
    if _is_watching():
        return
    atexit.register(stop_watching)  # Blender 4.2 as a module crashes at exit if a handler is left
    for event, handler in _HANDLERS.items():
        handlers = getattr(bpy.app.handlers, event)
        if handler not in handlers:
            handlers.append(handler)


_HANDLERS: dict[str, Any] = {
    "depsgraph_update_post": _notice_update,
    "frame_change_pre": _notice_edits_before_frame_change,
    "load_pre": forget,
    "undo_pre": forget,
    "redo_pre": forget,
    "render_init": forget,  # a render needs the memory, and changes frames from another thread
}
