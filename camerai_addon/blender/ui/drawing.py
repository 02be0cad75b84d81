"""Lines and labels in a viewport."""

from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...geometry.arrays import Floats


def draw_lines(ends: Floats, colours: Any, width: float, behind_the_set: bool = True) -> None:
    if not len(ends):
        return
    shader: Any = gpu.shader.from_builtin("POLYLINE_FLAT_COLOR")
    colours = np.ascontiguousarray(np.broadcast_to(colours, (len(ends), 4)), np.float32)
    vertices: Any = {"pos": np.ascontiguousarray(ends, np.float32), "color": colours}
    batch = batch_for_shader(shader, "LINES", vertices)
    region = bpy.context.region
    shader.uniform_float("viewportSize", (region.width, region.height))
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE" if behind_the_set else "LESS_EQUAL")
    batch.draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def draw_label(text: str, spot: Any, colour: tuple[float, ...]) -> None:
    scale = bpy.context.preferences.system.ui_scale
    blf.size(0, 11 * scale)
    blf.color(0, *colour)
    blf.position(0, spot[0] + 4 * scale, spot[1] + 5 * scale, 0)
    blf.draw(0, text)
