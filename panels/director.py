"""The director's panel: its settings, the cast, and the notes."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.saved.film_properties import ANY_SIZE
from ..camerai_addon.blender.ui.cast import cast_words
from ..camerai_addon.shot.sizes import SIZES
from .sidebar import SubPanel, chosen_in_list, form, paragraph, section, switched

_ADD_AND_REMOVE = ("ADD", "REMOVE")
_NOTE_FIELDS = {"ask": ("first", "last", "actor", "size"), "shot": ("first", "last"), "cut": ("first",)}


class CAMERAI_UL_objects(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        if active_name == "voice":
            layout.prop(item, "name", text="", placeholder="Name")
        layout.prop(item, "object", text="")


class CAMERAI_UL_notes(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        if item.kind == "cut":
            layout.label(text=f"{item.first}  Cut", icon="LOCKED")
        elif item.kind == "shot":
            name = item.camera.name if item.camera else "No camera"
            layout.label(text=f"{item.first}–{item.last}  {name}", icon="LOCKED", translate=False)
        else:
            words = [item.actor.name] if item.actor else []
            if item.size != ANY_SIZE:
                words.append(SIZES[item.size].label)
            asked = " ".join(words) or "Nothing asked yet"
            layout.label(text=f"{item.first}–{item.last}  {asked}", icon="TEXT" if words else "ERROR", translate=False)


class CAMERAI_PT_director(SubPanel):
    bl_label = "Director"

    def draw(self, context: Any) -> None:
        film = context.scene.camerai.film
        layout = form(self.layout)
        paragraph(layout, context, cast_words(context.scene), "COMMUNITY", lines=2)
        layout.prop(film, "speech", placeholder="Found")
        offset = layout.row()
        offset.active = bool(film.speech)
        offset.prop(film, "speech_offset")
        layout.prop(film, "pace")
        style = layout.row()
        style.active = not film.style_file
        style.prop(film, "style")
        layout.prop(film, "style_file", placeholder="None")
        layout.prop(film, "seed")
        layout.prop(film, "focus")
        switched(layout, film, "range", ["frame_start", "frame_end"], "Own Range")
        if body := section(layout, "Notes", is_open=True):
            _draw_notes(body, context, film)
        if body := section(layout, "Cast"):
            _draw_cast(body, context, film)


def _draw_cast(layout: Any, context: Context, film: Any) -> None:
    layout.operator("camerai.cast_selected", icon="RESTRICT_SELECT_OFF")
    chosen_in_list(layout, "CAMERAI_UL_objects", film, "actor", _ADD_AND_REMOVE)
    paragraph(layout, context, "With none: the selected characters, else the animated ones, and all who speak", "INFO")
    layout.label(text="Voices")
    chosen_in_list(layout, "CAMERAI_UL_objects", film, "voice", _ADD_AND_REMOVE)
    layout.label(text="Offered Cameras")
    chosen_in_list(layout, "CAMERAI_UL_objects", film, "offer", _ADD_AND_REMOVE)
    layout.label(text="Not Obstacles")
    if row := chosen_in_list(layout, "CAMERAI_UL_collections", film, "collection", _ADD_AND_REMOVE):
        layout.prop(row, "collection", text="")
        layout.prop(row, "rule", text="")


def _draw_notes(layout: Any, context: Context, film: Any) -> None:
    buttons = layout.column(align=True)
    locks = buttons.row(align=True)
    locks.operator("camerai.add_note", text="Lock Shot").kind = "shot"
    locks.operator("camerai.add_note", text="Lock Cut").kind = "cut"
    buttons.operator("camerai.add_note", text="Ask for Actor or Size").kind = "ask"
    if note := chosen_in_list(layout, "CAMERAI_UL_notes", film, "note", ["REMOVE"]):
        for name in _NOTE_FIELDS[note.kind]:
            layout.prop(note, name)
