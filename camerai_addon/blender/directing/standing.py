"""What of the present edit must stand when a scene is directed again, and what is the director's to replace."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from bpy.types import Object

from ...scene.frame_runs import overlap
from ...shot.treatment import Note
from ...support.errors import CameraiError
from ..camera.keys import has_whole_bake, key_digest
from ..camera.shot_list import MarkedShot, frame_of, marked_shots
from ..data.timeline import frame_rate
from ..saved.film import film_of
from ..saved.shot import in_scene, load_shot


class Standing(NamedTuple):
    """The `cuts` that the user has moved or added, the `locks` that the user's own work implies, and words on both."""

    cuts: list[Note]
    locks: list[Note]
    remarks: list[str]


def standing_in(scene: Any, frames: range, pace: float) -> Standing:
    """A marker of the user's own holds until the next one or, where there is none, for one shot's length."""
    standing = Standing([], [], [])
    made = directors_cameras(scene)
    changed = {camera for camera in made if is_changed(scene, camera)}
    shots = marked_shots(scene)
    for shot in shots:
        own = overlap(shot.frames, frames)
        if not own:
            continue
        is_new = not is_directors_marker(scene, shot.marker)
        if shot.camera in changed:
            standing.locks.append(Note(frames=(own[0], own[-1]), camera=shot.camera.name))
            standing.remarks.append(
                f"{shot.camera.name} has been changed, so its shots were kept. Delete it to have them planned again."
            )
        elif is_new and shot.camera in made and frame_of(scene, shot.marker) in frames[1:]:
            standing.cuts.append(Note(frames=(own[0], own[0]), cut=True))
            standing.remarks.append(f"The cut at frame {own[0]} was placed by hand, so it is now locked.")
        elif is_new and shot.camera not in made and max(frame_of(scene, shot.marker), scene.frame_start) in frames:
            kept = range(max(frame_of(scene, shot.marker), own.start), own.stop)
            if shot == shots[-1]:
                kept = kept[: round(pace * frame_rate(scene))]
            standing.locks.append(Note(frames=(kept[0], kept[-1]), camera=shot.camera.name))
            standing.remarks.append(f"Your marker for {shot.camera.name} was kept, for frames {kept[0]} to {kept[-1]}.")
    return standing._replace(remarks=list(dict.fromkeys(standing.remarks)))


def shot_at(scene: Any, frame: int) -> MarkedShot:
    for shot in marked_shots(scene):
        if frame in shot.frames:
            return shot
    raise CameraiError(f"no marker shows a camera at frame {frame}; direct the scene first")


def lock_on(shot: MarkedShot) -> Note:
    return Note(frames=(shot.first, shot.last), camera=shot.camera.name)


def directors_cameras(scene: Any) -> list[Object]:
    return [row.camera for row in film_of(scene).cameras if in_scene(scene, row.camera)]


def is_directors_marker(scene: Any, marker: Any) -> bool:
    """Whether the director put the marker there, for that camera."""
    return any(row.time == marker.frame and row.camera == marker.camera for row in film_of(scene).markers)


def is_changed(scene: Any, camera: Any) -> bool:
    """Whether the user has put work into one of the director's cameras. A plain re-bake is none."""
    if not has_whole_bake(camera):
        return False
    digest = next(row.digest for row in film_of(scene).cameras if row.camera == camera)
    return digest != settings_digest(scene, camera) or camera.camerai.key_digest != key_digest(camera)


def settings_digest(scene: Any, camera: Any) -> str:
    """Stands for a camera's shot and optics. No name goes into it, since renaming changes nothing in a picture."""
    shot = replace(load_shot(scene, camera), target="", camera=None, roles={}, ignore=(), see_through=())
    data = camera.data
    optics = (data.lens, data.sensor_width, data.shift_x, data.shift_y, data.dof.use_dof, bool(data.animation_data))
    ties = (bool(camera.parent), len(camera.constraints), len(camera.children))
    return hashlib.blake2b(repr((sorted(_asked(shot)), optics, ties)).encode(), digest_size=8).hexdigest()


def _asked(shot: Any) -> Iterator[tuple[str, str]]:
    """The settings that are not at their default, so that a new setting in a later version changes no digest."""
    default = type(shot)()
    for name, value in vars(shot).items():
        if value != getattr(default, name):
            yield name, str([one.to_table() for one in value.constraints]) if name == "profile" else repr(value)
