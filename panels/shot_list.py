"""The list of shots. Each has two lines, so that all of it can be read in a narrow sidebar."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.camera.markers import MarkedShot
from ..camerai_addon.blender.data import cache
from ..camerai_addon.blender.data.viewports import look_through, redraw_viewports
from ..camerai_addon.blender.ui.verdicts import chosen_row, go_to, listed_shots, verdict_on
from ..camerai_addon.shot.sizes import SIZES
from .sidebar import VERDICT_ICONS, tall_list, two_lines


@dataclass
class _Drawn:
    """The list as it was last drawn. Blender asks for its rows one by one, and dozens of times which is chosen."""

    shots: Sequence[MarkedShot] = ()
    row: int = -1


_drawn = _Drawn()


class CAMERAI_UL_shots(UIList):
    def draw_filter(self, context: Context, layout: UILayout) -> None:
        pass

    def draw_item(
        self, context: Context, layout: Any, data: Any, item: Any, icon: Any, active: Any, active_name: Any, index: int
    ) -> None:
        for shot in _drawn.shots[index : index + 1]:
            verdict = verdict_on(context.scene, shot)
            upper, lower = two_lines(layout, VERDICT_ICONS[verdict.level])
            upper.label(text=f"{shot.first}–{shot.last}  {verdict.subject or shot.camera.name}", translate=False)
            level = upper.row()
            level.alignment = "RIGHT"
            level.label(text=verdict.level.capitalize())
            lower.label(text=_details(context.scene, shot, verdict.size), translate=False)


def draw_shot_list(layout: Any, context: Any, shots: list[MarkedShot]) -> None:
    """A list can only show a collection, so the session has one with as many blanks as there are shots."""
    session = context.window_manager.camerai
    while len(session.rows) > len(shots):
        session.rows.remove(0)
    while len(session.rows) < len(shots):
        session.rows.add()
    _drawn.shots = shots
    _drawn.row = chosen_row(context.scene, shots)
    tall_list(layout, "CAMERAI_UL_shots", session, "rows", session, "row")
    _drawn.shots = ()  # their cameras may be deleted


def shown_row() -> int:
    return _drawn.row


def show_row(row: int) -> None:
    scene = bpy.context.scene
    for shot in listed_shots(scene)[row : row + 1] if row >= 0 else ():
        with cache.camera_edits():
            go_to(scene, shot)
        look_through(bpy.context.space_data)
        redraw_viewports("UI", "WINDOW")


def _details(scene: Any, shot: MarkedShot, size: str) -> str:
    settings = shot.camera.camerai
    words = [SIZES[size].label] if size in SIZES else []
    if not shot.marker and any(marker.camera for marker in scene.timeline_markers):
        return ", ".join(["Unused", *words])
    if not settings.version:
        words.append("own camera" if words else "Own camera")
    elif settings.found_mount:
        words.append(settings.found_mount.partition(", riding")[0].title())
    return ", ".join(words)
