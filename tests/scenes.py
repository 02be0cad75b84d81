"""Small Blender scenes."""

import bpy
import numpy as np
from camerai.camerai_addon.blender.capture import capture
from camerai.camerai_addon.blender.cast import find_cast
from camerai.camerai_addon.blender.keys import fcurves_of
from camerai.camerai_addon.blender.optics import Optics
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.geometry.obstacles import Mesh
from camerai.camerai_addon.progress import finish
from camerai.camerai_addon.shot import Shot


def cuboid(name, low, high):
    shape, mesh = Mesh.box(np.array(low, float), np.array(high, float)), bpy.data.meshes.new(name)
    mesh.from_pydata(shape.vertices.tolist(), [], shape.triangles.tolist())
    return link(name, mesh)


def camera(name, location, rotation=(np.pi / 2, 0, 0)):
    made = link(name, bpy.data.cameras.new(name))
    made.location, made.rotation_euler = location, rotation
    return made


def key(obj, path, values):
    """Keys a property on frames 1, 2, 3 and so on."""
    for frame, value in enumerate(values, 1):
        setattr(obj, path, value)
        obj.keyframe_insert(path, frame=frame)


def walk_south(obj, frames=48):
    key(obj, "location", [(0, -0.06 * frame, 0) for frame in range(frames)])
    bpy.context.scene.frame_end = frames
    return obj


def hero_on_a_floor():
    cuboid("Floor", (-50, -50, -1), (50, 50, 0))
    hero = bpy.context.view_layer.objects.active = walk_south(cuboid("Hero", (-0.3, -0.3, 0), (0.3, 0.3, 1.8)))
    hero.select_set(True)
    return hero


def keys_of(obj):
    return {
        (curve.data_path, curve.array_index): [point.co[:] for point in curve.keyframe_points]
        for curve in fcurves_of(obj)
    }


def captured(picked, **settings):
    shot = Shot(target=picked.name, **settings)
    return finish(capture(find_cast(bpy.context.scene, shot), shot, lambda _: Optics(24)))


def world_heading(take):
    """Degrees from +X at the first frame."""
    return np.degrees(np.arctan2(take.to_world[1, 0], take.to_world[0, 0])) % 360
