"""Whether a bake is out of date. The panel asks at each redraw, so the answer is kept until something is edited."""

from typing import Any

import bpy
from bpy.types import Action, Curve, Depsgraph, Scene

from .choice import lens_has_changed
from .fingerprint import fingerprint, movers_of
from .keys import baked_runs, has_whole_bake
from .shot_list import runs_beyond

_known: dict[int, tuple[str, set[int]]] = {}  # for a target: its fingerprint, and the objects that go into that


def why_stale(scene: Scene, camera: Any) -> str | None:
    target = camera.camerai.target
    baked = camera.camerai.fingerprint
    if not (target and baked and has_whole_bake(camera)):
        return None
    if target.session_uid not in _known:
        _known[target.session_uid] = fingerprint(scene, target), {obj.session_uid for obj in movers_of(scene, target)}
    if _known[target.session_uid][0] != baked:
        return "The target's animation has changed since this bake."
    if lens_has_changed(camera):
        return "The lens has changed since this bake."
    if scene.render.use_motion_blur and not camera.camerai.keys_shutter:
        return "Motion blur is on, and this bake was made without it, so its first and last frames may smear."
    if runs_beyond(scene, camera, baked_runs(camera, scene)):
        return "Its markers now reach beyond this bake."
    return None


@bpy.app.handlers.persistent
def _notice_edits(_: Scene, graph: Depsgraph) -> None:
    watched = {mover for _, movers in _known.values() for mover in movers}
    edited = (update.id.original for update in graph.updates)
    if watched and any(isinstance(one, Action | Curve) or one.session_uid in watched for one in edited):
        _known.clear()


@bpy.app.handlers.persistent
def _forget(*_: Any) -> None:
    _known.clear()


HANDLERS = {"depsgraph_update_post": _notice_edits, "load_post": _forget, "undo_post": _forget, "redo_post": _forget}
