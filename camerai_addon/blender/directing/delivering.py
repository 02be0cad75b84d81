"""Puts an edit in the scene, in place of the director's own cameras and markers, and of nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any

import bpy
from bpy.types import Object

from ...audit.report import Report
from ...director.director import Directed, unused_kinds
from ...director.edit.options import ChosenShot
from ...director.shots import UsedSetup, used_setups_of
from ...scene.frame_runs import overlap
from ...shot.directing_style import STYLES
from ...shot.treatment import Note
from ...support.progress import Work, part
from ..camera.markers import cut_to, frame_of, frame_of_cut, is_enabled, marked_shot_at, marked_shots, marker_at
from ..commit import conclude, write_camera
from ..data import cache
from ..data.timeline import frame_range
from ..data.viewports import all_viewports, is_in_camera_view, look_through
from ..rehearsal import Rehearsal
from ..saved.film import film_of, is_among, store_treatment
from .cut_audit import bake_advice, keep_cut_report
from .idle_cameras import advice_on_leaving, idle_cameras, reasons_to_leave, remove_cameras, reused_cameras
from .preparing import Prepared
from .shooting import rehearsed
from .standing import deleted_cameras, directors_cameras, is_directors_marker, settings_digest

_LONGEST_NAME = 55  # bytes, which leaves room for a number within Blender 4's 63


def deliver(scene: Any, prepared: Prepared, directed: Directed, lock: range | None = None) -> Work[Report]:
    """Writes an edit, and returns its report. After a swap, it is to `lock` the frames of that shot."""
    rehearsals = {}
    for used in dict.fromkeys(used_setups_of(directed.shots).values()):
        rehearsals[used] = yield from part(rehearsed(prepared, used), 0, 1)
    yield 1.0
    with cache.camera_edits():  # one block, since Blender builds its whole graph again after each
        return _delivered(scene, prepared, directed, rehearsals, lock)


def _delivered(
    scene: Any, prepared: Prepared, directed: Directed, unnamed: Mapping[UsedSetup, Rehearsal], lock: range | None
) -> Report:
    frames = prepared.frames
    treatment = prepared.treatment
    used_setups = used_setups_of(directed.shots)
    own = {setup: camera for camera, setup in prepared.setups.items()}
    kept = [own[shot.setup] for shot in directed.shots if shot not in used_setups]
    asked_for = frame_range(scene, treatment.frames)
    idle = idle_cameras(scene, asked_for, kept, treatment)
    idle_setups = {camera: prepared.setups.get(camera) for camera in idle}
    reused = reused_cameras(scene, idle_setups, list(used_setups.values()), frames)
    spare = [camera for camera in [*idle, *deleted_cameras(scene)] if camera not in reused.values()]
    left = reasons_to_leave(scene, spare, replaced_markers(scene, asked_for, idle))
    spent = [camera for camera in spare if camera not in left]

    taken = set(bpy.data.objects.keys()) - {camera.name for camera in spent if not set(camera.users_scene) - {scene}}
    rehearsals = {}
    for used, rehearsal in unnamed.items():
        camera = reused.get(used)
        name = camera.name if camera else _unused(used.setup.framing.title, taken)
        taken.add(name)
        rehearsals[used] = rehearsal._replace(shot=replace(rehearsal.shot, camera=name), chosen=camera)
    new_names = {shot: rehearsals[used].shot.camera for shot, used in used_setups.items()}
    names = [new_names.get(shot) or own[shot.setup].name for shot in directed.shots]
    cuts = [(frames[shot.start], name) for shot, name in zip(directed.shots, names, strict=True)]

    notes = [*prepared.remarks, *advice_on_leaving(scene, left)]
    if lock:
        locking = Note(frames=(lock[0], lock[-1]), camera=dict(cuts)[lock[0]])
        treatment = replace(treatment, notes=[*treatment.notes, locking])
    else:
        notes += _lock_advice(prepared.asked.locked, directed.report, frames)
    notes += _style_advice(prepared, directed, kept)
    if unused := [name for name in treatment.offered if scene.objects[name] not in kept]:
        notes.append(f"No shot suited {', '.join(unused)} well enough. To have it all the same, bind it to a marker.")
    shots = zip(directed.report.edit, names, directed.reasons, strict=True)
    edit = tuple(replace(shot, camera=name, why=why) for shot, name, why in shots)
    own_cuts = [(frame, name) for frame, name in cuts if frame in asked_for]
    write_edit(scene, asked_for, own_cuts, list(rehearsals.values()), idle, spent)
    store_treatment(scene, treatment)
    if not lock:
        last = prepared.last.followed_by(prepared.asked.needs, frames, directed.report.problems)
        film_of(scene).last_edit = last.to_text()
    report = replace(
        directed.report,
        camera=", ".join(dict.fromkeys(names)),
        edit=edit,
        speech=prepared.speech.source or None,
        notes=(*notes, *bake_advice(scene, kept)),
    )
    keep_cut_report(scene, report)
    return report


def _style_advice(prepared: Prepared, directed: Directed, kept: Sequence[Any]) -> Iterator[str]:
    """Says where the edit is not as the settings ask. Locks and notes leave a style too few shots to be held to it."""
    asked = prepared.asked
    is_free = not (asked.locked or prepared.treatment.notes or prepared.treatment.style in STYLES)
    if is_free and (kinds := unused_kinds(asked, directed.shots)):
        yield (
            f"The style has a share for {', '.join(kinds)}, but no such shot had the room, the time or a way to cut to "
            "it. Try more angles, a larger share or a shorter shortest."
        )
    made: list[Any] = directors_cameras(bpy.context.scene)
    if names := [one.name for one in made if one in kept and one.data.dof.use_dof != prepared.treatment.focus]:
        yield f"The depth of field of {', '.join(names)} was left as it is, since a shot of theirs is locked or kept."


def _lock_advice(locked: Sequence[ChosenShot], report: Report, frames: range) -> Iterator[str]:
    """Names each locked shot that stands in the way of a note."""
    unmet = [range(one.first, one.last + 1) for one in report.problems if one.kind == "unmet_note"]
    for own in [frames[shot.start : shot.stop] for shot in locked]:
        if any(overlap(own, one) for one in unmet):
            yield f"The shot at frames {own[0]} to {own[-1]} is locked or kept, which overrides the note there."


def _unused(name: str, taken: set[str]) -> str:
    """The name or, where that is taken, the same with the first number that is not."""
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    numbered = (f"{name} {number}" for number in count(2))
    return next(one for one in chain([name], numbered) if one not in taken)


def replaced_markers(scene: Any, frames: range, idle: Sequence[Object]) -> list[Any]:
    """The cuts to the director's cameras that a new edit of some frames replaces. It needs no `idle` camera."""
    film = film_of(scene)
    made = directors_cameras(scene)
    own = range(min(frame_of_cut(scene, frames[0]), frames[0]), frames.stop)
    replaced = []
    for marker in scene.timeline_markers:
        frame = frame_of(scene, marker)
        is_a_cut_to_ours = marker.camera in made and is_enabled(scene, marker.camera, frame)
        is_ours = is_a_cut_to_ours or is_directors_marker(scene, marker)
        is_orphan = not marker.camera and is_among(film.markers, marker)
        if (is_ours and (frame in own or marker.camera in idle)) or is_orphan:
            replaced.append(marker)
    return replaced


def write_edit(
    scene: Any,
    frames: range,
    cuts: Sequence[tuple[int, str]],
    rehearsals: Sequence[Rehearsal],
    idle: Sequence[Object],
    spent: Sequence[Object],
) -> None:
    """Each cut has its frame and the name of its camera, which is a rehearsal's or is in the scene.

    The `idle` cameras lose their markers, and the `spent` ones among them are deleted.
    """
    film = film_of(scene)
    beside = _cuts_beside(scene, frames)
    if cuts and beside and beside[-1][0] == frames.stop and beside[-1][1].name == cuts[-1][1]:
        beside.pop()  # the last shot simply goes on
    looking = [space for space in all_viewports() if is_in_camera_view(space)]
    _remove_markers(scene, replaced_markers(scene, frames, idle))
    _forget_cameras(scene, [*spent, *(rehearsal.chosen for rehearsal in rehearsals)])
    remove_cameras(scene, spent)
    written = [write_camera(scene, rehearsal) for rehearsal in rehearsals]
    for frame, camera in [*beside, *((frame, scene.objects[name]) for frame, name in cuts)]:
        marker = marker_at(scene, frame)
        if not marker or marker.camera != camera:
            row = film.markers.add()
            row.name = camera.name
            row.camera = camera
            row.time = cut_to(scene, camera, frame).frame
    for rehearsal, (camera, notes) in zip(rehearsals, written, strict=True):
        conclude(scene, camera, rehearsal, notes)
        row = film.cameras.add()
        row.camera = camera
        row.digest = settings_digest(scene, camera)

    shots = marked_shots(scene)
    shown = next((shot for shot in reversed(shots) if shot.first <= scene.frame_current), shots[0])
    scene.camera = shown.camera
    scene.camerai.camera = shown.camera
    for space in looking:  # Blender takes a viewport out of a camera that is removed
        look_through(space)


def _cuts_beside(scene: Any, frames: range) -> list[tuple[int, Object]]:
    """The cuts that keep what the scene shows before some frames and after them."""
    shots = marked_shots(scene)
    cuts = []
    if scene.frame_start < frames[0] and not any(frame_of(scene, shot.marker) < frames[0] for shot in shots):
        cuts.append((scene.frame_start, shots[0].camera if shots else scene.camera))
    if after := marked_shot_at(scene, frames.stop):
        cuts.append((frames.stop, after.camera))
    elif frames[-1] < scene.frame_end:
        cuts.append((frames.stop, scene.camera))
    return [(frame, camera) for frame, camera in cuts if camera]


def _remove_markers(scene: Any, markers: Sequence[Any]) -> None:
    """A marker that the user has named stays, without its camera, and is listed among the former cuts."""
    film = film_of(scene)
    for marker in markers:
        names = {row.name for row in film.markers} | {marker.camera.name if marker.camera else ""}
        marker.camera = None
        if marker.name in names:
            scene.timeline_markers.remove(marker)
        else:
            row = film.former_cuts.add()
            row.name = marker.name
            row.time = marker.frame
    standing = {(marker.frame, marker.camera) for marker in scene.timeline_markers if marker.camera}
    for index in reversed(range(len(film.markers))):
        if (film.markers[index].time, film.markers[index].camera) not in standing:
            film.markers.remove(index)


def _forget_cameras(scene: Any, cameras: Sequence[Object]) -> None:
    """Takes some cameras off the list of the director's own, and any that the user has deleted."""
    film = film_of(scene)
    made = directors_cameras(scene)
    for index in reversed(range(len(film.cameras))):
        if film.cameras[index].camera in cameras or film.cameras[index].camera not in made:
            film.cameras.remove(index)
