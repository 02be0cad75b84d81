"""The Record Take and Preset from This Camera buttons."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context

from ..camerai_addon.blender.saved.callbacks import recorded_roles
from ..camerai_addon.blender.saved.profile import load_profile, own_presets_folder, store_profile
from ..camerai_addon.blender.styles import measure, record
from ..camerai_addon.blender.ui.selection import panel_settings, shown_shot
from ..camerai_addon.shot.shot import Shot
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.files import unused, write_text
from ..camerai_addon.support.progress import Work
from .stepwise import CameraOperator


class CAMERAI_OT_record_take(CameraOperator):
    bl_idname = "camerai.record_take"
    bl_label = "Record Take"
    bl_description = "Add what this camera looks at, segment by segment, to the table that a style is learned from"

    def work(self, context: Context) -> Work[list[str]]:
        panel: Any = context.scene.camerai  # type: ignore[attr-defined]
        cut = "" if panel.cut == "auto" else panel.cut
        gaze = _path(panel.gaze) if panel.gaze else None
        shot = shown_shot(context, profile=load_profile(panel_settings(context).profile))
        roles = {role: role for role in recorded_roles(panel_settings(context))}
        return record(
            replace(shot, roles=roles | dict(shot.roles)), _path(panel.table), take="", cut=cut, gaze_file=gaze
        )


class CAMERAI_OT_profile_from_camera(CameraOperator):
    bl_idname = "camerai.profile_from_camera"
    bl_label = "Preset from This Camera"
    bl_description = "Measure this camera's framing of the subject, and save it as a preset"
    bl_options = {"UNDO"}

    def work(self, context: Context) -> Work[list[str]]:
        return _measure_and_save(shown_shot(context, profile=None), panel_settings(context))


def _measure_and_save(shot: Shot, settings: Any) -> Work[list[str]]:
    profile = yield from measure(shot)
    path = unused(own_presets_folder(create=True) / f"{bpy.path.clean_name(profile.name)}.toml")
    write_text(path, profile.to_toml())
    store_profile(settings.profile, profile)
    settings.use_profile = True
    settings.use_repair = False
    return [f"Saved the profile {profile.name!r} as {path}"]


def _path(text: str) -> Path:
    if not text or (text.startswith("//") and not bpy.data.filepath):
        raise CameraiError("choose the table to write, or save the .blend file so that it can go beside that")
    return Path(bpy.path.abspath(text))
