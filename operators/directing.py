"""The director's buttons: Direct Scene, its notes, and the audit of a cut."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import EnumProperty
from bpy.types import Context

from ..camerai_addon.audit.report import Report
from ..camerai_addon.blender.camera.markers import marked_shot_at, marked_shots
from ..camerai_addon.blender.directing.cast import selected_characters
from ..camerai_addon.blender.directing.cut_audit import audit_cut, keep_cut_report
from ..camerai_addon.blender.directing.direct import direct, swap_shot
from ..camerai_addon.blender.directing.standing import lock_on, shot_at
from ..camerai_addon.blender.saved.film import add_note, film_of, load_notes, load_treatment
from ..camerai_addon.blender.saved.film_properties import NOTE_KINDS
from ..camerai_addon.blender.ui.cast import cast_words
from ..camerai_addon.shot.treatment import Note
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.progress import Work
from .editing import EditOperator
from .stepwise import StepwiseOperator

_NOTE_TIPS = {
    "ask": "Ask for an actor or a size, over the frames of the shot at the playhead",
    "shot": "Keep the shot at the playhead as it is when the scene is directed again",
    "cut": "Keep the cut that starts the shot at the playhead",
}


class CAMERAI_OT_direct(StepwiseOperator):
    bl_idname = "camerai.direct"
    bl_label = "Direct Scene"
    bl_description = "Cover the cast with cameras, and cut between them with timeline markers"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return True

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return f"{cls.bl_description}.\n{cast_words(context.scene)}"

    def work(self, context: Context) -> Work[Report]:
        return direct(load_treatment(context.scene))


class _CutOperator(StepwiseOperator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("No timeline marker shows a camera")
        return bool(marked_shots(context.scene))


class CAMERAI_OT_swap_shot(_CutOperator):
    bl_idname = "camerai.swap_shot"
    bl_label = "Swap Shot"
    bl_description = "Put another setup in place of the shot at the playhead, and lock it"
    __annotations__ = {
        "step": EnumProperty(name="Alternative", items=[("NEXT", "Next", ""), ("PREVIOUS", "Previous", "")])
    }

    def work(self, context: Context) -> Work[Report]:
        step = 1 if self.properties.step == "NEXT" else -1
        return swap_shot(load_treatment(context.scene), context.scene.frame_current, step)


class CAMERAI_OT_audit_cut(_CutOperator):
    bl_idname = "camerai.audit_cut"
    bl_label = "Audit Cut"
    bl_description = "List crossings, jump cuts, flash frames, unseen speakers and each shot's own problems"

    def work(self, context: Context) -> Work[Report]:
        return _audit_and_list(context.scene)


class CAMERAI_OT_add_note(EditOperator):
    bl_idname = "camerai.add_note"
    bl_label = "Add Note"
    __annotations__ = {"kind": EnumProperty(items=NOTE_KINDS)}

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return _NOTE_TIPS[properties.kind]

    def edit(self, settings: Any) -> None:
        scene: Any = bpy.context.scene
        frame = scene.frame_current
        if self.properties.kind == "ask":
            _add_request(scene, frame)
            return
        if self.properties.kind == "shot":
            note = lock_on(shot_at(scene, frame))
        else:
            first = shot_at(scene, frame).first
            note = Note(frames=(first, first), cut=True)
        if note not in load_notes(scene):
            add_note(scene, note)


class CAMERAI_OT_cast_selected(EditOperator):
    bl_idname = "camerai.cast_selected"
    bl_label = "Cast Selected"
    bl_description = "Make the selected characters the cast"

    def edit(self, settings: Any) -> None:
        scene = bpy.context.scene
        characters = selected_characters(scene)
        if not characters:
            raise CameraiError("select the characters first; each must have a rig, or be animated")
        actors = film_of(scene).actors
        actors.clear()
        for character in characters:
            actors.add().object = character


def _add_request(scene: Any, frame: int) -> None:
    """Adds a note that is yet to be filled in, for the shot at a frame or, where there is none, for the scene."""
    film = film_of(scene)
    shot = marked_shot_at(scene, frame)
    row = film.notes.add()
    row.first = shot.first if shot else scene.frame_start
    row.last = shot.last if shot else scene.frame_end
    film.note = len(film.notes) - 1


def _audit_and_list(scene: Any) -> Work[Report]:
    report = yield from audit_cut(replace(load_treatment(scene, notes=[]), frames=None))
    keep_cut_report(scene, report)
    return report
