"""What of the present edit must stand when a scene is directed again, and what is the director's to replace."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from bpy.types import Object

from ...director.coverage.coverage import Coverage
from ...director.coverage.setups import AnySetup, OwnCamera, Setup
from ...director.edit.options import ChosenShot
from ...director.shots import setup_of
from ...scene.frame_runs import overlap, runs_of
from ...shot.shot import unusual_settings
from ...shot.treatment import Note, Treatment
from ...speech.speech import within_range
from ...support.errors import CameraiError
from ..camera.hand_keys import has_hand_keys
from ..camera.keys import baked_curves, has_whole_bake
from ..camera.markers import (
    MarkedShot,
    check_cameras,
    frame_of,
    is_enabled,
    marked_shot_at,
    marked_shots,
    marker_at,
    markers_at,
    time_of_cut,
)
from ..camera.optic_keys import focus_is_the_users
from ..camera.optics import Optics
from ..data.character import Character
from ..data.curves import all_curves
from ..data.timeline import frame_rate
from ..saved.film import film_of, is_among
from ..saved.shot import in_scene, load_shot

_BESIDE = 2.0  # seconds of a shot beside the range that the edit looks at
_NUMBER_OF_A_COPY = re.compile(r"\.\d{3,}$")  # which Blender adds to a name when a scene is copied or appended


class Standing(NamedTuple):
    """The `notes` as the user's own work leaves them, the `locks` that it implies for now, and words on both."""

    notes: list[Note]
    locks: list[Note]
    remarks: list[str]


def standing_in(scene: Any, frames: range, treatment: Treatment) -> Standing:
    """A marker of the user's own holds until the next one or, where there is none, for one shot's length."""
    shots = [_by_the_users_marker(scene, shot) for shot in marked_shots(scene)]
    check_cameras(scene, [shot for shot in shots if _needs_its_camera(scene, shot, frames)])
    moved = {frame_of(scene, shot.marker) for shot in shots if not is_directors_marker(scene, shot.marker)}
    notes = [_following_markers(note, shots, moved) for note in treatment.notes if not _is_taken_back(scene, note)]
    locks = []
    remarks = list(_lost_locks(scene))
    made = directors_cameras(scene)
    changed = {camera for camera in made if is_changed(scene, camera)}
    for shot in shots:
        start = frame_of(scene, shot.marker)
        name = shot.camera.name
        own = overlap(shot.frames, frames)
        if own and shot.camera in changed:
            locks.append(Note(frames=(own[0], own[-1]), camera=name))
            remarks.append(f"{name} has been changed, so its shots were kept. Delete it to have them planned again.")
        elif not own or start not in moved or max(start, scene.frame_start) not in frames:
            continue
        elif shot.camera not in made:
            kept = range(max(start, own.start), own.stop)
            if shot == shots[-1]:
                kept = kept[: round(treatment.pace * frame_rate(scene))]
            locks.append(Note(frames=(kept[0], kept[-1]), camera=name))
            remarks.append(f"Your marker for {name} was kept, for frames {kept[0]} to {kept[-1]}.")
        elif _has_more_markers(scene, shot.camera):
            notes.append(Note(frames=(own[0], own[-1]), camera=name))
            remarks.append(f"The cut to {name} at frame {own[0]} was made by hand, so that shot is now locked.")
        elif start in frames[1:]:
            notes.append(Note(frames=(start, start), cut=True))
            remarks.append(f"The cut at frame {start} was moved by hand, so it is now locked.")
    return Standing(notes, locks, list(dict.fromkeys(remarks)))


def setups_of_cameras(scene: Any, coverage: Coverage, cast: Sequence[Character]) -> dict[Object, Setup]:
    """The setup of each of the director's cameras whose shot is one of the coverage's framings."""
    names = [one.root.name for one in cast]
    setups = {}
    for camera in directors_cameras(scene):
        with suppress(CameraiError):  # the user has left its settings unfinished
            if setup := setup_of(load_shot(scene, camera), coverage, names):
                setups[camera] = setup
    return setups


def standing_shots(scene: Any, setups: Mapping[Object, AnySetup], frames: range, edited: range) -> list[ChosenShot]:
    """The shots that the markers make in the frames that were `edited`, as indices into some `frames`.

    One whose camera has been deleted still has its cuts. A camera of the user's stands only where it may be used.
    """
    cameras = {shot.first: shot.camera for shot in marked_shots(scene)}
    orphans = [one for one in scene.timeline_markers if not one.camera and is_among(film_of(scene).markers, one)]
    cameras = dict.fromkeys(frame_of(scene, marker) for marker in orphans) | cameras
    starts = sorted(cameras)
    shots = []
    for start, stop in zip(starts, [*starts[1:], frames.stop], strict=False):
        setup = setups.get(cameras[start])
        own = within_range(overlap(range(start, stop), edited), frames)
        usable = runs_of(setup.frames.tolist()) if isinstance(setup, OwnCamera) else [own]
        shots += [ChosenShot(setup, run.start, run.stop) for one in usable if (run := overlap(one, own))]
    return shots


def shots_beside(scene: Any, frames: range) -> list[Note]:
    """Locks on the end of the shot before some frames, and on the start of the one after them."""
    reach = round(_BESIDE * frame_rate(scene))
    before = range(max(frames.start - reach, scene.frame_start), frames.start)
    after = range(frames.stop, min(frames.stop + reach, scene.frame_end + 1))
    locks = []
    for shot in marked_shots(scene):
        for near, edge in ((before, frames.start - 1), (after, frames.stop)):
            own = overlap(shot.frames, near)
            if edge in own and shot.camera.type == "CAMERA" and shot.camera.data.type == "PERSP":
                locks.append(Note(frames=(own[0], own[-1]), camera=shot.camera.name))
    return locks


def _by_the_users_marker(scene: Any, shot: MarkedShot) -> MarkedShot:
    """A marker of the user's on the frame of one of the director's is passed over only until that is replaced."""
    if is_directors_marker(scene, shot.marker):
        for marker in markers_at(scene, frame_of(scene, shot.marker)):
            if not is_directors_marker(scene, marker) and is_enabled(scene, marker.camera, shot.first):
                return shot._replace(marker=marker, camera=marker.camera)
    return shot


def _needs_its_camera(scene: Any, shot: MarkedShot, frames: range) -> bool:
    """Whether directing some frames would keep any of a shot in or beside them."""
    is_replaced = is_directors_marker(scene, shot.marker) and shot.first in frames and shot.last in frames
    return not is_replaced and shot.first <= frames.stop and shot.last >= frames.start - 1


def _is_taken_back(scene: Any, note: Note) -> bool:
    """Whether a note is a saved lock that the user has since undone.

    A cut's marker has been dragged away or deleted, or a shot's has been bound to another camera.
    """
    film = film_of(scene)
    frame = note.frames[0]
    time = time_of_cut(scene, frame)
    written = [row.camera for row in film.markers if row.time == time and in_scene(scene, row.camera)]
    saved = [row for row in film.notes if row.first == frame]
    marker = marker_at(scene, frame)
    if note.cut:
        return bool(written) and any(row.kind == "cut" for row in saved) and not marker
    locked = [row.camera for row in saved if row.camera in written and row.camera.name == note.camera]
    return bool(locked and marker) and marker.camera not in locked


def _following_markers(note: Note, shots: Sequence[MarkedShot], moved: set[int]) -> Note:
    """A locked shot goes with its markers, where the user has dragged those."""
    shot = next((one for one in shots if one.camera.name == note.camera and overlap(one.frames, note.run)), None)
    if not shot:
        return note
    first, last = note.frames
    if shot.first in moved:
        first = shot.first
    if shot.last + 1 in moved:
        last = shot.last
    return replace(note, frames=(first, last))


def _has_more_markers(scene: Any, camera: Object) -> bool:
    """Whether the user has added a cut to a camera, and not just moved one."""
    written = sum(row.camera == camera for row in film_of(scene).markers)
    return sum(marker.camera == camera for marker in scene.timeline_markers) > written


def _lost_locks(scene: Any) -> Iterator[str]:
    for row in film_of(scene).notes:
        if row.kind == "shot" and not in_scene(scene, row.camera):
            yield f"The camera of the locked shot at frame {row.first} has been deleted, so the lock is gone."


def shot_at(scene: Any, frame: int) -> MarkedShot:
    if shot := marked_shot_at(scene, frame):
        return shot
    raise CameraiError(f"no marker shows a camera at frame {frame}; direct the scene first")


def lock_on(shot: MarkedShot) -> Note:
    return Note(frames=(shot.first, shot.last), camera=shot.camera.name)


def directors_cameras(scene: Any) -> list[Object]:
    return [row.camera for row in film_of(scene).cameras if in_scene(scene, row.camera)]


def deleted_cameras(scene: Any) -> list[Object]:
    """The director's cameras that the user has deleted, and that its own pointers still hold."""
    return [row.camera for row in film_of(scene).cameras if row.camera and not row.camera.users_collection]


def is_directors_marker(scene: Any, marker: Any) -> bool:
    """Whether the director put the marker there, for that camera."""
    return any(row.time == marker.frame and row.camera == marker.camera for row in film_of(scene).markers)


def is_changed(scene: Any, camera: Any) -> bool:
    """Whether the user has put work into one of the director's cameras. A plain re-bake is none."""
    digest = next(row.digest for row in film_of(scene).cameras if row.camera == camera)
    if digest != settings_digest(scene, camera):
        return True
    if camera.camerai.keys_focus and focus_is_the_users(camera):
        return True
    curves = list(all_curves(camera))
    if not has_whole_bake(camera):
        return bool(curves)
    is_tuned = any(curve.mute or curve.modifiers or (curve.group and curve.group.mute) for curve in curves)
    return is_tuned or len(curves) > len(baked_curves(camera)) or has_hand_keys(camera)


def settings_digest(scene: Any, camera: Any) -> str:
    """Stands for all that a user may change on a camera but its keys. An actor's new name changes nothing in it."""
    name = _NUMBER_OF_A_COPY.sub("", camera.name)
    shot = replace(load_shot(scene, camera), camera=name, target="", roles={}, ignore=(), see_through=())
    shot = replace(shot, placement=None, racks=())
    settings = unusual_settings(shot)  # so that a new setting in a later version changes no digest
    if shot.profile:
        settings["profile"] = [one.to_table() for one in shot.profile.constraints]
    data = camera.data
    optics = [getattr(data, name) for name in (*Optics._fields, "type")]
    extras = [data.dof.use_dof, bool(data.animation_data), len(data.background_images)]
    ties = [bool(camera.parent), len(camera.constraints), len(camera.children)]
    own = [camera.delta_location[:], camera.delta_rotation_euler[:], sorted(set(camera.keys()) - set(dir(camera)))]
    facts = [sorted(settings.items()), optics, extras, ties, own]
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()
