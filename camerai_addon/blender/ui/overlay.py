"""What the viewport shows of a shot: its path, mount, pins, face, blocked sights and framing, and any preview."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from ...audit.trace import GRADES
from ...geometry.arrays import TINY, UP, Floats, length, split, transform
from ...geometry.pose import around
from ...scene.subject import TARGET
from ...shot.mounts import DEFAULT_MOUNT, ramp_over
from ...shot.profile import Profile
from ...support.errors import CameraiError
from ..camera.basis import why_outdated
from ..camera.markers import listed_frames
from ..data.timeline import frame_rate
from ..preview_planner import Preview
from ..saved.pins import last_seen
from ..saved.profile import load_profile
from ..saved.report import decoded, decoded_face, decoded_mounts
from ..saved.shot import in_scene, shown_camera
from . import live_preview
from .live_preview import preview_camera

_WHITE = (1.0, 1.0, 1.0, 1.0)
_GREY = (0.5, 0.5, 0.5, 0.5)  # for a path that is out of date
_SHADE = (0.0, 0.0, 0.0, 0.5)
_BLUE = (0.3, 0.85, 1.0, 1.0)  # for the mount, and a preview's path
_YELLOW = (1.0, 0.8, 0.2, 1.0)  # for the subject
_TEXT = 11  # pixels at a UI scale of 1. Margins and marks go by it too.

_SPLAY = 0.3  # how far out a tripod's feet are, as a share of its height
_GAUGE = 0.6  # between a dolly's rails, in the camera's own size in the viewport
_SLEEPERS = 12
_TAIL = 0.25  # of a crane's arm, behind its pivot

_COLOURS = np.array([(*colour, 1) for colour in GRADES.values()], np.float32)
_FAINT = [1, 1, 1, 0.35]  # for what is behind the set, and for other frames' lines of sight
_PYRAMID_EDGES = [0, 1, 0, 2, 0, 3, 0, 4, 1, 2, 2, 3, 3, 4, 4, 1]  # of its tip, and then its four corners
_EYES_APART = 0.5  # of the head's size
_SIGHT_LINES = 200
_CUT = 20.0  # times the usual step

_PLAN = 110.0  # pixels along the side of the plan, at a UI scale of 1
_CORNER = (61.0, 118.0)  # pixels from the top left, which is under the name of the view


def draw_lines(ends: Floats, colours: Any, width: float, behind_the_set: bool = True) -> None:
    if not len(ends):
        return
    shader: Any = gpu.shader.from_builtin("POLYLINE_FLAT_COLOR")
    colours = np.ascontiguousarray(np.broadcast_to(colours, (len(ends), 4)), np.float32)
    vertices: Any = {"pos": np.ascontiguousarray(ends, np.float32), "color": colours}
    batch = batch_for_shader(shader, "LINES", vertices)
    region = bpy.context.region
    shader.uniform_float("viewportSize", (region.width, region.height))
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE" if behind_the_set else "LESS_EQUAL")
    batch.draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def draw_label(text: str, spot: Any, colour: tuple[float, ...]) -> None:
    scale = bpy.context.preferences.system.ui_scale
    blf.size(0, _TEXT * scale)
    blf.color(0, *colour)
    blf.position(0, spot[0] + 4 * scale, spot[1] + 4 * scale, 0)
    blf.draw(0, text)


def draw_in_scene() -> None:
    context: Any = bpy.context
    _draw_preview_in_scene(context)
    if not (camera := _camera(context)) or _looks_through(context, camera):
        return
    trace, path, sights = _shapes(camera.camerai.trace)
    now = trace[(trace["frame"] == context.scene.frame_current) & ~np.isnan(trace["block"][:, 0])]
    corners = np.array([(0, 0, 0), *camera.data.view_frame(scene=context.scene)])
    pyramid = corners[_PYRAMID_EDGES] * camera.data.display_size
    pins = [transform(np.array(last_seen(row)), pyramid) for row in camera.camerai.pins]
    draw_lines(np.reshape(pins, (-1, 3)), _WHITE, 2)
    if why_outdated(context.scene, camera):
        draw_lines(path[0], _GREY, 2)
        return
    draw_lines(path[0], path[1] * _FAINT, 2)
    draw_lines(*path, 4, behind_the_set=False)
    draw_lines(sights[0], sights[1] * _FAINT, 1)
    draw_lines(*_sights(now), 3)
    draw_lines(_face_marks(context.scene, camera), _YELLOW, 3)
    draw_lines(_mount_now(context.scene, camera), _BLUE, 3)


def draw_on_screen() -> None:
    context: Any = bpy.context
    _draw_preview_on_screen(context)
    if not (camera := _camera(context)):
        return
    if _looks_through(context, camera):
        _draw_framing(context, camera, context.space_data.camera)
        return
    marks = _face_marks(context.scene, camera)
    spot = location_3d_to_region_2d(context.region, context.region_data, marks[1]) if len(marks) else None
    if spot and not why_outdated(context.scene, camera):
        draw_label(f"Face: {camera.camerai.found_head or 'a guess'}", spot, _YELLOW)
    for row in camera.camerai.pins:
        if spot := location_3d_to_region_2d(context.region, context.region_data, last_seen(row).translation):
            draw_label(f"Pin {row.frame}", spot - _TEXT * Vector((2, 3)), _WHITE)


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


def _looks_through(context: Any, camera: Any) -> bool:
    return context.region_data.view_perspective == "CAMERA" and context.space_data.camera in (camera, preview_camera())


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
        cross = middle + np.maximum(_TEXT / span, [room, 0]) * np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
        draw_lines(np.pad(low + span * np.vstack([box, cross]), [(0, 0), (0, 1)]), _YELLOW, 2)
        draw_label(
            "Subject" if role == TARGET else role.title(), low + span * (middle + half * np.array([-1, 1])), _YELLOW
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


def _draw_preview_in_scene(context: Any) -> None:
    if (preview := _preview(context)) and not _looks_through(context, preview_camera()):
        eyes = preview.channels[:, :3]
        now = preview.row_at(context.scene.frame_current)
        draw_lines(_ends(eyes), _BLUE, 3)
        draw_lines(np.array([eyes[now], preview.course[now]]), _BLUE, 1)


def _draw_preview_on_screen(context: Any) -> None:
    if not (live := live_preview.current()):
        return
    scale = context.preferences.system.ui_scale
    corner = np.array([_CORNER[0] * scale, context.region.height - _CORNER[1] * scale])
    draw_label(f"Live preview: {_status(live)}", corner, _BLUE)
    if not (preview := _preview(context)):
        return
    now = preview.row_at(context.scene.frame_current)
    if _looks_through(context, preview_camera()):
        _draw_plan(preview, now, corner, scale)
    elif spot := location_3d_to_region_2d(context.region, context.region_data, preview.channels[now, :3].tolist()):
        draw_label("Preview", spot, _BLUE)


def _status(live: live_preview.LivePreview) -> str:
    if live.is_behind:
        return "waiting for a pause, in Object or Pose Mode"
    if preview := live.preview:
        return f"frames {preview.frames[0]}–{preview.frames[-1]}, {preview.mount} mount. Bake to keep it"
    return live.error or "as baked. Change a setting to preview it"


def _preview(context: Any) -> Preview | None:
    live = live_preview.current()
    return live.preview if live and context.space_data.overlay.show_overlays else None


def _draw_plan(preview: Preview, now: int, corner: Floats, scale: float) -> None:
    """The path and the subject's course from above, since a camera cannot see its own path."""
    points = np.stack([preview.channels[:, :2], preview.course[:, :2]])
    low = points.min(axis=(0, 1))
    high = points.max(axis=(0, 1))
    middle = corner + scale * (_PLAN + _TEXT / 2) / 2 * np.array([1, -1])
    zoom = scale * (_PLAN - _TEXT) / max((high - low).max(), TINY)
    path, course = np.pad(middle + zoom * (points - (low + high) / 2), [(0, 0), (0, 0), (0, 1)])
    across = scale * np.array([(-_PLAN / 2, 0), (_PLAN / 2, 0)])
    draw_lines(np.pad(middle + across, [(0, 0), (0, 1)]), _SHADE, _PLAN)
    draw_lines(_ends(course), _YELLOW, 2)
    draw_lines(_ends(path), _BLUE, 2)
    draw_lines(np.array([path[now], course[now]]), _BLUE, 1)
    for spot, colour in ((path[now], _BLUE), (course[now], _YELLOW)):
        draw_lines(spot + scale * _TEXT / 4 * np.array([(-1, 0, 0), (1, 0, 0)]), colour, _TEXT / 2)


def _ends(points: Floats) -> Floats:
    """The ends (2k, 3) of the lines through some points (k + 1, 3)."""
    return np.repeat(points, 2, axis=0)[1:-1]


def mount_lines(mount: str, marks: Floats, eye: Floats, size: float) -> Floats:
    """The ends (k, 3) of the lines for a mount with its marks (2, 3), whose camera is at an eye (3,)."""
    if np.isnan(marks).any():
        return np.empty((0, 3))
    if mount == "dolly":
        return _track(marks, eye, size)
    top, foot = marks
    if mount == "crane":
        return np.vstack([_legs(top, foot), top + _TAIL * (top - eye), eye])
    return _legs(top, foot)


def _legs(top: Floats, foot: Floats) -> Floats:
    feet = foot + around(np.arange(3) * 2 * np.pi / 3, _SPLAY * length(top - foot), 0.0)
    return np.stack([np.broadcast_to(top, feet.shape), feet, feet, np.roll(feet, 1, axis=0)], axis=1).reshape(-1, 3)


def _track(marks: Floats, eye: Floats, size: float) -> Floats:
    """Two rails with sleepers, a little longer than the move, and a post up to the camera."""
    along, travel = split(marks[1] - marks[0])
    if not travel:
        along = np.array([1.0, 0, 0])
    down = _GAUGE / 2 * size * UP
    across = _GAUGE * size / 2 * np.cross(along, UP)
    middles = np.linspace(marks[0] - size / 2 * along, marks[1] + size / 2 * along, _SLEEPERS) - down
    sleepers = np.stack([middles - across, middles + across], axis=1)
    rails = sleepers[[0, -1]].swapaxes(0, 1)
    return np.vstack([sleepers.reshape(-1, 3), rails.reshape(-1, 3), eye, eye - down])
