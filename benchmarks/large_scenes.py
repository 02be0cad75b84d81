"""Production-sized scenes, through each of which a figure called Target walks for a minute."""

from pathlib import Path

import bpy
import numpy as np
from camerai.camerai_addon.blender.output.blend_file import save_blend
from camerai.camerai_addon.demo.figure import build_figure, walk
from camerai.camerai_addon.demo.shapes import box, link
from camerai.camerai_addon.geometry.obstacles import Mesh
from scenes import FPS, TARGET, add_mesh

FRAMES = 60 * FPS
LANES = np.array([(0, 0), (16, 0), (16, 12), (-8, 12), (-8, -12), (12, -12), (12, -24)], float)  # 108 m
SPACING = 4.0  # metres between pillars or trees, which stand beside the lanes


def write(name: str, path: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    walk(build_figure(TARGET), np.pad(LANES, [(0, 0), (0, 1)]), FPS)
    box("Ground", (-250, -250, -1), (250, 250, 0), (0.2, 0.3, 0.1))
    globals()[name](np.random.default_rng(2026))
    bpy.context.scene.frame_end = FRAMES
    save_blend(path)


def dense_set(rng: np.random.Generator) -> None:
    """100 carved pillars of 20,000 triangles each, all different, and all within reach."""
    for place in _grid(10) + np.array([4, -4, 0]):
        add_mesh("Pillar", _turned([0, 0.5, 0.4, 0.4, 0.7, 0], [0, 0, 0.6, 3.4, 4, 4], rng)).location = place


def forest(rng: np.random.Generator) -> None:
    """10,000 collection instances of one tree of 20,000 triangles, whose crown comes down to the camera's height."""
    tree = add_mesh("Tree", _turned([0.3, 0.2, 1.2, 1.7, 1.1, 0], [0, 2.3, 2.5, 3.8, 5.5, 7], rng))
    (asset := bpy.data.collections.new("Tree")).objects.link(tree)
    bpy.context.scene.collection.objects.unlink(tree)
    for number, place in enumerate(_grid(100)):
        copy = link(f"Tree {number}", None)
        copy.instance_type = "COLLECTION"
        copy.instance_collection = asset
        copy.location = place
        copy.rotation_euler.z = rng.uniform(0, 2 * np.pi)
        copy.scale = [rng.uniform(0.85, 1.15)] * 3


def crowd(rng: np.random.Generator) -> None:
    """20 skinned figures, who walk at random across the target's way."""
    for number in range(20):
        walk(build_figure(f"Extra {number}"), rng.uniform([-10, -16, 0], [18, 14, 0], (14, 3)), FPS)


def _grid(side: int) -> np.ndarray:
    steps = SPACING * (np.arange(side) - (side - 1) / 2)
    return np.array([(x, y, 0) for x in steps for y in steps])


def _turned(radii: list[float], heights: list[float], rng: np.random.Generator) -> Mesh:
    """A rough shape of revolution on 100 × 100 quads."""
    along = np.linspace(0, len(radii) - 1, 101)[:, None]
    angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    radius, height = (np.interp(along, range(len(radii)), values) for values in (radii, heights))
    radius = radius * rng.uniform(0.92, 1, (101, 100))
    vertices = np.stack(np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), height), axis=-1)
    here = np.arange(100 * 100).reshape(100, 100)
    beside = np.roll(here, -1, axis=1)
    triangles = np.stack([here, beside, beside + 100, here, beside + 100, here + 100], axis=-1)
    return Mesh(vertices.reshape(-1, 3), triangles.reshape(-1, 3))
