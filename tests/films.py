"""Scenes to direct, and what Blender itself says of the films that come of them."""

from itertools import pairwise
from typing import NamedTuple

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from camerai.camerai_addon.blender.data.curves import is_animated
from camerai.camerai_addon.demo.conversation import build_conversation
from mathutils import Vector
from scenes import camera, cuboid

FPS = 24
EYES = Vector((0, -0.093, 1.676))  # of the figure at rest


class Marked(NamedTuple):
    first: int
    last: int
    camera: str


def talk(names=("Ana", "Ben"), seconds=20):
    """Ana stands east of Ben, in a room. She speaks from frame 1, he from 97, she from 145 and he from 217 to 432."""
    bpy.context.scene.frame_end = seconds * FPS
    cuboid("Room", (-5, -5, 0), (5, 5, 3))
    rigs = build_conversation(names, seconds * FPS, FPS)
    for rig in rigs:
        rig.select_set(False)
    return rigs


def marked():
    """The shots that Blender plays. It is asked at each frame at which the camera could change."""
    scene = bpy.context.scene
    markers = [marker for marker in scene.timeline_markers if marker.camera]
    is_stretched = scene.render.frame_map_old != scene.render.frame_map_new
    is_plain = not is_stretched and not any(is_animated(marker.camera, "hide_render") for marker in markers)
    changes = {scene.frame_start, scene.frame_end, *(marker.frame for marker in markers)}
    shots = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        if frame in changes or not is_plain:
            scene.frame_set(frame)
        if shots and shots[-1].camera == scene.camera.name:
            shots[-1] = shots[-1]._replace(last=frame)
        else:
            shots.append(Marked(frame, frame, scene.camera.name))
    return shots


def eyes_of(name):
    rig = bpy.data.objects[name]
    head = rig.pose.bones["head"]
    return rig.matrix_world @ head.matrix @ head.bone.matrix_local.inverted() @ EYES


def seen_at(frame, name):
    """Where an actor's eyes are in the picture, from 0 to 1, and the picture's height there."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    x, y, depth = world_to_camera_view(scene, scene.camera, eyes_of(name))
    corners = np.array(scene.camera.data.view_frame(scene=scene))
    return x, y, depth * np.ptp(corners[:, 1]) / abs(corners[0, 2])


def is_in_picture(frame, name):
    x, y, span = seen_at(frame, name)
    return 0 < x < 1 and 0 < y < 1 and span > 0


def place_at(frame):
    bpy.context.scene.frame_set(frame)
    return np.array(bpy.context.scene.camera.matrix_world.translation)


def crossings(shots):
    """The cuts that go from the north of two actors to their south, or back."""
    return [new.first for old, new in pairwise(shots) if place_at(old.last)[1] * place_at(new.first)[1] < 0]


def aimed(name, location, at, lens=50):
    made = camera(name, location, (Vector(at) - Vector(location)).to_track_quat("-Z", "Y").to_euler())
    made.data.lens = lens
    return made


def cut_by_hand(*cuts):
    """Each cut is a frame and a camera."""
    for frame, shown in cuts:
        bpy.context.scene.timeline_markers.new("Mine", frame=frame).camera = shown
    bpy.context.scene.camera = cuts[0][1]
