"""Renders the README's picture: the demo's walk from a parented camera, beside its bake."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from camerai import api
from camerai.camerai_addon.blender.output.console import hushed
from camerai.camerai_addon.demo.courtyard import FIGURE, build_demo
from camerai.camerai_addon.demo.shapes import link
from PIL import Image, ImageDraw, ImageFont

PICTURE = Path(__file__).parents[1] / "docs/images/side_by_side.webp"
WIDTH, HEIGHT = 400, 225  # pixels
STEP = 3  # frames


def parented() -> bpy.types.Object:
    """Where the bake would be on open ground."""
    camera = link("Parented", bpy.data.cameras.new("Parented"))
    camera.parent = bpy.data.objects[FIGURE]
    camera.data.lens = 24
    camera.location = (0, 3.5, 2.4)
    camera.rotation_euler = (1.166, 0, 3.1416)
    return camera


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


if __name__ == "__main__":
    build_demo()
    scene = bpy.context.scene
    pictures = []
    cameras = {"A parented camera": parented(), "CamerAI": bpy.data.objects[api.bake(api.Shot(target=FIGURE)).camera]}
    prepare_renders(scene)
    with TemporaryDirectory() as scratch:
        for frame in range(80, scene.frame_end - 40, STEP):
            scene.frame_set(frame)
            pictures.append(Image.new("RGB", (2 * WIDTH + 4, HEIGHT)))
            for place, (title, camera) in enumerate(cameras.items()):
                pictures[-1].paste(still(camera, title, scratch), (place * (WIDTH + 4), 0))
    duration = round(1000 * STEP / scene.render.fps / 1.5)  # half as fast again as life
    pictures[0].save(PICTURE, save_all=True, append_images=pictures[1:], duration=duration, loop=0, quality=55)
