"""The menu of presets for a zone."""

from functools import cache
from typing import Any

from bpy.types import Context, Menu

from ..camerai_addon.blender.saved.profile import own_presets
from ..camerai_addon.shot.presets import SETS
from ..camerai_addon.shot.profile import Profile


class CAMERAI_MT_zone_profiles(Menu):
    bl_label = "Preset"
    bl_description = "The kind of shot that is used in this zone"

    def draw(self, context: Context) -> None:
        columns: Any = self.layout.row()
        sets = {title: {name: _label(name) for name in names} for title, names in SETS.items()}
        sets["Film"] = {"": "By Category"} | sets["Film"]
        for title, labels in (sets | {"Your Own": {str(path): path.stem for path in own_presets()}}).items():
            column = columns.column()
            column.label(text=title)
            column.separator()
            for source, label in labels.items():
                entry = column.operator("camerai.choose_profile", text=label, translate=False)
                entry.profile = source
                entry.for_zone = True
        column.operator_context = "INVOKE_DEFAULT"
        column.operator("camerai.load_profile", text="Load…", icon="FILE_FOLDER").for_zone = True


@cache
def _label(preset: str) -> str:
    return Profile.load(preset).name
