"""Shows a preview of the panel's shot in the viewports, for as long as Live Preview is on.

A changed setting is planned at once. An edit to the scene must be read again, so it waits until the user pauses. Each
viewport has the preview camera as its local camera. That is in no scene, so it never renders and nothing depends on it.
"""

import time
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.app.handlers import persistent
from mathutils import Euler, Matrix

from ...support.errors import CameraiError
from ..camera.basis import lens_digest, scene_basis, unkeyed_settings, why_outdated, why_stale
from ..camera.keys import has_whole_bake
from ..camera.optics import Optics
from ..data import cache
from ..data.digests import keys_digest
from ..data.viewports import all_viewports, is_in_camera_view, look_through, open_viewports
from ..preview_planner import Preview, PreviewPlanner
from ..saved.shot import current_camera, load_look
from .selection import NO_TARGET, hold_target, panel_settings, panel_shot, picked_target
from .time_slicing import is_working

_PAUSE = 0.3  # seconds
_CALM_MODES = ("OBJECT", "POSE")  # reading the scene would take the user out of the others

_NAME = ".CamerAI Preview"  # Blender leaves a name with a dot out of its menus
_LOOKS = (*Optics._fields, "show_passepartout", "passepartout_alpha", "show_composition_thirds", "show_safe_areas")

# The addresses of the viewports that have the preview camera. Blender replaces it when their scene is switched.
_attached: set[int] = set()


@dataclass
class LivePreview:
    """A `preview` is shown unless the bake is up to date. `error` says why there can be neither."""

    planner: PreviewPlanner = field(default_factory=PreviewPlanner)
    preview: Preview | None = None
    error: str = ""
    is_behind: bool = False  # whether it waits for a pause
    asked: Any = None  # the settings that the preview is of
    read: Any = None  # stands for the scene that it is of
    seen: Any = None  # the same with the frame, at the last look
    changed_at: float = 0.0
    waiting_views: list[int] = field(default_factory=list)  # the addresses of viewports that are to look through it


@dataclass
class _State:
    live: LivePreview | None = None


_state = _State()


def current() -> LivePreview | None:
    """The state of Live Preview, while that is on."""
    return _state.live


def switch_on(space: Any = None) -> None:
    """The viewport `space` is taken to the camera, once there is one."""
    if not _state.live:
        _state.live = LivePreview()
        bpy.app.handlers.frame_change_post.append(_follow_frame)
    if space:
        _state.live.waiting_views.append(space.as_pointer())


@persistent
def switch_off(*_: Any) -> None:
    if _state.live or preview_camera():
        with cache.own_edits():
            withdraw()
    if _state.live:
        bpy.app.handlers.frame_change_post.remove(_follow_frame)
    _state.live = None
    hold_target(None)


@persistent
def withdraw(*_: Any) -> None:
    """Takes the preview camera out of Blender. While the preview is on, the next `refresh` brings it back.

    It is also needed while the preview is off, since an undo step or an autosave may have a preview camera in it.
    """
    camera = preview_camera()
    if camera and _state.live:
        looking = [space for space in all_viewports() if space.camera == camera and is_in_camera_view(space)]
        _state.live.waiting_views += [space.as_pointer() for space in looking]
    _remove_camera()


@persistent
def _start_afresh(*_: Any) -> None:
    """Drops the planner before an undo, which frees the objects that it holds."""
    withdraw()
    if _state.live:
        _state.live = LivePreview(waiting_views=_state.live.waiting_views)


def refresh(context: Any) -> bool:
    """Brings the preview up to date, if it is on. Says whether there is anything new to draw."""
    if not (own := _state.live):
        return False
    before = (own.preview, own.error, own.is_behind)
    camera = current_camera(context.scene)
    try:
        _plan_again(own, context, camera)
    except CameraiError as error:
        own.preview = None
        own.error = str(error)
    is_new = own.preview is not before[0] or bool(own.preview) != bool(preview_camera())
    if is_new or (own.preview and _viewports_to_attach()):
        with cache.own_edits():
            if own.preview:
                _show_camera(own.preview, camera, context.scene.frame_current)
            else:
                _remove_camera()
    for space in open_viewports():
        if space.camera and space.as_pointer() in own.waiting_views:
            look_through(space)
            own.waiting_views = [address for address in own.waiting_views if address != space.as_pointer()]
    return is_new or (own.error, own.is_behind) != before[1:]


def _plan_again(own: LivePreview, context: Any, camera: Any) -> None:
    scene = context.scene
    hold_target(picked_target(context))
    if not picked_target(context):
        own.asked = None
        raise CameraiError(NO_TARGET)
    if camera and _is_up_to_date(scene, camera):
        own.preview = None
        own.asked = None
        own.error = ""
        own.is_behind = False
        return
    frame = scene.frame_current
    state = _scene_state(context, camera)
    if own.seen and own.seen != (state, frame):
        own.changed_at = time.monotonic()
    own.seen = (state, frame)
    try:
        shot = panel_shot(context, **unkeyed_settings(panel_settings(context)))
    except CameraiError:
        own.asked = None
        raise
    asked = (shot, load_look(camera), lens_digest(camera) if camera else 0)
    is_edited = state != own.read
    has_left = bool(own.preview) and not own.preview.serves(frame)
    if asked == own.asked and not (is_edited or has_left):
        own.is_behind = False
        return
    own.is_behind = _must_wait(own, context, is_edited, has_left)
    if own.is_behind:
        return
    own.asked = asked  # first, so that a shot which cannot be previewed is not tried over and over
    own.read = state
    if is_edited:
        own.planner = PreviewPlanner()
    own.preview = own.planner.plan(shot, camera, frame)
    own.error = ""


def _must_wait(own: LivePreview, context: Any, is_edited: bool, has_left: bool) -> bool:
    windows = context.window_manager.windows
    is_dragging = any(one.bl_idname.startswith("TRANSFORM_OT") for window in windows for one in window.modal_operators)
    if is_dragging or context.mode not in _CALM_MODES:
        return True
    if any(window.screen.is_animation_playing and not window.screen.is_scrubbing for window in windows):
        return False  # no pause will come
    is_first = own.read is None
    return (is_edited or has_left) and not is_first and time.monotonic() - own.changed_at < _PAUSE


def _is_up_to_date(scene: Any, camera: Any) -> bool:
    has_verdict = has_whole_bake(camera) and camera.camerai.verdict
    return bool(has_verdict) and not (why_stale(scene, camera) or why_outdated(scene, camera))


def _scene_state(context: Any, camera: Any) -> Any:
    """Stands for all that a survey reads, apart from the shot's plain settings."""
    scene = context.scene
    keyed = [camera, camera.data] if camera else [scene]
    return (
        scene.session_uid,
        scene_basis(scene, panel_settings(context), picked_target(context)),
        [keys_digest(holder) for holder in keyed],
        [(marker.name, marker.frame) for marker in scene.timeline_markers],
        (scene.frame_start, scene.frame_end),  # unchecked, since a shot may have its own range in too long a scene
        (scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end),
    )


@persistent
def _follow_frame(scene: Any, _: Any = None) -> None:
    own = _state.live
    if own and own.preview and scene == bpy.context.scene and not (is_working() or bpy.app.is_job_running("RENDER")):
        _pose_camera(own.preview, scene.frame_current)


HANDLERS = {
    "save_pre": withdraw,
    "load_pre": switch_off,
    "load_post": withdraw,
    "undo_pre": _start_afresh,
    "redo_pre": _start_afresh,
    "undo_post": withdraw,
    "redo_post": withdraw,
}


def preview_camera() -> Any:
    """The camera that viewports look through during a live preview, if there is one."""
    return bpy.data.objects.get((_NAME, None))


def _show_camera(preview: Preview, like: Any, frame: int) -> None:
    """Has the open viewports look through a preview, but for those with a local camera of the user's.

    It has the sensor and the guides of the camera `like`, if that is given.
    """
    camera: Any = preview_camera() or bpy.data.objects.new(_NAME, bpy.data.cameras.new(_NAME))
    for name in _LOOKS:
        setattr(camera.data, name, getattr(like.data, name) if like else camera.data.bl_rna.properties[name].default)
    for name, value in preview.optics.items():
        setattr(camera.data, name, value)
    _pose_camera(preview, frame)
    for space in _viewports_to_attach():
        space.use_local_camera = True  # first, or the scene would get the camera too
        space.camera = camera
        _attached.add(space.as_pointer())


def _viewports_to_attach() -> list[Any]:
    """The open viewports that do not have the preview camera yet, or no longer."""
    camera = preview_camera()
    free = [space for space in open_viewports() if not space.use_local_camera or space.as_pointer() in _attached]
    return [space for space in free if not (camera and space.camera == camera and space.use_local_camera)]


def _pose_camera(preview: Preview, frame: int) -> None:
    """Puts the preview camera where the preview is at a frame, or at the nearest that it has."""
    if not (camera := preview_camera()):
        return
    row = preview.row_at(frame)
    channels = preview.channels[row].tolist()
    camera.matrix_world = Matrix.LocRotScale(channels[:3], Euler(channels[3:]), None)
    camera.data.lens = preview.lenses[row]


def _remove_camera() -> None:
    """Gives the viewports back to the scene's camera, and deletes the preview camera."""
    camera = preview_camera()
    for space in all_viewports() if camera or _attached else ():
        if space.as_pointer() in _attached or (camera and space.camera == camera):
            space.camera = bpy.context.scene.camera  # which Blender itself does only in a workspace that is open
            space.use_local_camera = False
    _attached.clear()
    if leftovers := [block for block in (camera, bpy.data.cameras.get((_NAME, None))) if block]:
        bpy.data.batch_remove(leftovers)
