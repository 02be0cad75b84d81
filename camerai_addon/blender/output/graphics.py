"""What in a render needs a graphics driver, and whether this machine has one. Without one, Blender crashes."""

import os
import subprocess
import sys
from functools import cache
from typing import Any

import bpy
from bpy.types import Object

from ...support.errors import CameraiError
from ...support.files import scratch_folder
from ..data.as_rendered import ever_rendered, instanced_objects, rendered_branches, with_backgrounds
from ..data.curves import curves_on
from .compositor import compositor_scenes, compositor_trees

_ENGINES = ("BLENDER_EEVEE", "BLENDER_EEVEE_NEXT", "BLENDER_WORKBENCH")
_GREASE_PENCIL = ("GPENCIL", "GREASEPENCIL")  # up to Blender 4.2, and since
_DREW = "The driver works."
_TRIAL_SECONDS = 120
_TRIAL = f"""
import bpy, os
render = bpy.context.scene.render
render.engine = "BLENDER_WORKBENCH"
render.resolution_x = render.resolution_y = 4
bpy.ops.render.render()
print({_DREW!r}, flush=True)
os._exit(0)
"""


def check_driver(scene: Any) -> None:
    """Refuses a full render that needs a driver where there is none."""
    advice = "Install one (on Debian, libegl1 and libgl1-mesa-dri), or use"
    scenes = compositor_scenes(scene)
    if any(one.render.engine in _ENGINES for one in scenes) and not has_driver():
        raise CameraiError(f"EEVEE and Workbench need a graphics driver, and none works. {advice} Cycles or --preview")
    drawings = [drawing for one in scenes for drawing in _drawings_shown(one)]
    if drawings and not has_driver():
        name = drawings[0].name
        raise CameraiError(f"the Grease Pencil {name!r} needs a graphics driver, and none works. {advice} --preview")


def spare_the_driver(scene: Any) -> list[str]:
    """Makes a scene render without a graphics driver, where there is none. Returns notes for the user.

    The scene then composites on the CPU and leaves Grease Pencil out. The change is not undone.
    """
    if compositor_trees(scene) and scene.render.compositor_device == "GPU" and not has_driver():
        scene.render.compositor_device = "CPU"
    drawings = [obj for obj in bpy.data.objects if obj.type in _GREASE_PENCIL]
    if not drawings or has_driver():
        return []
    is_missed = bool(_drawings_shown(scene))
    if bpy.app.version >= (4, 5):  # from here on even a hidden one needs the driver, if anything depends on it
        for rendered in compositor_scenes(scene):
            for layer in rendered.view_layers:
                layer.use_grease_pencil = False
    else:
        for drawing in drawings:
            for curve in curves_on(drawing, "hide_render"):
                curve.mute = True
            drawing.hide_render = True
    return ["Grease Pencil needs a graphics driver, and none works, so the preview leaves it out."] if is_missed else []


def _drawings_shown(scene: Any) -> list[Object]:
    """The Grease Pencil objects that the scene may render, which Blender draws with the driver under any engine."""
    drawings = [obj for obj in bpy.data.objects if obj.type in _GREASE_PENCIL and ever_rendered(obj)]
    layers = [layer for layer in scene.view_layers if layer.use and getattr(layer, "use_grease_pencil", True)]
    if not drawings or not layers:
        return []
    shown = instanced_objects()
    for layer in layers:
        for _, shown_layer in with_backgrounds(scene, layer):
            for branch, _ in rendered_branches(shown_layer.layer_collection):
                shown.update(branch.collection.objects)
    return [obj for obj in drawings if obj in shown]


@cache
def has_driver() -> bool:
    """Whether a graphics driver works. Another process draws a few pixels, since a failure crashes Blender."""
    if bpy.app.binary_path:
        command = [bpy.app.binary_path, "--background", "--factory-startup", "--python-expr", _TRIAL]
    else:
        command = [sys.executable, "-c", _TRIAL]
    with scratch_folder() as folder:  # for what a crash leaves behind
        variables = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(folder))
        try:
            trial = subprocess.run(
                command, cwd=folder, env=variables, input=b"", capture_output=True, timeout=_TRIAL_SECONDS
            )
        except subprocess.TimeoutExpired:
            return False
    return _DREW.encode() in trial.stdout
