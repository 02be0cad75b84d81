"""Small Blender scenes."""

import bpy
import numpy as np
from camerai.camerai_addon.blender.capture import capture
from camerai.camerai_addon.blender.cast import find_cast
from camerai.camerai_addon.blender.curves import fcurves_of
from camerai.camerai_addon.blender.optics import Optics
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.geometry.obstacles import Mesh
from camerai.camerai_addon.pipeline import reach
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


def collection_of(name, *members, linked=True):
    """Moves objects into a new collection, which is in the scene only if it is `linked`."""
    collection = bpy.data.collections.new(name)
    for member in members:
        for old in member.users_collection:
            old.objects.unlink(member)
        collection.objects.link(member)
    if linked:
        bpy.context.scene.collection.children.link(collection)
    return collection


def instance_of(collection, name="Instance"):
    empty = link(name, None)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    return empty


def poses_of(obj, frames):
    """Its matrices (n, 4, 4) in the world."""
    poses = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        poses.append(np.array(obj.matrix_world))
    return np.array(poses)


def keys_of(obj):
    return {
        (curve.data_path, curve.array_index): [point.co[:] for point in curve.keyframe_points]
        for curve in fcurves_of(obj)
    }


def captured(picked, **settings):
    shot = Shot(target=picked.name, **settings)
    return finish(
        capture(find_cast(bpy.context.scene, shot), shot, lambda _: Optics(24), lambda take: reach(take, shot))
    )


def world_heading(take):
    """Degrees from +X at the first frame."""
    return np.degrees(np.arctan2(take.to_world[1, 0], take.to_world[0, 0])) % 360
