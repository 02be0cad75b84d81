"""The 3D Viewports of the open file."""

from collections.abc import Iterable
from typing import Any

import bpy


def open_viewports() -> list[Any]:
    return _viewports(window.screen for window in bpy.context.window_manager.windows)


def all_viewports() -> list[Any]:
    """The viewports of every workspace."""
    return _viewports(bpy.data.screens)


def is_in_camera_view(space: Any) -> bool:
    return bool(space.region_3d) and space.region_3d.view_perspective == "CAMERA"


def look_through(space: Any) -> None:
    """Takes a viewport to its camera. Any other kind of space is left alone."""
    if getattr(space, "region_3d", None):
        space.region_3d.view_perspective = "CAMERA"


def redraw_viewports(*kinds: str) -> None:
    """Has each open one draw some kinds of its regions again."""
    areas = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    for region in [region for area in areas if area.type == "VIEW_3D" for region in area.regions]:
        if region.type in kinds:
            region.tag_redraw()


def _viewports(screens: Iterable[Any]) -> list[Any]:
    return [space for screen in screens for area in screen.areas for space in area.spaces if space.type == "VIEW_3D"]
