"""Runs inside Blender's window: opens the CamerAI tab, and keeps a file up to date with what there is to see."""

import json
import os
from pathlib import Path

import bpy

STATE = Path(os.environ["CAMERAI_TEST_STATE"])


def tell():
    window = bpy.context.window_manager.windows[0]
    scene = bpy.context.scene
    (area,) = [area for area in window.screen.areas if area.type == "VIEW_3D"]
    (sidebar,) = [region for region in area.regions if region.type == "UI"]
    if not area.spaces.active.show_region_ui:
        area.spaces.active.show_region_ui = True
    elif sidebar.active_panel_category not in ("CamerAI", "UNSUPPORTED"):
        sidebar.active_panel_category = "CamerAI"
        area.tag_redraw()
    state = {
        "tab": sidebar.active_panel_category,
        "corner": [window.x + sidebar.x, window.height - sidebar.y - sidebar.height],
        "busy": len(window.modal_operators) > 0,
        "frame": scene.frame_current,
        "is_cut": any(marker.camera for marker in scene.timeline_markers),
        "verdict": scene.camera.camerai.verdict if scene.camera else None,
    }
    STATE.with_suffix(".new").write_text(json.dumps(state))
    STATE.with_suffix(".new").replace(STATE)
    return 0.05


bpy.app.timers.register(tell, first_interval=1, persistent=True)
