"""Whether a bake or a verdict is out of date. The panel asks at each redraw, so digests are kept until an edit."""

from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.types import Depsgraph, Scene

from ...scene.frame_runs import uncovered
from .basis import Basis, Reader, frames_of_shot, load_basis, settings_text
from .choice import lens_has_changed
from .keys import baked_runs, has_whole_bake
from .shot_list import runs_beyond

_CHANGES = {
    "subject": "The subject or its animation has changed.",
    "set": "The set or an actor has changed.",
    "lens": "The lens has changed.",
    "format": "The picture's shape or the frame rate has changed.",
    "settings": "The shot's settings have changed.",
    "keys": "The camera has been moved or keyed.",
}
_EDITABLE = ("OBJECT", "MESH", "CURVE", "ARMATURE", "ACTION", "COLLECTION", "NODETREE", "KEY")


@dataclass
class _State:
    reader: Reader = field(default_factory=Reader)
    edits: int = 0


_state = _State()


def reader() -> Reader:
    """The reader for the panel. Edits reach it through `HANDLERS`."""
    return _state.reader


def edits_noticed() -> int:
    """A count that grows whenever the scene is edited."""
    return _state.edits


def why_stale(scene: Scene, camera: Any) -> str | None:
    """Why a camera's bake no longer fits the scene, whatever its last audit found."""
    target = camera.camerai.target
    baked = camera.camerai.fingerprint
    if not (target and baked and has_whole_bake(camera)):
        return None
    if reader().fingerprint(scene, target) != baked:
        return "The subject's animation has changed since this bake."
    if lens_has_changed(camera):
        return "The lens has changed since this bake."
    if scene.render.use_motion_blur and not camera.camerai.keys_shutter:
        return "Motion blur is on, and this bake was made without it, so its first and last frames may smear."
    if runs_beyond(scene, camera, baked_runs(camera, scene)):
        return "Its markers now reach beyond this bake."
    if camera.camerai.baked_settings not in ("", settings_text(scene, camera)):
        return "The settings have changed since this bake."
    return None


def why_outdated(scene: Scene, camera: Any, now: Basis | None = None) -> str | None:
    """Why a camera's verdict, problems and notes no longer hold. Its present basis is read, unless that is given."""
    if not camera.camerai.verdict:
        return None
    if not camera.camerai.basis:
        return why_stale(scene, camera) or "An earlier CamerAI made this verdict."
    then, frames = load_basis(camera)
    for name, digest in (now or reader().basis(scene, camera))._asdict().items():
        if digest != then.get(name):
            return _CHANGES[name]
    if uncovered(frames_of_shot(scene, camera), frames):
        return "The shot now has other frames."
    return None


@bpy.app.handlers.persistent
def forget(*_: Any) -> None:
    _state.reader = Reader()


@bpy.app.handlers.persistent
def _notice_edits(_: Scene, graph: Depsgraph) -> None:
    _state.edits += 1
    if reader().digests:
        reader().forget([update.id.original for update in graph.updates])


@bpy.app.handlers.persistent
def _notice_edits_before_frame_change(scene: Scene, _: Any = None) -> None:
    """A change of frame takes in a script's edits, and tells `_notice_edits` nothing of them."""
    graphs: list[Any] = [layer.depsgraph for layer in scene.view_layers if layer.depsgraph] if reader().digests else []
    if any(graph.id_type_updated(kind) for graph in graphs for kind in _EDITABLE):
        forget()


HANDLERS = {
    "depsgraph_update_post": _notice_edits,
    "frame_change_pre": _notice_edits_before_frame_change,
    "load_post": forget,
    "undo_post": forget,
    "redo_post": forget,
}
