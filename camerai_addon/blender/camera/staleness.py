"""Whether a bake or a verdict is out of date."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bpy.types import Scene

from ...scene.frame_runs import uncovered
from ..capture import cache
from ..saved.shot import saved_target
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


class _Reading(NamedTuple):
    """A camera's basis and the text of its settings, and the state of the camera and the scene that they are of."""

    state: list[Any]
    basis: Basis
    settings: str


@dataclass
class _State:
    """The panel asks at each redraw, so what is read of each camera is kept until an edit.

    In a window it is kept until the edits pause, since reading the scene at each step of a drag would slow that down.
    """

    readings: dict[tuple[int, int], _Reading] = field(default_factory=dict)  # by scene and camera
    waits_for_a_pause: bool = False


_state = _State()


def wait_for_pauses(is_on: bool) -> None:
    """While this is on, an edit to anything but a camera shows only after `catch_up`."""
    _state.waits_for_a_pause = is_on
    catch_up()


def catch_up() -> None:
    _state.readings.clear()


def present_basis(scene: Scene, camera: Any) -> Basis:
    return _reading(scene, camera).basis


def why_stale(scene: Scene, camera: Any) -> str | None:
    """Why a camera's bake no longer fits the scene, whatever its last audit found."""
    target = saved_target(scene, camera)
    baked = camera.camerai.fingerprint
    if not (target and baked and has_whole_bake(camera)):
        return None
    reading = _reading(scene, camera)
    if reading.basis.subject != baked:
        return "The subject's animation has changed since this bake."
    if lens_has_changed(camera):
        return "The lens has changed since this bake."
    if scene.render.use_motion_blur and not camera.camerai.keys_shutter:
        return "Motion blur is on, and this bake was made without it, so its first and last frames may smear."
    if runs_beyond(scene, camera, baked_runs(camera, scene)):
        return "Its markers now reach beyond this bake."
    if camera.camerai.baked_settings not in ("", reading.settings):
        return "The settings have changed since this bake."
    return None


def why_outdated(scene: Scene, camera: Any, now: Basis | None = None) -> str | None:
    """Why a camera's verdict, problems and notes no longer hold. Its present basis is read, unless that is given."""
    if not camera.camerai.verdict:
        return None
    if not camera.camerai.basis:
        return why_stale(scene, camera) or "An earlier CamerAI made this verdict."
    then, frames = load_basis(camera)
    for name, digest in (now or present_basis(scene, camera))._asdict().items():
        if digest != then.get(name):
            return _CHANGES[name]
    if uncovered(frames_of_shot(scene, camera), frames):
        return "The shot now has other frames."
    return None


def _reading(scene: Scene, camera: Any) -> _Reading:
    """Blender tells of no update when a script changes an add-on's property, so the saved values are compared."""
    key = (scene.session_uid, camera.session_uid)
    edits = 0 if _state.waits_for_a_pause else cache.edits_noticed()
    state = [edits, cache.edits_noticed(camera), *map(_as_data, camera.camerai.values())]
    if cache.is_paused():  # the scene has temporary changes, so a first reading serves only until those are gone
        state = _state.readings[key].state if key in _state.readings else []
    if key not in _state.readings or _state.readings[key].state != state:
        _state.readings[key] = _Reading(state, Reader().basis(scene, camera), settings_text(scene, camera))
    return _state.readings[key]


def _as_data(value: Any) -> Any:
    """A saved value as plain data, which stays as it is when the property changes."""
    if isinstance(value, list):
        return [row.to_dict() for row in value]
    return value.to_dict() if hasattr(value, "to_dict") else value
