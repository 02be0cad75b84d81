"""Runs with Blender as a module: installs the zip, bakes two shots, directs a scene, and notes what it found."""

import json
import os
import sys
from pathlib import Path

import bpy

archive, folder = map(Path, sys.argv[1:])
bpy.ops.extensions.package_install_files(filepath=str(archive), repo="user_default", enable_on_install=True)

from bl_ext.user_default.camerai.camerai_addon.demo.courtyard import build_demo, build_talk  # noqa: E402

build_demo()
scene = bpy.context.scene
scene.frame_end = 120
bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"))
scene.camerai.new_shot.target = scene.objects["Walker"]
bpy.ops.camerai.bake_chase()
found = {"chase": scene.camera.camerai.verdict}
bpy.ops.camerai.choose_profile(profile="default")
bpy.ops.camerai.bake_profile()
found["profile"] = scene.camera.camerai.verdict
build_talk()
(folder / "talk.ass").write_text("[Events]\nDialogue: 0,0:00:05.00,0:00:12.00,,BEN,0,0,0,,Which way?\n", "utf-16")
film = bpy.context.scene.camerai.film
film.speech = str(folder / "talk.ass")
bpy.ops.camerai.direct()
bpy.ops.camerai.export(filepath=str(folder / "cut.otio"))
found["cut"] = film.verdict
found["libraries"] = [sys.modules[name].__file__ for name in ("onnxruntime", "embreex", "pysubs2")]
(folder / "found.json").write_text(json.dumps(found))
os._exit(0)  # the module can hang at exit with an add-on enabled
