"""The audit's list of problem spans."""

from typing import Any

from bpy.types import Context, Object, UIList

from ..camerai_addon.blender.saved.shot import shown_camera
from .sidebar import SubPanel, paragraph

ICONS: dict[str, Any] = {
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


class CAMERAI_UL_problems(UIList):
    def draw_item(
        self, context: Context, layout: Any, data: Any, item: Any, icon: Any, active: Any, active_name: Any, index: int
    ) -> None:
        short = item.name.removeprefix("frames ").removeprefix("frame ")
        layout.label(text=short, icon=ICONS.get(item.kind, "DOT"), translate=False)
        if isinstance(data.id_data, Object):  # a cut's problems are not one camera's to fix
            layout.operator("camerai.fix_span", text="", icon="FILE_REFRESH", emboss=False).row = index


class CAMERAI_PT_audit(SubPanel):
    bl_label = "Audit"

    def draw(self, context: Context) -> None:
        layout = self.form()
        camera = shown_camera(context.scene)
        layout.operator("camerai.audit", icon="VIEWZOOM")
        if not camera or not (settings := camera.camerai).verdict:
            return
        paragraph(layout, context, f"{camera.name}. {settings.verdict}", "CAMERA_DATA")
        for outcome in settings.outcomes:
            paragraph(layout, context, outcome.name, ICONS[outcome.kind])
        if settings.problems:
            layout.template_list("CAMERAI_UL_problems", "", settings, "problems", settings, "problem", rows=4)
        if 0 <= settings.problem < len(settings.problems):
            chosen = settings.problems[settings.problem]
            paragraph(layout, context, chosen.name, ICONS.get(chosen.kind, "DOT"))
            layout.operator("camerai.fix_span", icon="FILE_REFRESH").row = settings.problem
