"""Hides cameras in a viewport while it looks through a shot, since the others' wireframes would cross the picture."""

from typing import Any

from bpy.app.handlers import persistent

from ..preview.stand_in import stand_in
from .viewports import all_viewports, is_in_camera_view, open_viewports

_cleared: set[int] = set()  # the addresses of the viewports in which we have hidden them


def keep_clear(context: Any) -> None:
    """A hidden camera cannot be moved, and has no background image, so none is hidden while that is wanted."""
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
def show_all(*_: Any) -> None:
    """Puts every viewport back as the user had it, which is how it must be saved."""
    for space in all_viewports() if _cleared else ():
        _show(space)
    _cleared.clear()


def _looks_through_a_shot(space: Any) -> bool:
    camera = space.camera
    if not (is_in_camera_view(space) and camera and camera.type == "CAMERA"):
        return False
    has_background = camera.data.show_background_images and len(camera.data.background_images)
    return camera == stand_in() or bool(camera.camerai.version and not has_background)


def _show(space: Any) -> None:
    if space.as_pointer() in _cleared:
        space.show_object_viewport_camera = True
        _cleared.remove(space.as_pointer())


HANDLERS = {"save_pre": show_all, "load_pre": show_all}
