"""Buttons that change the shot's settings, among them those beside its lists."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context, Operator

from ..camerai_addon.blender.saved.film import film_of
from ..camerai_addon.blender.saved.shot import check_editable
from ..camerai_addon.blender.ui.selection import panel_settings
from ..camerai_addon.support.errors import CameraiError
from .stepwise import redraw

_ROWS = ("constraint", "zone", "collection", "pin", "volume", "actor", "voice", "offer", "note")
_CHANGES = {
    "ADD": "Add another {}",
    "REMOVE": "Remove the chosen {}",
    "UP": "Move the chosen {} up",
    "DOWN": "Move the chosen {} down",
}


class EditOperator(Operator):
    bl_options = {"UNDO"}

    def edit(self, settings: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[Any]:
        try:
            check_editable(context.scene)
            self.edit(panel_settings(context))
        except CameraiError as error:
            self.report({"ERROR"}, f"CamerAI: {error}")
            return {"CANCELLED"}
        redraw(context)
        return {"FINISHED"}


class CAMERAI_OT_edit_list(EditOperator):
    bl_idname = "camerai.edit_list"
    bl_label = "Edit List"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {
        "row": EnumProperty(items=[(name, name, "") for name in _ROWS]),
        "of_film": BoolProperty(description="Whether the list is the director's, and not the shot's"),
        "change": EnumProperty(items=[(name, name, "") for name in _CHANGES]),
    }

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return _CHANGES[properties.change].format("rule" if properties.row == "constraint" else properties.row)

    def edit(self, settings: Any) -> None:
        row = self.properties.row
        change = self.properties.change
        holder = settings.profile if row == "constraint" else settings
        if self.properties.of_film:
            holder = film_of(bpy.context.scene)
        rows = getattr(holder, f"{row}s")
        chosen = getattr(holder, row)
        if change == "ADD":
            chosen = len(rows)
            rows.add()
        elif not 0 <= chosen < len(rows):
            return
        elif change == "REMOVE":
            rows.remove(chosen)
        else:
            before = chosen
            chosen = min(max(chosen + (1 if change == "DOWN" else -1), 0), len(rows) - 1)
            rows.move(before, chosen)
        setattr(holder, row, min(chosen, len(rows) - 1))
