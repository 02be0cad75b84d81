"""Choosing, loading and saving a profile."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..camerai_addon.blender.saved.profile import load_profile, own_presets_folder, store_profile, store_zone_profile
from ..camerai_addon.blender.ui.selection import panel_settings
from ..camerai_addon.shot.profile import Profile
from ..camerai_addon.support.errors import CameraiError
from ..camerai_addon.support.files import write_text
from .editing import EditOperator

_TOML = {"filter_glob": StringProperty(default="*.toml", options={"HIDDEN"})}
_FOR_ZONE = {
    "for_zone": BoolProperty(
        description="Set the chosen zone's profile, not the shot's", options={"HIDDEN", "SKIP_SAVE"}
    )
}


class CAMERAI_OT_choose_profile(EditOperator):
    bl_idname = "camerai.choose_profile"
    bl_label = "Choose Preset"
    __annotations__ = {
        "profile": StringProperty(description="A preset's name, a TOML file, or nothing", options={"SKIP_SAVE"}),
        **_FOR_ZONE,
    }

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        if not properties.profile:
            return "Take the preset from the zone's category" if properties.for_zone else "Chase the subject"
        try:
            return Profile.load(properties.profile).description
        except CameraiError as error:
            return str(error)

    def edit(self, settings: Any) -> None:
        _put(settings, self.properties.profile, self.properties.for_zone)


class CAMERAI_OT_load_profile(EditOperator, ImportHelper):  # type: ignore[misc]
    bl_idname = "camerai.load_profile"
    bl_label = "Load Preset"
    bl_description = "Read a preset from a TOML file"
    __annotations__ = _TOML | _FOR_ZONE

    def edit(self, settings: Any) -> None:
        _put(settings, Path(bpy.path.abspath(self.properties.filepath)), self.properties.for_zone)


class CAMERAI_OT_save_profile(EditOperator, ExportHelper):  # type: ignore[misc]
    bl_idname = "camerai.save_profile"
    bl_label = "Save Preset"
    bl_description = "Write these rules to a TOML file. Those in the folder that opens are among the pictures"
    bl_options: set[Any] = set()
    filename_ext = ".toml"
    __annotations__ = dict(_TOML)

    def invoke(self, context: Context, event: Event) -> Any:
        name = bpy.path.clean_name(panel_settings(context).profile.name or "profile")
        self.properties.filepath = str(own_presets_folder(create=True) / f"{name}.toml")
        return ExportHelper.invoke(self, context, event)

    def edit(self, settings: Any) -> None:
        text = load_profile(settings.profile).to_toml()
        path = Path(bpy.path.ensure_ext(bpy.path.abspath(self.properties.filepath), ".toml"))
        write_text(path, text)
        self.report({"INFO"}, f"Saved {path}")


def _put(settings: Any, source: str | Path, for_zone: bool) -> None:
    profile = Profile.load(source) if source else None
    if for_zone:
        if not 0 <= settings.zone < len(settings.zones):
            raise CameraiError("no zone is chosen; add one first")
        store_zone_profile(settings.zones[settings.zone], profile)
        return
    settings.use_profile = bool(profile)
    settings.use_repair = False
    if profile:
        store_profile(settings.profile, profile)
    else:
        settings.style = ""
