"""Keeps what has been read of the scene, and drops what an edit may have changed. It is the one listener for edits.

A stale capture is a wrong bake. So an edit drops all of it, unless Blender's dependency graph says just which objects
that edit reached. What rests only on other objects then stays. The add-on's own edits drop nothing.
"""

import atexit
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from types import FunctionType
from typing import Any, NamedTuple

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from ...support.progress import Result, Work
from .dependence import driven_by_python, follows_a_camera, follows_the_scene, frame_handlers, is_a_camera
from .digests import Digests
from .temporary import temporary

MOST_BYTES = 1_000_000_000
# The kinds of data-block whose edits reach an object only through the dependency graph.
_TRACEABLE = {"OBJECT", "MESH", "CURVE", "LIGHT", "CAMERA", "SCENE"}
# What changes the scene's motion though the graph does not pass it on to any object.
_TIMING_AND_DETAIL = attrgetter(
    *("frame_start", "use_gravity", "unit_settings.scale_length", "render.engine", "render.use_simplify"),
    *("render.fps", "render.fps_base", "render.frame_map_old", "render.frame_map_new"),
    *("render.simplify_subdivision", "render.simplify_subdivision_render", "render.simplify_child_particles_render"),
)


class _Entry(NamedTuple):
    value: Any
    size: int
    rests_on: frozenset[int] | None  # the session_uid of each object


class Capture:
    """Recordings and trees by their keys, for any shot to use. Those that were used longest ago make room."""

    def __init__(self, entries: Iterable[tuple[Hashable, _Entry]] = ()) -> None:
        self._entries = OrderedDict(entries)

    @property
    def size(self) -> int:
        """The memory that the capture holds, roughly, in bytes."""
        return sum(entry.size for entry in self._entries.values())

    def __iter__(self) -> Iterator[Hashable]:
        return iter(list(self._entries))

    def get(self, key: Hashable) -> Any:
        """What is kept under a key, or None."""
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key].value

    def put(self, key: Hashable, value: Any, size: int, rests_on: Iterable[Object] | None = None) -> None:
        """Any edit drops the value, unless it `rests_on` some objects alone. One above the cap is not kept."""
        if size > MOST_BYTES:
            return
        uids = None if rests_on is None else frozenset(obj.session_uid for obj in rests_on)
        self._entries[key] = _Entry(value, size, uids)
        while self.size > MOST_BYTES:
            self._entries.popitem(last=False)

    def after_edits_to(self, uids: set[int]) -> "Capture":
        entries = [(key, entry) for key, entry in self._entries.items() if entry.rests_on is not None]
        return Capture((key, entry) for key, entry in entries if entry.rests_on.isdisjoint(uids))


@dataclass
class _State:
    capture: Capture = field(default_factory=Capture)
    setting: tuple[Any, ...] = ()  # the scene and the view layer that it is of, their timing, and the frame handlers
    handlers_are_harmless: bool = False
    digests: Digests = field(default_factory=Digests)
    edited: set[int] = field(default_factory=set)  # the data-blocks whose edits those two are yet to take in
    edits: Counter[int | None] = field(default_factory=Counter)  # by camera, and under None all the others
    edits_are_ours: bool = False
    updates_only_the_scene: bool = False
    has_paused_work: bool = False


_state = _State()


def current_capture() -> Capture:
    """The capture of the scene as it is now, which may be an empty one."""
    scene = bpy.context.scene
    layer = bpy.context.view_layer
    _listen()
    layer.update()  # takes in a script's edits
    setting = (scene.session_uid, layer.name, _TIMING_AND_DETAIL(scene), scene.gravity[:], frame_handlers())
    runs_python = not bpy.app.autoexec_fail and driven_by_python()
    if setting != _state.setting or runs_python or (frame_handlers() and _handlers_edit_now()):
        forget()
    _state.setting = setting
    _drop_edited()
    return _state.capture


def current_digests() -> Digests:
    """The digests of the scene as Blender last updated it."""
    _listen()
    _drop_edited()
    if _state.has_paused_work:  # its temporary changes must not get into what is kept
        return Digests()
    return _state.digests


def edits_noticed(camera: Object | None = None) -> int:
    """A count that grows whenever a camera is edited or, given none, whenever anything else is."""
    return _state.edits[camera.session_uid if camera else None]


def is_paused() -> bool:
    """Whether work is waiting between two of its steps, so that the scene has temporary changes."""
    return _state.has_paused_work


def kept_bytes() -> int:
    return _state.capture.size


@persistent
def forget(*_: Any) -> None:
    """Drops the whole capture. Work that is under way goes on with the old one, which no later work sees."""
    _state.capture = Capture()
    _state.handlers_are_harmless = False


@persistent
def forget_all(*_: Any) -> None:
    forget()
    _state.digests = Digests()
    _state.edited.clear()
    _state.edits[None] += 1


def stop_listening() -> None:
    """Frees what is kept, and takes the handlers out of Blender."""
    forget_all()
    atexit.unregister(stop_listening)
    for event, handler in _HANDLERS.items():
        handlers = getattr(bpy.app.handlers, event)
        if handler in handlers:
            handlers.remove(handler)


def take_in_edits() -> None:
    """Blender tells of a script's edit only at its next update. The add-on's own need none."""
    if _is_listening() and not _state.edits_are_ours:
        bpy.context.view_layer.update()


@contextmanager
def own_edits() -> Iterator[None]:
    """A block for temporary changes, which keep the capture. It must put them all back, and must not `yield`."""
    if _state.edits_are_ours:
        yield
        return
    take_in_edits()
    _state.edits_are_ours = True
    try:
        yield
        if _is_listening():
            bpy.context.view_layer.update()
    finally:
        _state.edits_are_ours = False


@contextmanager
def camera_edits() -> Iterator[None]:
    """A block for lasting changes to cameras and markers. They keep the capture unless anything follows a camera."""
    try:
        with own_edits():
            yield
    finally:
        _state.edits[None] += 1
        if follows_a_camera():
            forget_all()


def as_own_edits(work: Work[Result]) -> Work[Result]:
    """Runs each step of long work in `own_edits`. Anyone may change the scene while the work pauses."""
    with closing(work):
        while True:
            with own_edits():
                try:
                    share = next(work)
                except StopIteration as done:
                    return done.value
            _state.has_paused_work = True
            try:
                yield share
            finally:
                _state.has_paused_work = False


def handlers_may_edit() -> bool:
    """Whether another add-on or a script has a frame handler that is not known to leave the scene alone."""
    return bool(frame_handlers()) and not _state.handlers_are_harmless


@contextmanager
def watching_handlers() -> Iterator[None]:
    """A block that steps through the timeline. If a frame handler edits anything meanwhile, the capture is dropped.

    A change of frame takes such edits in without a word. But each edit also marks the dependency graph of every other
    scene, so an empty scene keeps the record.
    """
    if not frame_handlers():
        yield
        return
    with temporary(bpy.data.scenes.new, ".CamerAI") as empty:
        empty.view_layers[0].update()
        try:
            yield
            _state.handlers_are_harmless = True
        finally:
            if _has_edits_that_matter(empty.view_layers[0].depsgraph):
                forget()


def _handlers_edit_now() -> bool:
    """Calls the frame handlers as Blender does, in case one that did nothing has since been switched on."""
    arguments = (bpy.context.scene, bpy.context.evaluated_depsgraph_get())
    with own_edits():
        for handler in frame_handlers():
            takes_one = isinstance(handler, FunctionType) and handler.__code__.co_argcount == 1
            try:
                handler(*arguments[: 1 if takes_one else 2])
            except Exception:  # Blender prints it at the next change of frame
                return True
        return _has_edits_that_matter(arguments[1])


def _has_edits_that_matter(graph: Depsgraph) -> bool:
    """A marker that switches cameras edits the scene itself, and so does a handler that only writes a stamp."""
    kinds = _edited_kinds(graph)
    return bool(kinds - {"SCENE"}) or (bool(kinds) and follows_the_scene())


def _drop_edited() -> None:
    """Blender tells of no edit to an object that is hidden in the viewport, so each of those counts as edited."""
    if _state.edited:
        hidden = [obj for obj in bpy.data.objects if not obj.visible_get()]
        edited = _state.edited.union(*map(_uids_of, hidden))
        _state.capture = _state.capture.after_edits_to(edited)
        _state.digests.forget(edited)
        _state.edited.clear()


def _uids_of(block: Any) -> set[int]:
    has_data = isinstance(block, Object) and block.data
    return {block.session_uid, block.data.session_uid} if has_data else {block.session_uid}


@persistent
def _notice_coming_update(scene: Scene, _: Any = None) -> None:
    """Starting to play edits only the scene itself, yet the update that follows lists all that is animated."""
    is_last = bpy.app.handlers.depsgraph_update_pre[-1] is _notice_coming_update  # a later handler may edit more
    _state.updates_only_the_scene = is_last and not _state.edits_are_ours and _waiting_kinds(scene) == {"SCENE"}


@persistent
def _notice_update(scene: Scene, graph: Depsgraph) -> None:
    if _state.edits_are_ours:
        return
    kinds = _edited_kinds(graph)
    blocks = [update.id.original for update in graph.updates]
    if _state.has_paused_work:  # it has hidden some objects, and will have shown them again before they are looked for
        forget_all()
    elif _state.updates_only_the_scene and "COLLECTION" not in kinds and not follows_the_scene():
        _note_edits(scene, [])
    elif blocks and all(map(is_a_camera, blocks)):
        if kept_bytes() and follows_a_camera():
            forget()
    else:
        _note_edits(scene, blocks)
        if "ACTION" in kinds:
            _state.edited |= _state.digests.animated
        if kinds - _TRACEABLE or (scene.session_uid, graph.view_layer.name) != _state.setting[:2]:
            forget()
    _state.edits.update(block.session_uid for block in blocks if is_a_camera(block))


@persistent
def _notice_edits_before_frame_change(scene: Scene, _: Any = None) -> None:
    """A change of frame takes in the edits that are waiting, and tells `_notice_update` nothing of them."""
    kinds = set() if _state.edits_are_ours else _waiting_kinds(scene)
    if kinds - {"SCENE"}:
        forget_all()
    elif kinds:
        _note_edits(scene, [])
        if kept_bytes() and follows_the_scene():
            forget()


def _note_edits(scene: Scene, blocks: Iterable[Any]) -> None:
    _state.edits[None] += 1
    _state.edited.update(*map(_uids_of, [scene, *blocks]))
    if scene.rigidbody_world:  # a simulation feels what nothing points to
        forget()


def _waiting_kinds(scene: Scene) -> set[str]:
    return {kind for layer in scene.view_layers if layer.depsgraph for kind in _edited_kinds(layer.depsgraph)}


def _edited_kinds(graph: Any) -> set[str]:
    return set(filter(graph.id_type_updated, _id_types()))


@cache
def _id_types() -> list[str]:
    function: Any = Depsgraph.bl_rna.functions["id_type_updated"]  # type: ignore[attr-defined]
    return [item.identifier for item in function.parameters["id_type"].enum_items]


def _is_listening() -> bool:
    return all(handler in getattr(bpy.app.handlers, event) for event, handler in _HANDLERS.items())


def _listen() -> None:
    """Installs the handlers. That happens when anything is first kept, since a script may never register the add-on."""
    if not _is_listening():
        stop_listening()
        atexit.register(stop_listening)  # Blender 4.2 as a module crashes at exit if a handler is left
        for event, handler in _HANDLERS.items():
            getattr(bpy.app.handlers, event).append(handler)


_HANDLERS: dict[str, Any] = {
    "depsgraph_update_pre": _notice_coming_update,
    "depsgraph_update_post": _notice_update,
    "frame_change_pre": _notice_edits_before_frame_change,
    **dict.fromkeys(("load_pre", "undo_pre", "redo_pre"), forget_all),
    "render_init": forget,  # a render needs the memory, and changes frames from another thread
}
