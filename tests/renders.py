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
    """How many pixels of the scene's camera show what glows, with its edges counted in part."""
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
    return light[light > 0.2].clip(0, 1).sum()
