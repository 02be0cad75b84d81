"""What the last audit found wrong with the shot and with the cut, and the remedy for each problem."""

from math import ceil
from typing import Any

from bpy.types import Context

from ..camerai_addon.blender.camera.basis import why_outdated
from ..camerai_addon.blender.camera.markers import MarkedShot
from ..camerai_addon.blender.ui.verdicts import UNCHECKED, Verdict, chosen_shot, verdict_on, verdict_on_cut
from ..camerai_addon.support.errors import CameraiError
from ..operators.remedy import panel_remedy
from .sidebar import VERDICT_ICONS, SubPanel, at_least, paragraph, section

_A_PAGE = 5  # problems
_ROOM = 30  # rows, which a full page and its notes seldom pass
_ICONS: dict[str, Any] = {
    "collision": "ERROR",
    "clipping": "ERROR",
    "hidden": "HIDE_ON",
    "partly_hidden": "HIDE_OFF",
    "out_of_frame": "CAMERA_DATA",
    "cropped": "CAMERA_DATA",
    "not_rendered": "RESTRICT_RENDER_ON",
    "face_hidden": "USER",
    "face_turned_away": "USER",
    "whip": "FORCE_WIND",
    "too_tight": "ZOOM_IN",
    "too_wide": "ZOOM_OUT",
    "left_out": "COMMUNITY",
    "intrusion": "COMMUNITY",
    "wrong_height": "EMPTY_SINGLE_ARROW",
    "wrong_side": "ARROW_LEFTRIGHT",
    "missed_pin": "PINNED",
    "out_of_bounds": "CUBE",
    "too_fast": "TIME",
    "crossing": "ARROW_LEFTRIGHT",
    "jump_cut": "MARKER",
    "flash_frames": "TIME",
    "speaker_unseen": "SPEAKER",
    "unmet_note": "TEXT",
    "choice": "PRESET",
    "met": "CHECKMARK",
    "gave_way": "INFO",
}


class CAMERAI_PT_problems(SubPanel):
    bl_label = "Problems and Notes"

    def draw_header_preset(self, context: Context) -> None:
        if shot := chosen_shot(context.scene):
            verdict = verdict_on(context.scene, shot)
            if count := len(verdict.problems) + len(verdict.notes):
                self.layout.label(text=str(count), icon="ERROR" if verdict.problems else "INFO")

    def draw(self, context: Context) -> None:
        layout = self.layout
        audits = layout.row(align=True)
        audits.operator("camerai.audit")
        audits.operator("camerai.audit_cut")
        layout.operator("camerai.rebake_all", icon="FILE_REFRESH")
        shot = chosen_shot(context.scene)
        if (body := section(layout, "Details")) and shot:
            _draw_details(body, context, shot.camera)
        findings = at_least(layout, _ROOM)
        if shot:
            _draw_shot(findings, context, shot)
        if (cut := verdict_on_cut(context.scene)).level != UNCHECKED:
            findings.separator()
            findings.label(text="The Whole Cut")
            _draw_words(findings, context, cut)


def draw_remedy(layout: Any, context: Context, problem: Any) -> None:
    buttons = layout.split(factor=0.25, align=True)
    buttons.operator("camerai.go_to_frame", text="Go To").frame = problem.first
    try:
        label = panel_remedy(context, problem.kind).label
    except CameraiError:  # its settings are half edited
        return
    remedy = buttons.operator("camerai.remedy", text=label)
    for name in ("kind", "first", "last", "subject"):
        setattr(remedy, name, getattr(problem, name))


def _draw_shot(layout: Any, context: Any, shot: MarkedShot) -> None:
    verdict = verdict_on(context.scene, shot)
    pages = ceil(len(verdict.problems) / _A_PAGE)
    session = context.window_manager.camerai
    if pages > 1:
        layout.prop(session, "page", text=f"Page (1 to {pages})")
    start = (min(session.page, pages) - 1) * _A_PAGE
    for problem in verdict.problems[start : start + _A_PAGE]:
        box = layout.box()
        paragraph(box, context, problem.name[0].upper() + problem.name[1:], _ICONS.get(problem.kind, "DOT"))
        draw_remedy(box, context, problem)
    _draw_words(layout, context, verdict)


def _draw_details(layout: Any, context: Context, camera: Any) -> None:
    settings = camera.camerai
    paragraph(layout, context, camera.name, "CAMERA_DATA")
    if not settings.verdict or why_outdated(context.scene, camera):
        return
    if settings.found_mount:
        paragraph(layout, context, f"Mount: {settings.found_mount}", "CON_CAMERASOLVER")
    if settings.found_head:
        paragraph(layout, context, f"Head found: {settings.found_head}", "USER")
    for outcome in settings.outcomes:
        paragraph(layout, context, outcome.name, _ICONS[outcome.kind])


def _draw_words(layout: Any, context: Context, verdict: Verdict) -> None:
    paragraph(layout, context, str(verdict), VERDICT_ICONS[verdict.level])
    for note in verdict.notes:
        paragraph(layout, context, note, "INFO")
