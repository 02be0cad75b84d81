"""The shot's zones, as a list."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from ..operators.selection import panel_settings
from .sidebar import ProfilePanel, chosen_in_list, labelled


class CAMERAI_UL_zones(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, item: Any, icon: Any, active: Any, active_name: Any
    ) -> None:
        if item.volume:
            text = item.volume.name
            icon = "CUBE"
        elif item.marker:
            text = item.marker
            icon = "MARKER_HLT"
        else:
            text = "No volume or marker"
            icon = "ERROR"
        if profile := item.title or item.category:
            text += f": {profile}"
        layout.label(text=text, icon=icon, translate=False)


class CAMERAI_PT_zones(ProfilePanel):
    bl_label = "Zones"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) or context.scene.camerai.cut == "zone"  # type: ignore[attr-defined]

    def draw(self, context: Context) -> None:
        layout = self.form()
        settings = panel_settings(context)
        if zone := chosen_in_list(layout, "CAMERAI_UL_zones", settings, "zone"):
            layout.prop(zone, "volume")
            if not zone.volume:
                for name in ("marker", "until"):
                    layout.prop_search(zone, name, context.scene, "timeline_markers", icon="MARKER_HLT")
            labelled(layout, "Profile").menu(
                "CAMERAI_MT_zone_profiles", text=zone.title or "By Category", translate=False
            )
            for name in ("category", "contents", "then"):
                layout.prop(zone, name)
        layout.prop(settings, "zone_delay")
