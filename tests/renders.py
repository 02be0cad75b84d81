"""What Cycles shows of an object."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from camerai.camerai_addon.demo.shapes import shader_nodes


def glow(obj):
    """Makes it the only light in the scene."""
    material = bpy.data.materials.new("Glow")
    surface = shader_nodes(material)["Principled BSDF"].inputs
    surface["Emission Color"].default_value, surface["Emission Strength"].default_value = (1, 1, 1, 1), 1
    obj.data.materials.clear()
    obj.data.materials.append(material)
    material.cycles.emission_sampling = "NONE"


def glowing_pixels(size=64):
    return glowing(size).sum()


def glowing(size):
    """How much of each pixel of the scene's camera shows what glows, bottom row first."""
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.cycles.max_bounces, scene.render.image_settings.file_format = 0, "OPEN_EXR"
    with TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "mask.exr"))
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(scene.render.filepath)
        light = np.array(image.pixels)[::4]
    bpy.data.images.remove(image)
    return np.where(light > 0.2, light.clip(0, 1), 0).reshape(size, size)
