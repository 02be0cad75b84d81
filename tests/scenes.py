"""Small Blender scenes."""

from functools import partial
from pathlib import Path

import bpy
import numpy as np
from camerai.camerai_addon.blender.camera.timing import Timing
from camerai.camerai_addon.blender.data.curves import fcurves_of
from camerai.camerai_addon.blender.data.timeline import frame_range
from camerai.camerai_addon.blender.survey import reach_for, reader_for_bake, survey
from camerai.camerai_addon.demo.figure import build_figure, walk
from camerai.camerai_addon.demo.shapes import link
from camerai.camerai_addon.geometry.obstacles import Mesh
from camerai.camerai_addon.shot.shot import Shot
from camerai.camerai_addon.shot.variations import AS_ASKED
from camerai.camerai_addon.support.progress import finish


def cuboid(name, low, high):
    shape = Mesh.box(np.array(low, float), np.array(high, float))
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(shape.vertices.tolist(), [], shape.triangles.tolist())
    return link(name, mesh)


def camera(name, location, rotation=(np.pi / 2, 0, 0)):
    made = link(name, bpy.data.cameras.new(name))
    made.location = location
    made.rotation_euler = rotation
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


def walker(name="Walker", start=(0, 0, 0)):
    """A skinned figure that walks east for two seconds, at 1.7 m/s."""
    rig = build_figure(name)
    walk(rig, np.array([[0.0, 0, 0], [4, 0, 0]]) + start, 24)
    bpy.context.scene.frame_end = 48
    return rig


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
    empty.instance_type = "COLLECTION"
    empty.instance_collection = collection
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
    """The excerpt that a bake of the object would be planned on."""
    shot = Shot(target=picked.name, **settings)
    frames = frame_range(bpy.context.scene, shot.frames)
    surveying = survey(shot, Timing(frames, frames), reader_for_bake(shot, None), partial(reach_for, shot, AS_ASKED))
    return finish(surveying).excerpt


def world_heading(excerpt):
    """Degrees from +X at the first frame."""
    return np.degrees(np.arctan2(excerpt.to_world[1, 0], excerpt.to_world[0, 0])) % 360


def linked_from(library, obj):
    """Moves an object to a new .blend file, and links it into the scene from there."""
    path = str(Path(library).absolute())
    name = obj.name
    bpy.data.libraries.write(path, {obj})
    bpy.data.objects.remove(obj)
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = [name]
    bpy.context.scene.collection.objects.link(linked.objects[0])
