"""The shot's zones, as a list."""

from typing import Any

from bpy.types import Context, UILayout, UIList

from .sidebar import chosen_in_list, labelled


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


def draw_zones(layout: Any, context: Context, settings: Any) -> None:
    if zone := chosen_in_list(layout, "CAMERAI_UL_zones", settings, "zone"):
        layout.prop(zone, "volume")
        if not zone.volume:
            for name in ("marker", "until"):
                layout.prop_search(zone, name, context.scene, "timeline_markers", icon="MARKER_HLT")
        labelled(layout, "Preset").menu("CAMERAI_MT_zone_profiles", text=zone.title or "By Category", translate=False)
        for name in ("category", "contents", "then"):
            layout.prop(zone, name)
    layout.prop(settings, "zone_delay")
