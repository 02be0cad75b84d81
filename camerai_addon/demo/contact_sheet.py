"""A grid of rendered frames in one picture."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..blender.output.render_settings import make_clean
from ..geometry.arrays import Floats
from ..support.errors import CameraiError, first_line
from ..support.files import check_room_after, replacing, scratch_folder
from ..support.process import hushed

_WIDTH, _HEIGHT = 400, 225  # pixels
_BORDER = 3  # pixels


def render_contact_sheet(scene: Any, path: Path, columns: int = 4, rows: int = 3) -> None:
    """Writes a JPEG or else a PNG, and changes the scene's render settings. Only Cycles needs no graphics driver."""
    render = scene.render
    render.engine = "CYCLES"
    render.use_persistent_data = True
    make_clean(scene)
    scene.cycles.max_bounces = 3
    render.resolution_x = _WIDTH
    render.resolution_y = _HEIGHT
    render.resolution_percentage = 100
    frames = np.linspace(scene.frame_start, scene.frame_end, columns * rows).astype(int).reshape(rows, columns)
    pixels = np.vstack([np.hstack([_still(scene, frame) for frame in row]) for row in frames[::-1].tolist()])
    sheet: Any = bpy.data.images.new("Contact Sheet", pixels.shape[1], pixels.shape[0])
    sheet.pixels.foreach_set(pixels.ravel())
    sheet.file_format = "JPEG" if path.suffix == ".jpg" else "PNG"
    with replacing(path) as scratch:
        try:
            sheet.save(filepath=str(scratch))
        except RuntimeError as error:
            raise CameraiError(f"cannot write {path}: {first_line(error)}") from error
        check_room_after(scratch, path)


def _still(scene: Any, frame: int) -> Floats:
    """One frame with a black border, bottom row first."""
    scene.frame_set(frame)
    pixels = np.empty((_HEIGHT, _WIDTH, 4), np.float32)
    with scratch_folder() as folder:  # Blender gives a render's pixels only by way of a file
        scene.render.filepath = str(folder / "still.png")
        with hushed():
            bpy.ops.render.render(write_still=True)
        image: Any = bpy.data.images.load(scene.render.filepath)
        image.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(image)
    framed = np.pad(pixels, [(_BORDER, _BORDER), (_BORDER, _BORDER), (0, 0)])
    framed[..., 3] = 1
    return framed
