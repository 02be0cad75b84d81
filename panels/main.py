"""The panel itself. Whatever it says of a shot takes the same room, so that no button moves under the pointer."""

from typing import Any

from bpy.types import Context

from ..camerai_addon.audit.report import BAD, CLEAN, FLAWED
from ..camerai_addon.blender.camera.basis import why_stale
from ..camerai_addon.blender.camera.markers import MarkedShot, shown_runs
from ..camerai_addon.blender.data.character import Ties
from ..camerai_addon.blender.directing.cut_audit import is_cut
from ..camerai_addon.blender.saved.shot import current_camera
from ..camerai_addon.blender.ui.cast import cast_words
from ..camerai_addon.blender.ui.selection import NO_TARGET, panel_settings, picked_target
from ..camerai_addon.blender.ui.verdicts import DELETED, chosen_shot, listed_shots, verdict_on
from .framing import draw_framing, draw_live_preview
from .problems import draw_remedy
from .shot_list import draw_shot_list
from .sidebar import VERDICT_ICONS, SidebarPanel, labelled, paragraph, role_pickers
from .thumbnails import title

_BUTTON_HEIGHT = 1.4  # rows
_STATUS_LINES = 3


class CAMERAI_PT_camera(SidebarPanel):
    bl_label = "Shots"

    def draw(self, context: Context) -> None:
        if shots := listed_shots(context.scene):
            _draw_shots(self.layout, context, shots)
        else:
            _draw_first_screen(self.layout, context)


def _draw_first_screen(layout: Any, context: Context) -> None:
    settings = panel_settings(context)
    _draw_subject_and_kind(layout, context, settings)
    _draw_main_buttons(layout, settings)
    paragraph(layout, context, _whom(context, settings), "INFO", lines=2)
    paragraph(layout, context, cast_words(context.scene), "COMMUNITY", lines=1)
    if settings.use_profile:
        role_pickers(layout, settings)


def _draw_shots(layout: Any, context: Any, shots: list[MarkedShot]) -> None:
    settings = panel_settings(context)
    draw_shot_list(layout, context, shots)
    edits = layout.row()
    edits.operator("camerai.add_shot", icon="ADD")
    swaps = edits.row(align=True)
    swaps.operator("camerai.swap_shot", text="", icon="TRIA_LEFT").step = "PREVIOUS"
    swaps.operator("camerai.swap_shot", icon="TRIA_RIGHT").step = "NEXT"
    _draw_subject_and_kind(layout, context, settings)
    draw_framing(layout, context, settings)
    draw_live_preview(layout)
    _draw_main_buttons(layout, settings)
    _draw_delivery(layout, context.window_manager.camerai)
    _draw_status(layout, context, settings)


def _draw_delivery(layout: Any, session: Any) -> None:
    movies = layout.split(factor=0.42, align=True)
    movies.label(text="Preview Movie")
    buttons = movies.row(align=True)
    for of in ("SHOT", "CUT"):
        button = buttons.operator("camerai.preview_movie", text=of.title())
        button.of = of
        button.burn_in = session.burn_in
    buttons.prop(session, "burn_in", text="", icon="FILE_FONT")
    exports = layout.row()
    exports.operator("camerai.export", text="Export...", icon="EXPORT")
    exports.operator("camerai.to_sequencer")


def _draw_status(layout: Any, context: Any, settings: Any) -> None:
    """The verdict, and under it the remedy for its cause, or else the audit that would check it again."""
    scene = context.scene
    shot = chosen_shot(scene) if scene.camerai.camera else None
    if not shot:
        paragraph(layout, context, f"A new shot. {_whom(context, settings)}", "INFO", _STATUS_LINES)
        layout.operator("camerai.audit")
        return
    verdict = verdict_on(scene, shot)
    words = str(verdict)
    if verdict.level == CLEAN and (stale := why_stale(scene, shot.camera)):
        words = f"Clean. {stale}"
    elif verdict.why and not verdict.reason:
        words = f"{verdict}. Chosen because {verdict.why}"
    paragraph(layout, context, words, VERDICT_ICONS[verdict.level], _STATUS_LINES)
    if verdict.level in (FLAWED, BAD) and verdict.problems:
        draw_remedy(layout, context, verdict.cause)
    elif verdict.level == DELETED:
        layout.operator("camerai.direct")
    else:
        layout.operator("camerai.audit_cut" if shot.marker and is_cut(scene) else "camerai.audit")


def _draw_subject_and_kind(layout: Any, context: Any, settings: Any) -> None:
    target = picked_target(context)
    labelled(layout, "Subject").prop(settings, "target", text="", placeholder=target.name if target else "Selected")
    row = layout.split(factor=0.3)
    row.template_icon_view(context.window_manager.camerai, "preset", show_labels=True, scale=3, scale_popup=6.5)
    words = row.column(align=True)
    words.label(text=title(settings), translate=False)
    hint = words.column(align=True)
    hint.active = False
    hint.scale_y = 0.8
    camera = current_camera(context.scene)
    shots = len(shown_runs(context.scene, camera)) if camera else 0
    hint.label(text="A change goes for all" if shots > 1 else "Click the picture for")
    hint.label(text=f"{shots} shots of this camera" if shots > 1 else "another kind of shot")


def _draw_main_buttons(layout: Any, settings: Any) -> None:
    buttons = layout.column()
    buttons.scale_y = _BUTTON_HEIGHT
    buttons.operator(_bake_operator(settings), icon="OUTLINER_OB_CAMERA")
    buttons.operator("camerai.direct", icon="SEQUENCE")


def _whom(context: Context, settings: Any) -> str:
    if target := picked_target(context):
        return f"Follows {Ties(context.scene).character(target, settings.part_only).describe()}"
    return f"{NO_TARGET}, or direct the whole scene"


def _bake_operator(settings: Any) -> str:
    if settings.use_repair:
        return "camerai.repair_camera"
    return "camerai.bake_profile" if settings.use_profile else "camerai.bake_chase"
