"""The director's panels: its settings and its last edit, the cast, and the notes."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.camera.shot_list import marked_shot_at
from ..camerai_addon.blender.saved.film_properties import ANY_SIZE
from ..camerai_addon.shot.treatment import SIZES
from .audit import ICONS
from .sidebar import SubPanel, chosen_in_list, paragraph, switched, verdict_icon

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
            layout.label(text=f"{item.first}–{item.last}  {' '.join(words)}", icon="TEXT", translate=False)


class CAMERAI_PT_director(SubPanel):
    bl_label = "Director"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        film = scene.camerai.film
        layout = self.form()
        for name in ("speech", "pace", "style", "seed"):
            layout.prop(film, name)
        switched(layout, film, "range", ["frame_start", "frame_end"])
        layout.operator("camerai.audit_cut", icon="VIEWZOOM")
        if not film.verdict:
            return
        paragraph(layout, context, film.verdict, verdict_icon(film))
        for remark in film.remarks:
            paragraph(layout, context, remark.name, "INFO")
        if film.problems:
            layout.template_list("CAMERAI_UL_problems", "", film, "problems", film, "problem", rows=3)
        if 0 <= film.problem < len(film.problems):
            chosen = film.problems[film.problem]
            paragraph(layout, context, chosen.name, ICONS.get(chosen.kind, "DOT"))


class _DirectorPanel(SubPanel):
    bl_parent_id = "CAMERAI_PT_director"


class CAMERAI_PT_cast(_DirectorPanel):
    bl_label = "Cast"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        film = scene.camerai.film
        layout = self.layout
        chosen_in_list(layout, "CAMERAI_UL_objects", film, "actor", _ADD_AND_REMOVE)
        layout.operator("camerai.cast_selected", icon="RESTRICT_SELECT_OFF")
        if not film.actors:
            paragraph(layout, context, "With no cast: the selected characters, else the animated ones", "INFO")
        layout.label(text="Voices")
        chosen_in_list(layout, "CAMERAI_UL_objects", film, "voice", _ADD_AND_REMOVE)
        layout.label(text="Not Obstacles")
        if row := chosen_in_list(layout, "CAMERAI_UL_collections", film, "collection", _ADD_AND_REMOVE):
            layout.prop(row, "collection", text="")
            layout.prop(row, "rule", text="")


class CAMERAI_PT_notes(_DirectorPanel):
    bl_label = "Notes"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        film = scene.camerai.film
        layout = self.form()
        row = layout.row(align=True)
        row.operator("camerai.swap_shot", text="", icon="TRIA_LEFT").step = "PREVIOUS"
        row.operator("camerai.swap_shot", icon="TRIA_RIGHT").step = "NEXT"
        buttons = layout.column(align=True)
        row = buttons.row(align=True)
        row.operator("camerai.add_note", text="Lock Shot").kind = "shot"
        row.operator("camerai.add_note", text="Lock Cut").kind = "cut"
        buttons.operator("camerai.add_note", text="Ask for Actor or Size").kind = "ask"
        if note := chosen_in_list(layout, "CAMERAI_UL_notes", film, "note", ["REMOVE"]):
            for name in _NOTE_FIELDS[note.kind]:
                layout.prop(note, name)
        layout.label(text="Offered Cameras")
        chosen_in_list(layout, "CAMERAI_UL_objects", film, "offer", _ADD_AND_REMOVE)
        if why := _why(scene):
            paragraph(layout, context, why, "QUESTION")


def _why(scene: Any) -> str:
    """Why the director chose the shot at the playhead, if that is still as it left it."""
    shot = marked_shot_at(scene, scene.frame_current)
    for row in scene.camerai.film.shots if shot else ():
        if row.name and (row.first, row.last) == (shot.first, shot.last):
            return f"{shot.camera.name}, as {row.name}"
    return ""
