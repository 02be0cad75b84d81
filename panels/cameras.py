"""Lists of cameras: a shot's takes, and the scene's shots."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..camerai_addon.blender.camera.keys import has_bake
from ..camerai_addon.blender.camera.shot_list import listed_frames, shots_of, shown_runs
from ..camerai_addon.blender.camera.staleness import why_stale
from ..camerai_addon.blender.saved.shot import current_camera
from ..camerai_addon.blender.takes import takes_of
from ..operators.selection import panel_settings
from .sidebar import SubPanel, verdict_icon


class _Cameras(UIList):
    """A view of the scene's objects."""

    def cameras(self, scene: Any) -> list[Any]:
        raise NotImplementedError

    def draw_filter(self, context: Context, layout: UILayout) -> None:
        pass

    def filter_items(self, context: Context, data: Any, name: str) -> Any:
        places = {camera: place for place, camera in enumerate(self.cameras(data))}
        others = iter(range(len(places), len(data.objects)))
        flags = [self.bitflag_filter_item if obj in places else 0 for obj in data.objects]
        return flags, [places[obj] if obj in places else next(others) for obj in data.objects]


class CAMERAI_UL_takes(_Cameras):
    def cameras(self, scene: Any) -> list[Any]:
        return takes_of(scene, current_camera(scene))

    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        halves = layout.split(factor=0.66)
        settings = item.camerai
        halves.label(text=f"{settings.rank}  {settings.look.capitalize()}", translate=False)
        halves.label(text=f"{settings.score:.1f}" if settings.score >= 0 else "", icon=verdict_icon(settings))


class CAMERAI_UL_shots(_Cameras):
    def cameras(self, scene: Any) -> list[Any]:
        return shots_of(scene)

    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        is_current = has_bake(item) and not why_stale(data, item)
        runs = shown_runs(data, item)
        layout.prop(item, "name", text="", emboss=False, icon="CAMERA_DATA" if is_current else "FILE_REFRESH")
        end = layout.row()
        end.alignment = "RIGHT"
        end.label(text=f"{len(runs)} shots" if len(runs) > 1 else "{}–{}".format(*listed_frames(data, item)))
        marker: Any = end.operator("camerai.bind_shot", text="", icon="MARKER_HLT" if runs else "MARKER", emboss=False)
        marker.camera = item.name


class CAMERAI_PT_takes(SubPanel):
    bl_label = "Takes"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        row = self.layout.row(align=True)
        row.operator("camerai.bake_takes", icon="RENDERLAYERS")
        row.prop(scene.camerai, "takes", text="")
        if (camera := current_camera(scene)) and takes_of(scene, camera):
            self.layout.template_list("CAMERAI_UL_takes", "", scene, "objects", scene.camerai, "row", rows=4)
            self.layout.operator("camerai.keep_take", icon="CHECKMARK")


class CAMERAI_PT_shots(SubPanel):
    bl_label = "Shot List"

    def draw(self, context: Context) -> None:
        scene: Any = context.scene
        layout = self.form()
        layout.template_list("CAMERAI_UL_shots", "", scene, "objects", scene.camerai, "row", rows=3)
        buttons = layout.row(align=True)
        buttons.operator("camerai.add_shot", icon="ADD")
        buttons.operator("camerai.rebake_all", icon="FILE_REFRESH")
        layout.operator("camerai.cut_to_shot", icon="MARKER_HLT")
        layout.prop(panel_settings(context), "spare")
        layout.prop(panel_settings(context), "shown_only")
