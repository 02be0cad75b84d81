"""Directs a conversation in the town square, and renders the first frame of each shot to docs/images/director.jpg."""

from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from camerai import api
from camerai.camerai_addon.demo.conversation import build_conversation
from gallery import build_square
from PIL import Image
from side_by_side import HEIGHT, WIDTH, prepare_renders, still

PICTURE = Path(__file__).parents[1] / "docs/images/director.jpg"
COLUMNS = 4
SECONDS = 46

if __name__ == "__main__":
    build_square()
    scene = bpy.context.scene
    scene.frame_end = SECONDS * scene.render.fps
    build_conversation(("Ana", "Ben"), scene.frame_end, scene.render.fps)
    shots = api.direct().edit
    prepare_renders(scene)
    rows = ceil(len(shots) / COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * WIDTH, rows * HEIGHT))
    with TemporaryDirectory() as folder:
        for number, shot in enumerate(shots):
            scene.frame_set(shot.first)
            row, column = divmod(number, COLUMNS)
            picture = still(scene.objects[shot.camera], f"{shot.first}  {shot.camera}", folder)
            sheet.paste(picture, (column * WIDTH, row * HEIGHT))
    sheet.save(PICTURE, quality=80)
