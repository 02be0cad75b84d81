"""What the viewport shows of the shot: its path, mount and pins, the face, what blocks the view, and the framing."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from ...audit.trace import GRADES
from ...geometry.arrays import UP, Floats, length, transform
from ...scene.subject import TARGET
from ...shot.mounts import DEFAULT_MOUNT
from ...shot.profile import Profile
from ...shot.ramps import ramp_over
from ...support.errors import CameraiError
from ..camera.shot_list import listed_frames
from ..camera.staleness import why_outdated
from ..data.timeline import frame_rate
from ..preview.stand_in import stand_in
from ..saved.mount_trace import decoded_mounts
from ..saved.pins import last_seen
from ..saved.profile import load_profile
from ..saved.report import decoded, decoded_face
from ..saved.shot import in_scene, shown_camera
from .drawing import draw_label, draw_lines
from .mount_shapes import mount_lines
from .time_slicing import is_working

_COLOURS = np.array([(*colour, 1) for colour in GRADES.values()], np.float32)
_PIN = (1.0, 1.0, 1.0, 1.0)
_MOUNT = (0.55, 0.75, 1.0, 1.0)
_OUTDATED = (0.6, 0.6, 0.6, 0.5)
_GUIDE = (1.0, 0.8, 0.2, 0.9)
_FAINT = [1, 1, 1, 0.35]  # for what is behind the set, and for other frames' lines of sight
_PYRAMID = np.array([(0, 0, 0), (-1, -0.6, -2), (1, -0.6, -2), (1, 0.6, -2), (-1, 0.6, -2)])
_PYRAMID_EDGES = [0, 1, 0, 2, 0, 3, 0, 4, 1, 2, 2, 3, 3, 4, 4, 1]
_PIN_SIZE = 0.4  # of the camera's own size in the viewport
_EYES_APART = 0.5  # of the head's size
_SIGHT_LINES = 200
_CUT = 20.0  # times the usual step

_held: dict[int, bool] = {}  # the last answer of `_holds` for each camera


def draw_in_scene() -> None:
    context: Any = bpy.context
    if not (camera := _camera(context)) or _looks_through(context, camera):
        return
    trace, path, sights = _shapes(camera.camerai.trace)
    now = trace[(trace["frame"] == context.scene.frame_current) & ~np.isnan(trace["block"][:, 0])]
    pyramid = _PYRAMID[_PYRAMID_EDGES] * _PIN_SIZE * camera.data.display_size
    pins = [transform(np.array(last_seen(row)), pyramid) for row in camera.camerai.pins]
    draw_lines(np.reshape(pins, (-1, 3)), _PIN, 2)
    if not _holds(context.scene, camera):
        draw_lines(path[0], _OUTDATED, 2)
        return
    draw_lines(path[0], path[1] * _FAINT, 2)
    draw_lines(*path, 4, behind_the_set=False)
    draw_lines(sights[0], sights[1] * _FAINT, 1)
    draw_lines(*_sights(now), 3)
    draw_lines(_face_marks(context.scene, camera), _GUIDE, 2.5)
    draw_lines(_mount_now(context.scene, camera), _MOUNT, 2.5)


def draw_on_screen() -> None:
    context: Any = bpy.context
    if not (camera := _camera(context)):
        return
    if _looks_through(context, camera):
        _draw_framing(context, camera, context.space_data.camera)
        return
    marks = _face_marks(context.scene, camera)
    if (
        len(marks)
        and _holds(context.scene, camera)
        and (spot := location_3d_to_region_2d(context.region, context.region_data, marks[1]))
    ):
        draw_label(f"Face: {camera.camerai.found_head or 'a guess'}", spot, _GUIDE)
    for row in camera.camerai.pins:
        if spot := location_3d_to_region_2d(context.region, context.region_data, last_seen(row).translation):
            draw_label(f"Pin {row.frame}", spot - Vector((20, 30)), _PIN)


def framings(profile: Profile, progress: float) -> dict[str, dict[str, float]]:
    """For each role that has a position or a size, the values of those so far along the ramps."""
    wanted: dict[str, dict[str, float]] = {}
    for one in sorted(profile.constraints, key=lambda one: one.weight):
        if one.kind in ("position", "size") and one.weight:
            values = {key: start + (end - start) * progress for key, (start, end) in one.values.items()}
            wanted.setdefault(one.subject, {}).update(values)
    return wanted


def _camera(context: Any) -> Any:
    camera = in_scene(context.scene, shown_camera(context.scene))
    is_on = context.scene.camerai.show_overlay and context.space_data.overlay.show_overlays
    return camera if is_on and camera and camera.type == "CAMERA" else None


def _holds(scene: Any, camera: Any) -> bool:
    """Whether the camera's last audit holds. That is not worked out again at each frame of a playback."""
    is_busy = is_working() or bpy.context.screen.is_animation_playing
    if not (is_busy and camera.session_uid in _held):
        _held[camera.session_uid] = not why_outdated(scene, camera)
    return _held[camera.session_uid]


def _looks_through(context: Any, camera: Any) -> bool:
    return context.region_data.view_perspective == "CAMERA" and context.space_data.camera in (camera, stand_in())


@lru_cache(maxsize=2)
def _shapes(saved: str) -> tuple[np.ndarray, tuple[Floats, Floats], tuple[Floats, Floats]]:
    """A trace, and the ends and colours of the lines of its path and of its blocked sights."""
    trace = decoded(saved)
    steps = length(np.diff(trace["eye"], axis=0))
    joined = np.flatnonzero(np.diff(trace["frame"]) == 1)
    if len(joined):
        joined = joined[steps[joined] <= _CUT * np.quantile(steps[joined], 0.95)]
    path = trace["eye"][np.add.outer(joined, [0, 1]).ravel()], _COLOURS[trace["grade"][joined + 1].repeat(2)]
    blocked = trace[~np.isnan(trace["block"][:, 0])]
    return trace, path, _sights(blocked[:: 1 + len(blocked) // _SIGHT_LINES])


def _face_marks(scene: Any, camera: Any) -> Floats:
    """The ends (k, 3) of a line along the target's gaze at the current frame, and of one across its eyes."""
    faces = _faces(camera.camerai.face_trace)
    rows = np.flatnonzero(_shapes(camera.camerai.trace)[0]["frame"] == scene.frame_current)
    if not len(rows) or rows[0] >= len(faces):
        return np.empty((0, 3))
    eyes, ahead = faces[rows[0]]
    across = _EYES_APART / 2 * np.cross(ahead - eyes, UP)
    return np.array([eyes, ahead, eyes - across, eyes + across])


def _mount_now(scene: Any, camera: Any) -> Floats:
    """The ends (k, 3) of the lines of the camera's mount, at the baked frame that is nearest to the current one."""
    mounts = _mounts(camera.camerai.mount_trace)
    if not len(mounts):
        return np.empty((0, 3))
    now = mounts[abs(mounts["frame"] - scene.frame_current).argmin()]
    eye = np.array(camera.matrix_world.translation)
    return mount_lines(now["mount"].decode(), now["marks"], eye, camera.data.display_size)


_faces = lru_cache(maxsize=2)(decoded_face)
_mounts = lru_cache(maxsize=2)(decoded_mounts)


def _sights(trace: np.ndarray) -> tuple[Floats, Floats]:
    return np.stack([trace["eye"], trace["block"]], axis=1).reshape(-1, 3), _COLOURS[trace["grade"].repeat(2)]


def _draw_framing(context: Any, camera: Any, viewer: Any) -> None:
    """Draws a cross where each subject's middle should be, in a frame that its width or height should fill.

    Looking room moves the subject to either side, so the cross is that much wider.
    """
    outline = [viewer.matrix_world.normalized() @ corner for corner in viewer.data.view_frame(scene=context.scene)]
    corners = np.array([location_3d_to_region_2d(context.region, context.region_data, one) for one in outline])
    low = corners.min(axis=0)
    span = np.ptp(corners, axis=0)
    for role, x, y, size, room in _wanted(context.scene, camera):
        middle = np.array([x, y])
        half = size / 2
        box = middle + half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])[[0, 1, 1, 2, 2, 3, 3, 0]]
        cross = middle + np.maximum(10 / span, [room, 0]) * np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
        draw_lines(np.pad(low + span * np.vstack([box, cross]), [(0, 0), (0, 1)]), _GUIDE, 1.5)
        draw_label(
            "Subject" if role == TARGET else role.title(), low + span * (middle + half * np.array([-1, 1])), _GUIDE
        )


def _wanted(scene: Any, camera: Any) -> Iterator[Any]:
    settings = camera.camerai
    trace = _shapes(camera.camerai.trace)[0]
    first, last = listed_frames(scene, camera)
    zones = trace["zone"][trace["frame"] == scene.frame_current]
    try:
        if len(zones) and 0 <= zones[0] < len(settings.zones):
            first, last = trace["frame"][trace["zone"] == zones[0]][[0, -1]]
            profile = Profile.from_toml(settings.zones[int(zones[0])].profile)
        else:
            profile = load_profile(settings.profile)
    except CameraiError:  # it is half edited, or the zone goes by its category
        return
    if settings.use_profile:
        mount = settings.profile.mount if settings.mount == DEFAULT_MOUNT else settings.mount
        now = range(scene.frame_current, scene.frame_current + 1)
        progress = float(ramp_over(now, first, last, frame_rate(scene), mount)[0])
        for role, values in framings(profile, progress).items():
            x = values.get("x", 0.5) + settings.screen_x
            y = values.get("y", 0.5) + settings.screen_y
            yield role, x, y, values.get("size", 0) * settings.screen_size, abs(values.get("room", 0))
