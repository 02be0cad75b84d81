"""Reads a camera just as Blender evaluates it, frame by frame."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ..audit.footage import Footage
from ..geometry.arrays import transform
from ..geometry.pose import quaternion_matrices
from ..take import Take
from .optics import Optics, lens_of, read_optics
from .timeline import shown_in_viewport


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
        location, rotation, _ = evaluated.matrix_world.decompose()
        self._cameras.append(camera)
        self._poses.append(location[:] + rotation[:])
        self._optics.append(read_optics(evaluated))
        return self._optics[-1]

    def footage(self, take: Take) -> Footage:
        poses, from_world, cameras = np.array(self._poses), np.linalg.inv(take.to_world), self._cameras
        turns = take.unit * from_world[:3, :3] @ quaternion_matrices(poses[:, 3:])
        return Footage(
            camera=", ".join(camera.name for camera in dict.fromkeys(cameras)),
            eyes=transform(from_world, poses[:, :3]),
            axes=turns.swapaxes(1, 2) * [[1], [1], [-1]],  # a Blender camera looks down its -Z
            lens=lens_of(self._optics, self._scene),
            millimetres=np.array([optics.lens for optics in self._optics]),
            clipping=np.array([(optics.clip_start, optics.clip_end) for optics in self._optics]) / take.unit,
            switches=tuple(index for index in range(1, len(cameras)) if cameras[index] != cameras[index - 1]),
        )


def film(scene: Scene, camera: Object, take: Take) -> Footage:
    """For a camera that hangs on nothing else. Blender evaluates it in a scene by itself, which spares the set."""
    alone = bpy.data.scenes.new("CamerAI")
    try:
        alone.collection.objects.link(camera)
        for setting in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
            setattr(alone.render, setting, getattr(scene.render, setting))
        recorder, layer = CameraRecorder(scene, camera), alone.view_layers[0]
        with shown_in_viewport(layer):
            for frame in range(take.first_frame, take.first_frame + len(take.times)):
                alone.frame_set(frame)
                recorder.record(layer.depsgraph)
    finally:
        bpy.data.batch_remove([alone])  # scenes.remove crashes Blender 4.3 under --command, which has no window
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    return recorder.footage(take)
