"""Renders the README's picture, the demo's cut beside its chase, and the storyboard of that cut."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from camerai import api
from camerai.camerai_addon.blender.data.timeline import frame_range
from camerai.camerai_addon.blender.editorial.edit import read_edit
from camerai.camerai_addon.blender.editorial.storyboard import draw_storyboard
from camerai.camerai_addon.demo.courtyard import FIGURE, SPEAKERS, build_demo, build_talk
from camerai.camerai_addon.exports.edit import described
from camerai.camerai_addon.support.progress import finish
from PIL import Image
from stills import HEIGHT, WIDTH, prepare_renders, still

IMAGES = Path(__file__).parents[1] / "docs/images"
STEP = 3  # frames
SPEED = 1.5  # times life
GAP = 4  # pixels


def film(title: str) -> list[Image.Image]:
    scene = bpy.context.scene
    prepare_renders(scene)
    pictures = []
    with TemporaryDirectory() as scratch:
        for frame in frame_range(scene)[::STEP]:
            scene.frame_set(frame)
            pictures.append(still(scene.camera, title, scratch))
    return pictures


def film_the_talk() -> list[Image.Image]:
    build_talk()
    scene = bpy.context.scene
    report = api.direct(SPEAKERS)
    edit = described(read_edit(scene, frame_range(scene)), report)
    finish(draw_storyboard(scene, replace(edit, title="talk"), IMAGES / "storyboard.jpg"))
    return film("Direct Scene")


def film_the_walk() -> list[Image.Image]:
    build_demo()
    api.bake(api.Shot(target=FIGURE))
    return film("Bake Chase Camera")


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    both = Image.new("RGB", (2 * WIDTH + GAP, HEIGHT))
    both.paste(left, (0, 0))
    both.paste(right, (WIDTH + GAP, 0))
    return both


if __name__ == "__main__":
    first, *rest = map(side_by_side, film_the_talk(), film_the_walk())
    duration = round(1000 * STEP / bpy.context.scene.render.fps / SPEED)
    first.save(IMAGES / "front_page.webp", save_all=True, append_images=rest, duration=duration, loop=0, quality=55)
