"""What the panels have in common."""

from collections.abc import Iterable
from typing import Any

import blf
from bpy.types import Context, Panel, UILayout

from ..camerai_addon.audit.report import BAD, CLEAN, FLAWED
from ..camerai_addon.blender.saved.callbacks import roles_named
from ..camerai_addon.blender.saved.film_properties import CAMERAI_PG_film
from ..camerai_addon.blender.ui.verdicts import CUT_UNCHECKED, DELETED, OUTDATED, UNBAKED, UNCHECKED

VERDICT_ICONS: dict[str, Any] = {
    CLEAN: "CHECKMARK",
    FLAWED: "ERROR",
    BAD: "CANCEL",
    OUTDATED: "FILE_REFRESH",
    UNBAKED: "RADIOBUT_OFF",
    UNCHECKED: "QUESTION",
    CUT_UNCHECKED: "QUESTION",
    DELETED: "TRASH",
}
_MARGINS = 92  # pixels beside a label at a UI scale of 1: the tabs, the panel's edges, a box's, and an icon
_LABEL_SHARE = 0.4  # of a row, as in Blender's own forms
_NARROW_LABEL_SHARE = 0.3  # outside a form
_TALL_ROW = 1.7  # usual ones
_TALL_ROWS = 4
_LIST_BUTTONS = {"ADD": "ADD", "REMOVE": "REMOVE", "UP": "TRIA_UP", "DOWN": "TRIA_DOWN"}


class SidebarPanel(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "CamerAI"


class SubPanel(SidebarPanel):
    bl_parent_id = "CAMERAI_PT_camera"
    bl_options = {"DEFAULT_CLOSED"}


def form(layout: Any) -> Any:
    """The layout, with labels beside their fields."""
    layout.use_property_split = True
    layout.use_property_decorate = False
    return layout


def section(layout: Any, heading: str, is_open: bool = False) -> Any:
    """Draws a heading that folds. Returns the form under it, or None while that is folded away."""
    header, body = layout.panel(f"camerai {heading}", default_closed=not is_open)
    header.label(text=heading)
    return form(body) if body else None


def labelled(layout: Any, text: str) -> Any:
    """A row with a label, for what is not one property of a form."""
    halves = layout.split(factor=_LABEL_SHARE if layout.use_property_split else _NARROW_LABEL_SHARE, align=True)
    halves.use_property_split = False
    label = halves.row()
    label.alignment = "RIGHT"
    label.label(text=text)
    return halves.row(align=True)


def tick_box(layout: Any, holder: Any, name: str) -> None:
    """It has the whole row, where a form would cut its label short."""
    row = layout.row()
    row.use_property_split = False
    row.prop(holder, name)


def tall_list(layout: Any, kind: str, *data: Any) -> None:
    """A list whose rows have room for `two_lines`. It is always equally high. `data` is as for `template_list`."""
    tall = layout.column()
    tall.scale_y = _TALL_ROW
    tall.template_list(kind, "", *data, rows=_TALL_ROWS, maxrows=_TALL_ROWS)


def two_lines(layout: Any, icon: Any) -> tuple[Any, Any]:
    """The upper and the lower line of a row in a list, beside an icon."""
    row = layout.row(align=True)
    row.label(icon=icon)
    lines = row.column(align=True)
    lines.scale_y = 0.5
    return lines.row(align=True), lines.row(align=True)


def at_least(layout: Any, rows: int) -> Any:
    """A column that takes up so many rows or more. A sidebar that is scrolled down jumps when a panel gets shorter."""
    both = layout.row(align=True)
    strut = both.column()
    strut.ui_units_x = 0.01
    strut.scale_y = rows
    strut.label(text="")
    return both.column()


def role_pickers(layout: Any, settings: Any) -> None:
    for role in roles_named(settings):
        role_picker(layout, settings.roles[role])


def role_picker(layout: Any, role: Any) -> None:
    """Draws pickers for an object and a collection, until one of the two is filled."""
    pickers = labelled(layout, role.name.replace("_", " ").title())
    if role.object or not role.collection:
        pickers.prop(role, "object", text="", placeholder=" ")
    if not role.object:
        pickers.prop(role, "collection", text="", placeholder=" ")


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


def paragraph(layout: UILayout, context: Context, text: str, icon: Any, lines: int = 0) -> None:
    """A label that wraps, which Blender's own do not. Given a number of `lines`, it always has just so many."""
    wrapped = _wrapped(text, context)
    if lines and len(wrapped) > lines:
        wrapped[lines - 1] += "…"
    if lines:
        wrapped = [*wrapped, *[""] * lines][:lines]
    column = layout.column(align=True)
    column.scale_y = 0.85
    for index, line in enumerate(wrapped):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)


def _wrapped(text: str, context: Context) -> list[str]:
    """The lines of a text that fit the sidebar, in the font of its labels."""
    scale = context.preferences.system.ui_scale or 1  # which is 0 without a window
    room = context.region.width - _MARGINS * scale
    blf.size(0, context.preferences.ui_styles[0].widget.points * scale)
    lines: list[str] = []
    for word in text.split():
        if lines and blf.dimensions(0, f"{lines[-1]} {word}")[0] <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
