"""Scenes to benchmark on where none is given: a box called Target walks a level."""

from pathlib import Path

import bpy
import numpy as np
from camerai.camerai_addon.blender.output.blend_file import save_blend
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.geometry.arrays import resample
from camerai.camerai_addon.geometry.obstacles import Mesh
from camerai.training.bot import SPEED, STRIDE, Build
from camerai.training.levels.generated import interior
from camerai.training.levels.numbered import level_4
from camerai.training.world import build_world

TARGET = "Target"
FPS = 24


def write_scenes(folder: Path, seconds: float) -> list[Path]:
    rng = np.random.default_rng(2026)
    paths = []
    for name, level, speed in [("fort", level_4(), SPEED), ("house", interior(rng), 1.4)]:
        world = build_world([(level, [Build()])], speed * seconds, rng)
        strides = np.arange(round(seconds * FPS)) / FPS * speed / STRIDE
        walk = [resample(values, np.arange(len(values)), strides) for values in world.samples[:2]]
        bpy.ops.wm.read_homefile(use_empty=True)
        add_mesh("Level", Mesh(level.mesh.vertices - level.mesh.extent.mean(axis=0), level.mesh.triangles))
        target = add_mesh(TARGET, Mesh.box(np.array([-0.3, -0.3, -0.9]), np.array([0.3, 0.3, 0.9])))
        for frame, (centre, heading) in enumerate(zip(*walk, strict=True), 1):
            target.location = centre
            target.rotation_euler.z = heading + np.pi / 2
            target.keyframe_insert("location", frame=frame)
            target.keyframe_insert("rotation_euler", frame=frame)
        bpy.context.scene.frame_end = len(strides)
        paths.append(folder / f"{name}.blend")
        save_blend(paths[-1])
    return paths


def add_mesh(name: str, shape: Mesh) -> bpy.types.Object:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(shape.vertices.tolist(), [], shape.triangles.tolist())
    return link(name, mesh)
