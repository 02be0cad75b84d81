"""Runs inside Blender's window: opens the CamerAI tab, and answers the questions of `real_window.py`."""

import json
import os
import traceback
from contextlib import suppress
from pathlib import Path

import bpy

FOLDER = Path(os.environ["CAMERAI_TEST_FOLDER"])
names = {"bpy": bpy}


def look_round():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    (sidebar,) = [region for region in area.regions if region.type == "UI"]
    space = area.spaces.active
    if not space.show_region_ui:
        space.show_region_ui = True
    elif sidebar.active_panel_category not in ("CamerAI", "UNSUPPORTED"):
        with suppress(TypeError):  # there is no such tab while the add-on is off
            sidebar.active_panel_category = "CamerAI"
            area.tag_redraw()
    names.update(window=window, area=area, sidebar=sidebar, space=space, scene=bpy.context.scene)


def answer():
    look_round()
    question = FOLDER / "question.json"
    if question.exists():
        statements, expression = json.loads(question.read_text())
        question.unlink()
        try:
            exec(statements, names)
            reply = json.dumps({"value": eval(expression, names)})
        except Exception:
            reply = json.dumps({"error": traceback.format_exc()})
        (FOLDER / "answer.new").write_text(reply)
        (FOLDER / "answer.new").replace(FOLDER / "answer.json")
    return 0.02


bpy.app.timers.register(answer, first_interval=1, persistent=True)
