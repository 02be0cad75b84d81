"""Keeps the window in step with the playhead: the panel's shot, the live preview, and which cameras are drawn.

It runs on a timer and not at each frame, so a script's own `frame_set` never changes the panel's camera under it.
"""

import time
import traceback
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..camera.basis import catch_up, format_digest
from ..camera.markers import marked_shot_at, shown_runs
from ..data.cache import edits_noticed
from ..data.viewports import all_viewports, is_in_camera_view, open_viewports, redraw_viewports
from ..saved.shot import current_camera
from . import live_preview
from .live_preview import preview_camera
from .time_slicing import is_working

_INTERVAL = 0.1  # seconds
_LIVE_INTERVAL = 0.02
_PAUSE = 0.15

_cleared: set[int] = set()  # the addresses of the viewports in which the add-on has hidden the cameras


@dataclass
class _Seen:
    """The playhead at the last look, and the first frame and the camera of the shot that was there."""

    frame: int | None = None
    shot: tuple[int, int] | None = None
    news: Any = None  # stands for all that the sidebar was last drawn from
    edits: int = 0
    edited_at: float | None = None  # while edits are waiting to be taken in


_seen = _Seen()


def tick() -> float:
    """The timer's function. Returns the seconds until it is to be called again."""
    windows = bpy.context.window_manager.windows
    if windows and not (is_working() or bpy.app.is_job_running("RENDER")):
        with bpy.context.temp_override(window=windows[0]):  # a timer has no window, and so not its view layer
            has_followed = follow_playhead(bpy.context.scene)
            has_caught_up = catch_up_after_a_pause(time.monotonic())
            if _has_news(bpy.context.scene) or has_followed or has_caught_up:
                redraw_viewports("UI")
            _refresh_preview()
            hide_cameras_in_shots(bpy.context)
    return _LIVE_INTERVAL if live_preview.current() else _INTERVAL


def _refresh_preview() -> None:
    try:
        has_changed = live_preview.refresh(bpy.context)
    except Exception:  # Blender would drop the timer, and the viewports would be left on a preview for good
        traceback.print_exc()
        live_preview.switch_off()
        has_changed = True
    if has_changed:
        redraw_viewports("UI", "WINDOW")


def follow_playhead(scene: Any) -> bool:
    """Gives the panel the camera that the playhead is on. Says whether that is on another shot than at the last look.

    A camera that is not in the cut stays in the panel until the playhead crosses a cut, so that it can be worked on.
    """
    marked = marked_shot_at(scene, scene.frame_current)
    shown = marked.camera if marked else scene.camera
    shot = (marked.first if marked else 0, shown.session_uid) if shown else None
    camera = current_camera(scene)
    is_another = shot != _seen.shot
    has_moved = scene.frame_current != _seen.frame
    is_first_look = _seen.frame is None
    _seen.shot = shot
    _seen.frame = scene.frame_current
    if shown == camera or not shown or shown.type != "CAMERA" or not (marked or shown.camerai.version):
        return is_another
    if shown_runs(scene, camera):
        follows = is_another or has_moved
    else:  # a bake that has just made it the scene's camera may also have changed the cut
        follows = is_another and camera != scene.camera and bool(marked or not is_first_look)
    if follows:
        scene.camerai.camera = shown
        return True
    return is_another


def catch_up_after_a_pause(now: float) -> bool:
    """Has the verdicts take in the edits, once there has been none for a moment. Says whether they just did."""
    if edits_noticed() != _seen.edits:
        _seen.edits = edits_noticed()
        _seen.edited_at = now
    if _seen.edited_at is None or now - _seen.edited_at < _PAUSE:
        return False
    _seen.edited_at = None
    catch_up()
    return True


def _has_news(scene: Any) -> bool:
    """Whether the list may have changed. Blender redraws a sidebar for few of the edits that do that."""
    cuts = [(marker.frame, marker.camera and marker.camera.session_uid) for marker in scene.timeline_markers]
    news = (cuts, scene.frame_start, scene.frame_end, scene.use_preview_range, format_digest(scene))
    is_new = news != _seen.news
    _seen.news = news
    return is_new


@persistent
def _forget(*_: Any) -> None:
    _seen.frame = None
    _seen.shot = None


def hide_cameras_in_shots(context: Any) -> None:
    """Hides cameras in each viewport that looks through a shot, since their wireframes would cross the picture.

    A hidden camera cannot be moved, and has no background image, so none is hidden while either is wanted.
    """
    active = context.view_layer.objects.active
    is_in_hand = bool(active) and active.type == "CAMERA" and active.select_get()
    is_wanted = context.scene.camerai.hide_cameras and not is_in_hand
    for space in open_viewports():
        if not (is_wanted and _looks_through_a_shot(space)):
            _show(space)
        elif space.show_object_viewport_camera and space.as_pointer() not in _cleared:
            space.show_object_viewport_camera = False
            _cleared.add(space.as_pointer())


@persistent
def show_cameras(*_: Any) -> None:
    """Puts every viewport back as the user had it, which is how it must be saved."""
    for space in all_viewports() if _cleared else ():
        _show(space)
    _cleared.clear()


def _looks_through_a_shot(space: Any) -> bool:
    camera = space.camera
    if not (is_in_camera_view(space) and camera and camera.type == "CAMERA"):
        return False
    has_background = camera.data.show_background_images and len(camera.data.background_images)
    return camera == preview_camera() or bool(camera.camerai.version and not has_background)


def _show(space: Any) -> None:
    if space.as_pointer() in _cleared:
        space.show_object_viewport_camera = True
        _cleared.remove(space.as_pointer())


HANDLERS = {"load_post": _forget, "save_pre": show_cameras, "load_pre": show_cameras}
