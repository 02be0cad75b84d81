"""Puts an edit in the scene, in place of the director's own cameras and markers, and of nothing else."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Object

from ..camera.markers import cut_to, frame_of, frame_of_cut, is_enabled, marked_shot_at, marked_shots, marker_at
from ..commit import conclude, write_camera
from ..data.viewports import all_viewports, is_in_camera_view, look_through
from ..rehearsal import Rehearsal
from ..saved.film import film_of, is_among
from .idle_cameras import remove_cameras
from .standing import directors_cameras, is_directors_marker, settings_digest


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
