"""What the viewport shows of a live preview: that it is one, and its path."""

from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...geometry.arrays import Floats
from ..preview import live
from ..preview.drafting import Draft
from ..preview.stand_in import stand_in
from .drawing import draw_label, draw_lines

_PATH = (0.3, 0.85, 1.0, 1.0)
_COURSE = (1.0, 0.8, 0.2, 1.0)
_BACKING = (0.0, 0.0, 0.0, 0.6)
_PLAN = 110.0  # pixels along the side of the plan, at a UI scale of 1
_CORNER = (61.0, 118.0)  # pixels from the top left, which is under the name of the view
_EDGE = 14.0  # pixels round it


def draw_in_scene() -> None:
    context: Any = bpy.context
    if (draft := _draft(context)) and not _looks_through(context):
        eyes = draft.channels[:, :3]
        now = draft.row_at(context.scene.frame_current)
        draw_lines(_ends(eyes), _PATH, 3)
        draw_lines(np.array([eyes[now], draft.course[now]]), _PATH, 1)


def draw_on_screen() -> None:
    context: Any = bpy.context
    if not (preview := live.preview()):
        return
    scale = context.preferences.system.ui_scale
    corner = np.array([_CORNER[0] * scale, context.region.height - _CORNER[1] * scale])
    draw_label(f"Live preview: {_status(preview)}", corner, _PATH)
    if not (draft := _draft(context)):
        return
    now = draft.row_at(context.scene.frame_current)
    if _looks_through(context):
        _draw_plan(draft, now, corner, scale)
    elif spot := location_3d_to_region_2d(context.region, context.region_data, draft.channels[now, :3].tolist()):
        draw_label("Draft", spot, _PATH)


def _status(preview: live.Preview) -> str:
    if preview.is_behind:
        return "waiting for a pause, in Object or Pose Mode"
    if draft := preview.draft:
        return f"a draft of frames {draft.frames[0]}–{draft.frames[-1]}, {draft.mount} mount. Bake to keep it"
    return preview.trouble or "as baked. Change a setting to see a draft"


def _draft(context: Any) -> Draft | None:
    preview = live.preview()
    return preview.draft if preview and context.space_data.overlay.show_overlays else None


def _looks_through(context: Any) -> bool:
    return context.region_data.view_perspective == "CAMERA" and context.space_data.camera == stand_in()


def _draw_plan(draft: Draft, now: int, corner: Floats, scale: float) -> None:
    """The path and the subject's course from above, since a camera cannot see its own path."""
    points = np.stack([draft.channels[:, :2], draft.course[:, :2]])
    low = points.min(axis=(0, 1))
    high = points.max(axis=(0, 1))
    middle = corner + scale * (_PLAN + _EDGE / 2) / 2 * np.array([1, -1])
    zoom = scale * (_PLAN - _EDGE) / max((high - low).max(), 1e-6)
    path, course = np.pad(middle + zoom * (points - (low + high) / 2), [(0, 0), (0, 0), (0, 1)])
    across = scale * np.array([(-_PLAN / 2, 0), (_PLAN / 2, 0)])
    draw_lines(np.pad(middle + across, [(0, 0), (0, 1)]), _BACKING, _PLAN)
    draw_lines(_ends(course), _COURSE, 1.5)
    draw_lines(_ends(path), _PATH, 2)
    draw_lines(np.array([path[now], course[now]]), _PATH, 1)
    for spot, colour in ((path[now], _PATH), (course[now], _COURSE)):
        draw_lines(spot + scale * np.array([(-3, 0, 0), (3, 0, 0)]), colour, 6)


def _ends(points: Floats) -> Floats:
    """The ends (2k, 3) of the lines through some points (k + 1, 3)."""
    return np.repeat(points, 2, axis=0)[1:-1]
