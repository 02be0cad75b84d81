"""The cameras that people use today, as whole programs.

python rivals.py bake_action|spring_arm SCENE.blend OUT.blend [TARGET]
python rivals.py step SCENE.blend OUT.blend    only steps through the timeline, and writes nothing
"""

import math
import sys

import bpy
from mathutils import Vector

BOOM = Vector((0, 3.5, 1.5))  # from the target's middle, in its own axes
PADDING = 0.25  # metres that the spring arm stops short of a surface
LAG = 0.4  # seconds


def bake_action(scene: bpy.types.Scene, target: bpy.types.Object, middle: Vector) -> None:
    """Blender's own Bake Action, on a parented camera with a Track To constraint. It avoids nothing."""
    bpy.ops.object.empty_add(location=middle)
    focus = bpy.context.object
    bpy.ops.object.camera_add(location=middle + BOOM)
    scene.camera = bpy.context.object
    scene.camera.parent = focus.parent = target
    scene.camera.constraints.new("TRACK_TO").target = focus
    frames = {"frame_start": scene.frame_start, "frame_end": scene.frame_end}
    bpy.ops.nla.bake(**frames, visual_keying=True, clear_constraints=True, clear_parents=True, bake_types={"OBJECT"})


def spring_arm(scene: bpy.types.Scene, target: bpy.types.Object, middle: Vector) -> None:
    """A game engine's boom: it swings after the target, jumps in front of what blocks it, and grows back slowly."""
    bpy.ops.object.camera_add()
    camera = scene.camera = bpy.context.object
    target.hide_set(True)  # from the boom's own ray
    catch_up = -math.expm1(-1 / scene.render.fps / LAG)
    turn = None
    extent = BOOM.length
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        pivot = target.matrix_world @ middle
        facing = target.matrix_world.to_quaternion()
        turn = turn.slerp(facing, catch_up) if turn else facing
        outward = (turn @ BOOM).normalized()
        extent = extent + (BOOM.length - extent) * catch_up
        hit, spot, *_ = scene.ray_cast(bpy.context.view_layer.depsgraph, pivot, outward, distance=extent + PADDING)
        if hit:
            extent = max((spot - pivot).length - PADDING, 0.1)
        camera.location = pivot + outward * extent
        camera.rotation_euler = outward.to_track_quat("Z", "Y").to_euler("XYZ", camera.rotation_euler)
        camera.keyframe_insert("location", frame=frame)
        camera.keyframe_insert("rotation_euler", frame=frame)


if __name__ == "__main__":
    rival, source, output, *named = sys.argv[1:]
    bpy.ops.wm.open_mainfile(filepath=source)
    if rival == "step":
        for frame in range(bpy.context.scene.frame_start, bpy.context.scene.frame_end + 1):
            bpy.context.scene.frame_set(frame)
        sys.exit()
    followed = bpy.data.objects[named[0] if named else "Target"]
    centre = sum(map(Vector, followed.bound_box), Vector()) / 8
    {"bake_action": bake_action, "spring_arm": spring_arm}[rival](bpy.context.scene, followed, centre)
    bpy.context.scene.camera.data.lens = 24
    bpy.ops.wm.save_as_mainfile(filepath=output)
