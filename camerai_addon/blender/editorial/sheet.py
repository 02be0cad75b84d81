"""A page of pictures, shapes and text. It is built as a flat scene, since Cycles draws all three on any machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...exports.render_paths import RenderFiles
from ...geometry.arrays import Floats
from ..output.render_settings import set_output_format
from ..output.rendering import render
from ..output.stills import use_plain_colours

Colour = tuple[float, float, float]  # linear
WHITE = (1.0, 1.0, 1.0)
_SAMPLES = 8
_LAYER = 0.05  # pixels from each thing up to the next
_CORNERS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])  # in the order of a new UV map's


class Sheet:
    """Places are pixels from the top left corner. What is added later lies on top."""

    def __init__(self, width: int, height: int) -> None:
        self._size = (width, height)
        self._scene: Any = bpy.data.scenes.new("CamerAI Sheet")
        self._inks: dict[Colour, Any] = {}
        self._made: list[Any] = [self._scene]
        self._layers = 0
        self.polygon((3 * _CORNERS - 1) * self._size, WHITE)  # beyond the edges, where pixels take samples too

    def polygon(self, corners: Floats, colour: Colour) -> None:
        self._place(self._mesh(corners), self._ink(colour))

    def picture(self, file: Path, corner: Floats, size: Floats) -> None:
        """The file must stay until the sheet is saved."""
        material, glow = self._glowing()
        texture = material.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = self._keep(bpy.data.images.load(str(file)))
        texture.extension = "EXTEND"
        material.node_tree.links.new(texture.outputs["Color"], glow.inputs["Color"])
        mesh = self._mesh(corner + _CORNERS * size)
        mesh.uv_layers.new()
        self._place(mesh, material)

    def text(self, words: str, place: Floats, size: float, colour: Colour, width: float = 0) -> None:
        """One line, whose middle is at the place. Given a `width` it starts there, and shrinks where it must."""
        curve: Any = self._keep(bpy.data.curves.new("Text", "FONT"))
        curve.body = " ".join(words.split())
        curve.size = size
        curve.align_x = "LEFT" if width else "CENTER"
        curve.align_y = "CENTER"
        curve.overflow = "SCALE"
        curve.text_boxes[0].width = width
        self._place(curve, self._ink(colour)).location.xy = (place[0], -place[1])

    def save(self, path: Path) -> None:
        scene = self._scene
        width, height = self._size
        lens: Any = self._keep(bpy.data.cameras.new("Sheet"))
        lens.type = "ORTHO"
        lens.ortho_scale = max(self._size)
        lens.clip_end = self._layers * _LAYER + 2
        scene.camera = self._keep(bpy.data.objects.new("Sheet", lens))
        scene.camera.location = (width / 2, -height / 2, lens.clip_end - 1)
        scene.collection.objects.link(scene.camera)
        scene.render.engine = "CYCLES"
        scene.render.resolution_x = width
        scene.render.resolution_y = height
        scene.render.dither_intensity = 0
        scene.render.use_stamp_filename = False  # or the picture's metadata has the path of the .blend file
        scene.cycles.samples = _SAMPLES
        scene.cycles.use_denoising = False
        scene.cycles.filter_width = 1
        use_plain_colours(scene)
        files = _OneFile(path, False)
        set_output_format(scene.render, files)
        scene.render.image_settings.color_mode = "RGB"
        render(scene, range(1, 2), files, path, lambda frame: None)

    def discard(self) -> None:
        bpy.data.batch_remove(self._made)

    def _mesh(self, corners: Floats) -> Any:
        mesh = self._keep(bpy.data.meshes.new("Shape"))
        mesh.from_pydata([(x, -y, 0) for x, y in corners], [], [range(len(corners))])
        return mesh

    def _place(self, data: Any, material: Any) -> Any:
        data.materials.append(material)
        obj = self._keep(bpy.data.objects.new(data.name, data))
        obj.location.z = self._layers * _LAYER
        self._layers += 1
        self._scene.collection.objects.link(obj)
        return obj

    def _ink(self, colour: Colour) -> Any:
        if colour not in self._inks:
            self._inks[colour], glow = self._glowing()
            glow.inputs["Color"].default_value = (*colour, 1)
        return self._inks[colour]

    def _glowing(self) -> tuple[Any, Any]:
        """A material that needs no light, and its Emission node."""
        material = self._keep(bpy.data.materials.new("Ink"))
        if not material.node_tree:  # from Blender 5 on, there always is one
            material.use_nodes = True
        material.cycles.emission_sampling = "NONE"
        tree = material.node_tree
        glow = tree.nodes.new("ShaderNodeEmission")
        tree.links.new(glow.outputs[0], tree.get_output_node("ALL").inputs["Surface"])
        return material, glow

    def _keep(self, block: Any) -> Any:
        self._made.append(block)
        return block


class _OneFile(RenderFiles):
    """A render of one frame to just its path, even where that has a # in it."""

    def file(self, frame: int, view: str = "") -> Path:
        return self.path


@contextmanager
def blank_sheet(width: int, height: int) -> Iterator[Sheet]:
    """A white sheet, which leaves nothing behind in the .blend file."""
    sheet = Sheet(width, height)
    try:
        yield sheet
    finally:
        sheet.discard()
