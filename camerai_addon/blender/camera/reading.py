"""Reads a camera just as Blender evaluates it, frame by frame: its pose, its optics and its keyed settings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...audit.footage import Footage
from ...geometry.arrays import transform
from ...geometry.lens import Lens
from ...geometry.pose import quaternion_matrices
from ...scene.excerpt import Excerpt
from ...shot.direction import KEYABLE
from ...support.errors import CameraiError
from ...support.progress import Work
from ..data.curves import is_animated
from ..data.dependence import is_self_contained
from ..data.finite import check_finite, check_matrix
from ..data.temporary import temporary
from .optics import Optics, PlannedOptics, picture_of, read_optics

BLENDER_AXES = np.array([[1], [1], [-1]])  # from a Blender camera's axes to ours: it looks down its -Z


class FootageRecorder:
    """Follows one camera or, given none, whichever the scene's markers make the active one."""

    def __init__(self, scene: Scene, camera: Object | None) -> None:
        self._scene = scene
        self.camera = camera
        self.optics: list[Optics] = []
        self._names: list[str] = []
        self._poses: list[Any] = []

    def record(self, shown: Scene, graph: Depsgraph) -> None:
        """`shown` is the scene that is being stepped through."""
        camera = self.camera or shown.camera
        evaluated = camera.evaluated_get(graph)
        matrix = evaluated.matrix_world
        check_matrix(matrix, camera.name, shown.frame_current)
        location, rotation, scale = matrix.decompose()
        if min(scale[:]) <= 0:
            raise CameraiError(f"{camera.name!r} has a negative or zero scale, which mirrors or flattens its picture")
        self._names.append(camera.name)
        self._poses.append(location[:] + rotation[:])
        self.optics.append(read_optics(evaluated, shown.frame_current))

    def footage(self, excerpt: Excerpt) -> Footage:
        poses = np.array(self._poses)
        from_world = np.linalg.inv(excerpt.to_world)
        rotations = excerpt.unit * from_world[:3, :3] @ quaternion_matrices(poses[:, 3:])
        names = self._names
        return Footage(
            camera=", ".join(dict.fromkeys(names)),
            eyes=transform(from_world, poses[:, :3]),
            axes=rotations.swapaxes(1, 2) * BLENDER_AXES,
            lens=picture_of(self.optics, self._scene),
            millimetres=np.array([optics.lens for optics in self.optics]),
            clipping=np.array([(optics.clip_start, optics.clip_end) for optics in self.optics]) / excerpt.unit,
            switches=tuple(index for index in range(1, len(names)) if names[index] != names[index - 1]),
        )


class CameraReader:
    """All that a shot reads of cameras at each frame.

    A bake has the `planned` optics of its camera, and saved `settings`, which may have keys. An audit or a repair has a
    camera that is `filmed`.
    """

    def __init__(
        self,
        scene: Scene,
        filmed: FootageRecorder | None = None,
        planned: PlannedOptics | None = None,
        settings: Any = None,
    ) -> None:
        self._scene = scene
        self.filmed = filmed
        self._planned = planned
        self._settings = settings
        self._optics: list[Optics] = []
        self._keyed: dict[str, list[Any]] = {name: [] for name in KEYABLE if settings and is_animated(settings, name)}

    @property
    def is_self_contained(self) -> bool:
        """Whether it can be read without the rest of the scene."""
        has_scene_keys = bool(self._keyed) and isinstance(self._settings.id_data, Scene)
        # Blender plays keys on that switch only in the scene that is open.
        has_switches = self._follows_markers and any(is_animated(one, "hide_render") for one in self.cameras())
        return not (has_scene_keys or has_switches) and all(map(is_self_contained, self.cameras()))

    def record(self, shown: Scene, graph: Depsgraph) -> None:
        if self.filmed:
            self.filmed.record(shown, graph)
        if self._planned:
            self._optics.append(self._planned.read(graph, shown.frame_current))
        for name, values in self._keyed.items():
            holder = self._settings.id_data
            value = holder.evaluated_get(graph).path_resolve(self._settings.path_from_id(name))
            if isinstance(value, float):
                check_finite(value, name.title(), holder.name, shown.frame_current)
            values.append(value)

    def read_alone(self, frames: range) -> Work[None]:
        """Reads self-contained cameras in a scene of their own, which spares stepping through the set."""
        with scene_alone(self._scene, self.cameras()) as alone:
            if self._follows_markers:
                alone.camera = self._scene.camera
                for marker in self._scene.timeline_markers:
                    alone.timeline_markers.new(marker.name, frame=marker.frame).camera = marker.camera
            layer = alone.view_layers[0]
            has_cameras = bool(self.cameras())  # one that is yet to be made is the same at every frame
            for frame in frames:
                if has_cameras:
                    alone.frame_set(frame)
                self.record(alone, layer.depsgraph)
        yield 1.0

    def lens(self) -> Lens:
        return picture_of(self._optics if self._planned else self.filmed.optics, self._scene)

    @property
    def zoom_start(self) -> float | None:
        """The lens from which the bake zooms, if it does."""
        return self._optics[0].lens if self._planned and self._planned.zooms else None

    def keyed(self) -> dict[str, np.ndarray]:
        """A value at each frame, for the settings that have keys."""
        return {name: np.array(values) for name, values in self._keyed.items()}

    @property
    def _follows_markers(self) -> bool:
        return bool(self.filmed) and not self.filmed.camera

    def cameras(self) -> list[Object]:
        """All the cameras that it reads."""
        cameras = [holder.camera for holder in (self.filmed, self._planned) if holder]
        if self._follows_markers:
            cameras += [self._scene.camera, *(marker.camera for marker in self._scene.timeline_markers)]
        return [camera for camera in dict.fromkeys(cameras) if camera]


@contextmanager
def scene_alone(like: Scene, cameras: Sequence[Object]) -> Iterator[Scene]:
    """A scene with the timing of another, and nothing in it but some cameras. It leaves nothing behind."""
    with temporary(bpy.data.scenes.new, "CamerAI") as alone:
        for camera in cameras:
            alone.collection.objects.link(camera)
        for name in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
            setattr(alone.render, name, getattr(like.render, name))
        yield alone
