"""What a verdict rests on. It is saved with the verdict, to tell later whether that still holds."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bpy.types import Scene

from ...scene.frame_runs import merged, uncovered
from ...shot.direction import KEYABLE
from ...shot.shot import Shot, unusual_settings
from ...support.errors import CameraiError
from ..data import cache
from ..data.character import movers_of, with_leaders
from ..data.curves import is_animated
from ..data.digests import digest_of_text, keys_digest, motion_digest, shaping_digest
from ..data.timeline import frame_range
from ..saved.callbacks import shot_name
from ..saved.properties import OBJECT_SETTINGS
from ..saved.shot import in_scene, load_look, load_shot, saved_target
from .choice import lens_has_changed
from .keys import baked_runs, has_whole_bake
from .markers import marked_shots, runs_beyond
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
    """A digest of each thing that a camera's verdict depends on."""

    subject: str
    set: int
    lens: int
    format: int
    settings: int
    keys: int

    @property
    def text(self) -> str:
        return " ".join(map(str, self))


class Reader:
    """Reads the bases of cameras, from the digests that are kept of the scene."""

    def __init__(self) -> None:
        self.digests = cache.current_digests()

    def fingerprint(self, scene: Any, target: Any) -> str:
        """Stands for a target's animation."""
        if target not in self.digests.sums:
            self.digests.sums[target] = sum(map(self.digests.motion, movers_of(scene, target)))
        return f"{self.digests.sums[target]:x}"

    def basis(self, scene: Any, camera: Any) -> Basis:
        target = saved_target(scene, camera)
        leaders = with_leaders([camera]) - {camera}
        return Basis(
            subject=self.fingerprint(scene, target) if target else "",
            set=self.set_digest(scene, camera.camerai),
            lens=lens_digest(camera),
            format=format_digest(scene),
            settings=digest_of_text([settings_text(scene, camera), self.named_digests(scene, camera.camerai)]),
            keys=motion_digest(camera) + shaping_digest(camera) + sum(map(self.digests.motion, leaders)),
        )

    def set_digest(self, scene: Any, settings: Any) -> int:
        rows = [row for row in settings.collections if row.collection and row.rule == "ignore"]
        return self.digests.of_set(scene, [obj for row in rows for obj in row.collection.all_objects])

    def named_digests(self, scene: Any, settings: Any) -> list[int]:
        """Digests of the objects that a shot's settings name, such as its partner and its bounds."""
        return [self.digests.whole(obj) for obj in _named_objects(settings) if in_scene(scene, obj)]


def reader_for_work() -> Reader:
    """A reader that knows of a script's latest edits. The panel cannot have one, since drawing must update nothing."""
    cache.take_in_edits()
    return Reader()


def store_basis(scene: Any, camera: Any, audited: list[range]) -> None:
    """Saves the present basis of a camera that has just been audited at some runs of frames."""
    runs = [(run.start, run.stop) for run in merged([*audited, *frames_of_shot(scene, camera)])]
    camera.camerai.basis = json.dumps({"digests": reader_for_work().basis(scene, camera)._asdict(), "frames": runs})


def load_basis(camera: Any) -> tuple[dict[str, Any], list[range]]:
    """The saved digests by their names, and the frames that they go for."""
    saved = json.loads(camera.camerai.basis)
    return saved["digests"], [range(*run) for run in saved["frames"]]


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
    return digest_of_text([camera.data.type, optics, keys_digest(camera.data)])


def format_digest(scene: Any) -> int:
    """Stands for the picture's shape and the frame rate."""
    render = scene.render
    shape = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    return digest_of_text([round(shape, 3), render.fps, render.fps_base, render.frame_map_old, render.frame_map_new])


def unkeyed_settings(settings: Any) -> dict[str, Any]:
    """The defaults of those settings that have keys. Given to a shot, they make it the same at every frame."""
    return {name: getattr(Shot, name) for name in KEYABLE if is_animated(settings, name)}


def cast_digest(film: Any) -> str:
    """Stands for the director's settings that the audit of a cut goes by."""
    voices = [row.name for row in film.voices]
    facts = [len(film.actors), film.speech, voices, len(film.collections)]
    if film.speech_offset:  # so that a verdict from version 1 of these settings holds
        facts.append(film.speech_offset)
    return f"{digest_of_text(facts):x}"


def settings_text(scene: Any, camera: Any) -> str:
    """Stands for a shot's settings, but not for the names of its cast, nor for what keys change at each frame."""
    try:
        shot = load_shot(scene, camera, **unkeyed_settings(camera.camerai))
    except CameraiError as error:
        return str(error)
    unnamed = replace(shot, target="", camera=None, roles=dict.fromkeys(shot.roles, "someone"))
    return f"{digest_of_text([sorted(unusual_settings(unnamed).items()), load_look(camera)]):x}"


def _named_objects(settings: Any) -> Iterator[Any]:
    yield from (getattr(settings, name) for name in (*OBJECT_SETTINGS, "repair"))
    yield from (row.object for row in settings.volumes)
    if settings.use_profile:
        yield from (row.volume for row in settings.zones)
        for row in settings.roles:
            yield from row.collection.all_objects if row.collection and not row.object else [row.object]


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
