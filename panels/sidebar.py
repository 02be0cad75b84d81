"""What the panels have in common."""

import textwrap
from collections.abc import Iterable
from typing import Any

from bpy.types import Context, Panel, UILayout

from ..camerai_addon.audit.report import BAD, CLEAN, FLAWED
from ..camerai_addon.blender.saved.callbacks import roles_named
from ..camerai_addon.blender.saved.film_properties import CAMERAI_PG_film
from ..operators.selection import panel_settings

_LETTER_WIDTH = 6.2  # pixels at a UI scale of 1
_MARGINS = 70  # pixels beside a label
_LABEL_SHARE = 0.4  # of a row, as in Blender's own forms
_VERDICT_ICONS = {CLEAN: "CHECKMARK", FLAWED: "ERROR", BAD: "CANCEL"}
_LIST_BUTTONS = {"ADD": "ADD", "REMOVE": "REMOVE", "UP": "TRIA_UP", "DOWN": "TRIA_DOWN"}


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "CamerAI"

    def form(self) -> Any:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        return self.layout


class SubPanel(SidebarPanel):
    bl_parent_id = "CAMERAI_PT_camera"
    bl_options = {"DEFAULT_CLOSED"}


class ProfilePanel(SubPanel):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return panel_settings(context).use_profile


def labelled(layout: Any, text: str) -> Any:
    """A row of a form, for what is not one property."""
    halves = layout.split(factor=_LABEL_SHARE, align=True)
    halves.use_property_split = False
    label = halves.row()
    label.alignment = "RIGHT"
    label.label(text=text)
    return halves.row(align=True)


def role_pickers(layout: Any, settings: Any) -> None:
    """Draws each role's pickers for an object and a collection, until one of the two is filled."""
    for role in map(settings.roles.get, roles_named(settings)):
        pickers = labelled(layout, role.name.replace("_", " ").title())
        if role.object or not role.collection:
            pickers.prop(role, "object", text="")
        if not role.object:
            pickers.prop(role, "collection", text="")


def switched(layout: Any, holder: Any, name: str, values: list[str], label: str = "") -> None:
    """A tick box, and the numbers that count while it is on."""
    row = labelled(layout, label or name.title())
    row.prop(holder, f"use_{name}", text="")
    numbers = row.column(align=True)
    numbers.active = getattr(holder, f"use_{name}")
    for value in values:
        numbers.prop(holder, value, text="")


def chosen_in_list(layout: Any, kind: str, holder: Any, row: str, changes: Iterable[str] = _LIST_BUTTONS) -> Any:
    """Draws the list of a holder's rows, such as its zones, with its buttons. Returns the chosen row, if any."""
    rows = getattr(holder, f"{row}s")
    chosen = getattr(holder, row)
    beside = layout.row()
    beside.template_list(kind, row, holder, f"{row}s", holder, row, rows=2 if changes != _LIST_BUTTONS else 4)
    buttons = beside.column(align=True)
    for change in changes:
        button = buttons.operator("camerai.edit_list", text="", icon=_LIST_BUTTONS[change])
        button.row = row
        button.change = change
        button.of_film = isinstance(holder, CAMERAI_PG_film)
    return rows[chosen] if 0 <= chosen < len(rows) else None


def verdict_icon(settings: Any) -> Any:
    verdict, _, _ = settings.verdict.lower().partition(":")
    return _VERDICT_ICONS.get(verdict, "INFO")


def paragraph(layout: UILayout, context: Context, text: str, icon: Any) -> None:
    """A label that wraps, which Blender's own do not."""
    room = context.region.width / context.preferences.system.ui_scale - _MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.85
    for index, line in enumerate(textwrap.wrap(text, max(int(room / _LETTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)
