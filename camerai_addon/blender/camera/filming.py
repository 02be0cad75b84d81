"""Reads a camera just as Blender evaluates it, frame by frame."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...audit.footage import Footage
from ...geometry.arrays import transform
from ...geometry.pose import quaternion_matrices
from ...geometry.track import Track
from ...scene.excerpt import Excerpt
from ...support.errors import CameraiError
from ..data.finite import check_matrix
from .key_tables import Keying
from .keys import write_keys
from .optics import Optics, picture_of, read_optics


class CameraRecorder:
    """Follows one camera or, given none, whichever the scene's markers make the active one."""

    def __init__(self, scene: Scene, camera: Object | None) -> None:
        self._scene, self._camera = scene, camera
        self._cameras: list[Object] = []
        self._poses: list[Any] = []
        self._optics: list[Optics] = []

    def record(self, graph: Depsgraph) -> Optics:
        camera = self._camera or self._scene.camera
        evaluated = camera.evaluated_get(graph)
        check_matrix(evaluated.matrix_world, camera.name)
        location, rotation, scale = evaluated.matrix_world.decompose()
        if min(scale[:]) <= 0:
            raise CameraiError(f"{camera.name!r} has a negative or zero scale, which mirrors or flattens its picture")
        self._cameras.append(camera)
        self._poses.append(location[:] + rotation[:])
        self._optics.append(read_optics(evaluated))
        return self._optics[-1]

    def footage(self, excerpt: Excerpt) -> Footage:
        poses, from_world, cameras = np.array(self._poses), np.linalg.inv(excerpt.to_world), self._cameras
        turns = excerpt.unit * from_world[:3, :3] @ quaternion_matrices(poses[:, 3:])
        return Footage(
            camera=", ".join(camera.name for camera in dict.fromkeys(cameras)),
            eyes=transform(from_world, poses[:, :3]),
            axes=turns.swapaxes(1, 2) * [[1], [1], [-1]],  # a Blender camera looks down its -Z
            lens=picture_of(self._optics, self._scene),
            millimetres=np.array([optics.lens for optics in self._optics]),
            clipping=np.array([(optics.clip_start, optics.clip_end) for optics in self._optics]) / excerpt.unit,
            switches=tuple(index for index in range(1, len(cameras)) if cameras[index] != cameras[index - 1]),
        )


def film(
    scene: Scene, like: Any, settings: Mapping[str, float], excerpt: Excerpt, track: Track, keying: Keying
) -> Footage:
    """What Blender makes of a track's keys, on a stand-in for the camera `like` with some other settings.

    The stand-in has a scene to itself, which spares the set, and leaves nothing behind.
    """
    alone, data = bpy.data.scenes.new("CamerAI"), like.data.copy() if like else bpy.data.cameras.new("CamerAI")
    camera: Any = bpy.data.objects.new("CamerAI", data)
    try:
        alone.collection.objects.link(camera)
        for name, value in settings.items():
            setattr(data, name, value)
        for name in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
            setattr(alone.render, name, getattr(scene.render, name))
        write_keys(camera, excerpt, track, keying, scene)
        recorder, layer = CameraRecorder(scene, camera), alone.view_layers[0]
        for frame in range(excerpt.first_frame, excerpt.first_frame + len(excerpt.times)):
            alone.frame_set(frame)
            recorder.record(layer.depsgraph)
        return recorder.footage(excerpt)
    finally:
        # scenes.remove crashes Blender 4.3 under --command, which has no window.
        bpy.data.batch_remove([alone, camera, data, *filter(None, [camera.camerai.action])])
