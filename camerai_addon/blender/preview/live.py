"""Keeps a draft of the panel's shot in the viewports, for as long as Live Preview is on.

A changed setting is drafted at once. An edit to the scene must be read again, so it waits until the user pauses.
"""

import time
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...support.errors import CameraiError
from ..camera.basis import Reader, format_digest, lens_digest, unkeyed_settings
from ..camera.keys import has_whole_bake
from ..camera.staleness import why_outdated, why_stale
from ..capture import cache
from ..data.digests import keys_digest
from ..saved.shot import current_camera, load_look
from ..ui.selection import NO_TARGET, hold_target, panel_settings, panel_shot, picked_target
from ..ui.time_slicing import is_working
from ..ui.viewports import all_viewports, is_in_camera_view, look_through, open_viewports
from . import stand_in
from .drafting import Draft, Drafter

_PAUSE = 0.3  # seconds
_CALM_MODES = ("OBJECT", "POSE")  # reading the scene would take the user out of the others


@dataclass
class Preview:
    """A `draft` is shown unless the bake is up to date. `trouble` says why there can be neither."""

    drafter: Drafter = field(default_factory=Drafter)
    draft: Draft | None = None
    trouble: str = ""
    is_behind: bool = False  # whether it waits for a pause
    asked: Any = None  # the settings that the draft is of
    read: Any = None  # stands for the scene that it is of
    seen: Any = None  # the same with the frame, at the last look
    changed_at: float = 0.0
    waiting_views: list[int] = field(default_factory=list)  # the addresses of viewports that are to look through it


@dataclass
class _State:
    preview: Preview | None = None


_state = _State()


def preview() -> Preview | None:
    """The preview, while it is on."""
    return _state.preview


def switch_on(space: Any = None) -> None:
    """The viewport `space` is taken to the camera, once there is one."""
    if not _state.preview:
        _state.preview = Preview()
        bpy.app.handlers.frame_change_post.append(_follow_frame)
    if space:
        _state.preview.waiting_views.append(space.as_pointer())


@persistent
def switch_off(*_: Any) -> None:
    if _state.preview or stand_in.stand_in():
        with cache.own_edits():
            withdraw()
    if _state.preview:
        bpy.app.handlers.frame_change_post.remove(_follow_frame)
    _state.preview = None
    hold_target(None)


@persistent
def withdraw(*_: Any) -> None:
    """Takes the stand-in out of Blender. While the preview is on, the next `refresh` brings it back.

    It is also needed while the preview is off, since an undo step or an autosave may have a stand-in in it.
    """
    camera = stand_in.stand_in()
    if camera and _state.preview:
        looking = [space for space in all_viewports() if space.camera == camera and is_in_camera_view(space)]
        _state.preview.waiting_views += [space.as_pointer() for space in looking]
    stand_in.remove()


@persistent
def _start_afresh(*_: Any) -> None:
    """An undo frees the objects that the drafter holds."""
    withdraw()
    if _state.preview:
        _state.preview = Preview(waiting_views=_state.preview.waiting_views)


def refresh(context: Any) -> bool:
    """Brings the preview up to date, if it is on. Says whether there is anything new to draw."""
    if not (own := _state.preview):
        return False
    before = (own.draft, own.trouble, own.is_behind)
    camera = current_camera(context.scene)
    try:
        _redraft(own, context, camera)
    except CameraiError as error:
        own.draft = None
        own.trouble = str(error)
    is_new = own.draft is not before[0] or bool(own.draft) != bool(stand_in.stand_in())
    if is_new or (own.draft and stand_in.viewports_to_attach()):
        with cache.own_edits():
            if own.draft:
                stand_in.show(own.draft, camera, context.scene.frame_current)
            else:
                stand_in.remove()
    for space in open_viewports():
        if space.camera and space.as_pointer() in own.waiting_views:
            look_through(space)
            own.waiting_views = [address for address in own.waiting_views if address != space.as_pointer()]
    return is_new or (own.trouble, own.is_behind) != before[1:]


def _redraft(own: Preview, context: Any, camera: Any) -> None:
    scene = context.scene
    hold_target(picked_target(context))
    if not picked_target(context):
        own.asked = None
        raise CameraiError(NO_TARGET)
    if camera and _is_up_to_date(scene, camera):
        own.draft = None
        own.asked = None
        own.trouble = ""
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
    has_left = bool(own.draft) and not own.draft.serves(frame)
    if asked == own.asked and not (is_edited or has_left):
        own.is_behind = False
        return
    own.is_behind = _must_wait(own, context, is_edited, has_left)
    if own.is_behind:
        return
    own.asked = asked  # first, so that a shot which cannot be drafted is not tried over and over
    own.read = state
    if is_edited:
        own.drafter.forget()
    own.draft = own.drafter.draft(shot, camera, frame)
    own.trouble = ""


def _must_wait(own: Preview, context: Any, is_edited: bool, has_left: bool) -> bool:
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
    settings = panel_settings(context)
    reader = Reader()
    keyed = [camera, camera.data] if camera else [scene]
    return (
        scene.session_uid,
        reader.fingerprint(scene, picked_target(context)),
        reader.set_digest(scene, settings),
        reader.named_digests(scene, settings),
        format_digest(scene),
        [keys_digest(holder) for holder in keyed],
        [(marker.name, marker.frame) for marker in scene.timeline_markers],
        (scene.frame_start, scene.frame_end),  # unchecked, since a shot may have its own range in too long a scene
        (scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end),
    )


@persistent
def _follow_frame(scene: Any, _: Any = None) -> None:
    own = _state.preview
    if own and own.draft and scene == bpy.context.scene and not (is_working() or bpy.app.is_job_running("RENDER")):
        stand_in.pose(own.draft, scene.frame_current)


HANDLERS = {
    "save_pre": withdraw,
    "load_pre": switch_off,
    "load_post": withdraw,
    "undo_pre": _start_afresh,
    "redo_pre": _start_afresh,
    "undo_post": withdraw,
    "redo_post": withdraw,
}
