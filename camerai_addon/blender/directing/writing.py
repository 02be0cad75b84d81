"""Puts an edit in the scene, in place of the director's own cameras and markers, and of nothing else."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Object

from ...shot.treatment import Treatment
from ..camera.shot_list import cut_to, frame_of, frame_of_cut, marked_shot_at, marked_shots, marker_at
from ..commit import conclude, write_camera
from ..rehearsal import Rehearsal
from ..saved.film import film_of, is_among
from ..ui.viewports import all_viewports, is_in_camera_view, look_through
from .standing import directors_cameras, is_changed, is_directors_marker, settings_digest


def spent_cameras(scene: Any, frames: range, kept: Sequence[Object], treatment: Treatment) -> list[Object]:
    """The director's cameras that nothing will need, once some frames are shot on the `kept` ones and on new ones."""
    named = {*treatment.offered, *(note.camera for note in treatment.notes)}
    start = min(frame_of_cut(scene, frames[0]), frames[0])
    elsewhere = {shot.camera for shot in marked_shots(scene) if shot.first < start or shot.last > frames[-1]}
    needed = {*kept, *elsewhere}
    unused = [camera for camera in directors_cameras(scene) if camera not in needed and camera.name not in named]
    return [camera for camera in unused if not is_changed(scene, camera)]


def write_edit(
    scene: Any, frames: range, cuts: Sequence[tuple[int, str]], rehearsals: Sequence[Rehearsal], spent: Sequence[Object]
) -> None:
    """Each cut has its frame and the name of its camera, which is a rehearsal's or is in the scene."""
    film = film_of(scene)
    beside = _cuts_beside(scene, frames)
    if cuts and beside and beside[-1][0] == frames.stop and beside[-1][1].name == cuts[-1][1]:
        beside.pop()  # the last shot simply goes on
    looking = [space for space in all_viewports() if is_in_camera_view(space)]
    _remove_markers(scene, frames, spent)
    _remove_cameras(scene, spent)
    written = [write_camera(scene, rehearsal) for rehearsal in rehearsals]
    for frame, camera in [*beside, *((frame, scene.objects[name]) for frame, name in cuts)]:
        marker = marker_at(scene, frame)
        if not marker or marker.camera != camera:
            cut_to(scene, camera, frame)
            row = film.markers.add()
            row.name = camera.name
            row.camera = camera
            row.time = marker_at(scene, frame).frame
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


def _remove_markers(scene: Any, frames: range, spent: Sequence[Object]) -> None:
    """A marker that the user has named stays, without its camera, and is listed among the former cuts."""
    film = film_of(scene)
    made = directors_cameras(scene)
    own = range(min(frame_of_cut(scene, frames[0]), frames[0]), frames.stop)
    for marker in list(scene.timeline_markers):
        is_ours = marker.camera in made or is_directors_marker(scene, marker)
        is_orphan = not marker.camera and is_among(film.markers, marker)
        if (is_ours and frame_of(scene, marker) in own) or marker.camera in spent or is_orphan:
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


def _remove_cameras(scene: Any, spent: Sequence[Any]) -> None:
    """A camera that the user deleted is only held by our pointer, and goes too. Another scene keeps its own."""
    film = film_of(scene)
    made = directors_cameras(scene)
    deleted = [row.camera for row in film.cameras if row.camera and not row.camera.users_collection]
    for index in reversed(range(len(film.cameras))):
        if film.cameras[index].camera in spent or film.cameras[index].camera not in made:
            film.cameras.remove(index)
    shared = [camera for camera in spent if len(camera.users_scene) > 1]
    for camera in shared:
        if camera.name in scene.collection.objects:
            scene.collection.objects.unlink(camera)
    gone = [camera for camera in [*spent, *deleted] if camera not in shared]
    blocks = list(gone)
    for camera in gone:
        action = camera.camerai.action
        if camera.data.users == 1:
            blocks.append(camera.data)
        if action and action.users <= 2:  # the camera plays it, and its settings point to it
            blocks.append(action)
    bpy.data.batch_remove(blocks)
