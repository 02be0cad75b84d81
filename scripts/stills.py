"""Small captioned renders, for the manual's moving pictures."""

import bpy
from camerai.camerai_addon.support.process import hushed
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 400, 225  # pixels


def prepare_renders(scene: bpy.types.Scene) -> None:
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    scene.cycles.samples = 6
    scene.cycles.max_bounces = 2
    scene.cycles.denoising_prefilter = "FAST"
    scene.render.resolution_x = WIDTH
    scene.render.resolution_y = HEIGHT


def still(camera: bpy.types.Object, title: str, folder: str) -> Image.Image:
    scene = bpy.context.scene
    scene.camera = camera
    scene.render.filepath = f"{folder}/still.png"
    with hushed():
        bpy.ops.render.render(write_still=True)
    image = Image.open(scene.render.filepath).convert("RGB")
    ImageDraw.Draw(image).text((10, 8), title, "white", ImageFont.load_default(15), stroke_width=2, stroke_fill="black")
    return image
