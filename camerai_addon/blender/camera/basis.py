"""What a verdict rests on. It is saved with the verdict, to tell later whether that still holds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bpy.types import Scene

from ...scene.frame_runs import merged, uncovered
from ...shot.direction import KEYABLE
from ...shot.shot import Shot, unusual_settings
from ...support.errors import CameraiError
from ..data import cache
from ..data.character import with_leaders
from ..data.curves import is_animated
from ..data.digests import digest_of_text, keys_digest, motion_digest, shaping_digest
from ..data.timeline import frame_range
from ..saved.callbacks import shot_name
from ..saved.properties import OBJECT_SETTINGS
from ..saved.shot import in_scene, load_look, load_shot, saved_target
from .choice import lens_has_changed
from .keys import baked_runs, has_whole_bake
from .markers import marked_shots, shown_runs
from .optics import Optics

_CHANGES = {
    "subject": "The subject or its animation has changed.",
    "set": "The set or an actor has changed.",
    "lens": "The lens has changed.",
    "format": "The picture's shape or the frame rate has changed.",
    "settings": "The shot's settings have changed.",
    "keys": "The camera has been moved or keyed.",
}


class Basis(NamedTuple):
    """Digests of all that a camera's verdict rests on. The `named` objects are in its settings, as bounds are."""

    subject: str
    set: int
    named: list[int]
    format: int
    settings: str
    lens: int
    keys: int

    @property
    def saved(self) -> dict[str, Any]:
        """The digests as a .blend has them, by the names in `_CHANGES`."""
        digests = self._asdict() | {"settings": digest_of_text([self.settings, self.named])}
        return {name: digests[name] for name in _CHANGES}

    @property
    def text(self) -> str:
        return " ".join(map(str, self.saved.values()))


@dataclass
class _State:
    """The panel asks at each redraw, so each camera's basis is kept until an edit, with the state that it is of.

    In a window it is kept until the edits pause, since reading the scene at each step of a drag would slow that down.
    """

    kept: dict[tuple[int, int], tuple[list[Any], Basis]] = field(default_factory=dict)  # by scene and camera
    waits_for_a_pause: bool = False


_state = _State()


def why_outdated(scene: Scene, camera: Any) -> str | None:
    """Why a camera's verdict, problems and notes no longer hold."""
    if not camera.camerai.verdict:
        return None
    if not camera.camerai.basis:
        return why_stale(scene, camera) or "An earlier CamerAI made this verdict."
    then = json.loads(camera.camerai.basis)
    for name, digest in present_basis(scene, camera).saved.items():
        if digest != then["digests"].get(name):
            return _CHANGES[name]
    if uncovered(frames_of_shot(scene, camera), [range(*run) for run in then["frames"]]):
        return "The shot now has other frames."
    return None


def why_stale(scene: Scene, camera: Any) -> str | None:
    """Why a camera's bake no longer fits the scene, whatever its last audit found."""
    baked = camera.camerai
    if not (saved_target(scene, camera) and baked.fingerprint and has_whole_bake(camera)):
        return None
    now = present_basis(scene, camera)
    if now.subject != baked.fingerprint:
        return "The subject's animation has changed since this bake."
    if lens_has_changed(camera):
        return "The lens has changed since this bake."
    if scene.render.use_motion_blur and not baked.keys_shutter:
        return "Motion blur is on, and this bake was made without it, so its first and last frames may smear."
    if uncovered(shown_runs(scene, camera), baked_runs(camera, scene)):
        return "Its markers now reach beyond this bake."
    if baked.baked_settings not in ("", now.settings):
        return "The settings have changed since this bake."
    return None


def store_basis(scene: Any, camera: Any, audited: list[range]) -> Basis:
    """Saves and returns the basis of a camera that has just been audited at some runs of frames."""
    cache.take_in_edits()
    basis = read_basis(scene, camera)
    runs = [(run.start, run.stop) for run in merged([*audited, *frames_of_shot(scene, camera)])]
    camera.camerai.basis = json.dumps({"digests": basis.saved, "frames": runs})
    return basis


def present_basis(scene: Scene, camera: Any) -> Basis:
    """A camera's basis, for drawing. Blender tells of no change to an add-on's property, so those are compared."""
    key = (scene.session_uid, camera.session_uid)
    edits = 0 if _state.waits_for_a_pause else cache.edits_noticed()
    state = [edits, cache.edits_noticed(camera), *map(_as_data, camera.camerai.values())]
    kept_state, basis = _state.kept.get(key, ([], None))
    if cache.is_paused():  # the scene has temporary changes, so a first reading serves only until those are gone
        state = kept_state
    if not basis or state != kept_state:
        basis = read_basis(scene, camera)
        _state.kept[key] = (state, basis)
    return basis


def wait_for_pauses(is_on: bool) -> None:
    """While this is on, an edit to anything but a camera shows only after `catch_up`."""
    _state.waits_for_a_pause = is_on
    catch_up()


def catch_up() -> None:
    _state.kept.clear()


def read_basis(scene: Any, camera: Any) -> Basis:
    """A camera's basis, as of Blender's last update."""
    leaders = with_leaders([camera]) - {camera}
    return Basis(
        **scene_basis(scene, camera.camerai, saved_target(scene, camera)),
        settings=_settings_digest(scene, camera),
        lens=lens_digest(camera),
        keys=motion_digest(camera) + shaping_digest(camera) + sum(map(cache.current_digests().motion, leaders)),
    )


def scene_basis(scene: Any, settings: Any, target: Any) -> dict[str, Any]:
    """Those digests of a `Basis` that stand for what a shot reads of the scene."""
    digests = cache.current_digests()
    rows = [row for row in settings.collections if row.collection and row.rule == "ignore"]
    return {
        "subject": f"{digests.of_subject(scene, target):x}" if target else "",
        "set": digests.of_set(scene, [obj for row in rows for obj in row.collection.all_objects]),
        "named": [digests.whole(obj) for obj in _named_objects(settings) if in_scene(scene, obj)],
        "format": format_digest(scene),
    }


def frames_of_shot(scene: Any, camera: Any) -> list[range]:
    """The runs of frames at which markers show a camera or another take of its shot, else the range of its bake."""
    settings = camera.camerai
    shots = marked_shots(scene)
    takes = {one for one in {shot.camera for shot in shots} if shot_name(one) == shot_name(camera)}
    marked = [shot.frames for shot in shots if shot.camera in takes]
    if marked or settings.use_range:
        return merged(marked or [range(settings.frame_start, settings.frame_end + 1)])
    try:
        return [frame_range(scene)]
    except CameraiError:  # the scene is too long to bake
        return [range(scene.frame_start, scene.frame_end + 1)]


def lens_digest(camera: Any) -> int:
    optics = [getattr(camera.data, name) for name in Optics._fields if not is_animated(camera.data, name)]
    dof = camera.data.dof
    if dof.use_dof and not is_animated(dof, "focus_distance"):
        optics += [dof.focus_object.name if dof.focus_object else dof.focus_distance]
        optics += [] if is_animated(dof, "aperture_fstop") else [dof.aperture_fstop]
    return digest_of_text([camera.data.type, optics, keys_digest(camera.data)])


def format_digest(scene: Any) -> int:
    """Stands for the picture's shape and the frame rate."""
    render = scene.render
    shape = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    return digest_of_text([round(shape, 3), render.fps, render.fps_base, render.frame_map_old, render.frame_map_new])


def cast_digest(film: Any) -> str:
    """Stands for the director's settings that the audit of a cut goes by."""
    voices = [row.name for row in film.voices]
    facts = [len(film.actors), film.speech, voices, len(film.collections)]
    if film.speech_offset:  # so that a verdict from version 1 of these settings holds
        facts.append(film.speech_offset)
    return f"{digest_of_text(facts):x}"


def unkeyed_settings(settings: Any) -> dict[str, Any]:
    """The defaults of those settings that have keys. Given to a shot, they make it the same at every frame."""
    return {name: getattr(Shot, name) for name in KEYABLE if is_animated(settings, name)}


def _settings_digest(scene: Any, camera: Any) -> str:
    """Stands for a shot's settings, but not for the names of its cast, nor for what keys change at each frame."""
    try:
        shot = load_shot(scene, camera, **unkeyed_settings(camera.camerai))
    except CameraiError as error:
        return str(error)
    unnamed = replace(shot, target="", camera=None, roles=dict.fromkeys(shot.roles, "someone"))
    return f"{digest_of_text([sorted(unusual_settings(unnamed).items()), load_look(camera)]):x}"


def _as_data(value: Any) -> Any:
    """A saved value as plain data, which stays as it is when the property changes."""
    if isinstance(value, list):
        return [row.to_dict() for row in value]
    return value.to_dict() if hasattr(value, "to_dict") else value


def _named_objects(settings: Any) -> Iterable[Any]:
    yield from (getattr(settings, name) for name in (*OBJECT_SETTINGS, "repair"))
    yield from (row.object for row in settings.volumes)
    if settings.use_profile:
        yield from (row.volume for row in settings.zones)
        for row in settings.roles:
            yield from row.collection.all_objects if row.collection and not row.object else [row.object]
