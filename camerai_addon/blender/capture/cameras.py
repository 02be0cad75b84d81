"""Reads a camera at each frame: its pose, its optics and its keyed settings.

A camera that only its own F-curves move is read from those. Any other is read as the timeline is stepped through.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Euler, Matrix, Quaternion

from ...audit.footage import Footage
from ...geometry.arrays import Floats, Ints
from ...geometry.lens import Lens
from ...geometry.pose import banked_axes, rotations_of
from ...geometry.track import ANGLES, EYES, Track
from ...keys.key_tables import Keying, key_table, played_at
from ...scene.excerpt import Excerpt
from ...scene.limits import check_each_frame, check_finite
from ...shot.direction import KEYABLE
from ...support.errors import CameraiError
from ...support.progress import Work
from ..camera.keys import channels_of, poses_of
from ..camera.markers import shots_over
from ..camera.optics import Optics, PlannedOptics, picture_of, played_optics, read_optics
from ..data import cache
from ..data.curves import fcurves_of, has_only_keys, is_animated, key_times, played
from ..data.dependence import frame_handlers
from ..data.meshes import Matrices
from ..data.timeline import included, visiting
from .motion import Recorder, idle_objects, step_through
from .pieces import Stage

BLENDER_AXES = np.array([[1], [1], [-1]])  # from a Blender camera's axes to ours: it looks down its -Z


def footage_of(camera: Object, excerpt: Excerpt, rows: Ints) -> Work[Footage]:
    """What a camera does at some frames, which count from the excerpt's `first_frame`."""
    scene = bpy.context.scene
    recorder = FootageRecorder(scene, camera)
    yield from CameraReader(scene, filmed=recorder).read((excerpt.first_frame + np.asarray(rows)).tolist())
    return recorder.footage(excerpt)


def film(
    like: Object | None,
    settings: Mapping[str, float],
    zoom: Floats | None,
    excerpt: Excerpt,
    track: Track,
    keying: Keying,
) -> Work[Footage]:
    """The footage that a track's keys will give, on the camera `like` with other settings and any zoom."""
    scene = bpy.context.scene
    reader = CameraReader(scene, planned=PlannedOptics(like, settings.get("lens")))
    if reader.is_self_contained:
        reader.play(excerpt.frames)
    else:
        yield from reader.read(excerpt.frames)
    clipping = {name: value for name, value in settings.items() if name.startswith("clip_")}
    unkeyed: Any = {name: value for name, value in clipping.items() if not (like and is_animated(like.data, name))}
    optics = [one._replace(**unkeyed) for one in reader.optics]
    if zoom is not None:
        optics = [one._replace(lens=lens) for one, lens in zip(optics, zoom, strict=True)]

    shutter = scene.render.motion_blur_position
    tables = [key_table(excerpt, values, track.cuts, keying, shutter) for values in channels_of(excerpt, track).T]
    channels = np.array([played_at(table, np.array(excerpt.frames)) for table in tables], np.float32).T
    poses = poses_of(excerpt, channels)
    return _footage(["CamerAI"], poses[:, EYES], banked_axes(poses[:, ANGLES]), optics, excerpt)


def _footage(names: Sequence[str], eyes: Floats, axes: Floats, optics: Sequence[Optics], excerpt: Excerpt) -> Footage:
    """Footage in excerpt space. `names` has the camera at each frame, or one for them all."""
    return Footage(
        camera=", ".join(dict.fromkeys(names)),
        eyes=eyes,
        axes=axes,
        lens=picture_of(optics, bpy.context.scene),
        millimetres=np.array([one.lens for one in optics]),
        clipping=np.array([(one.clip_start, one.clip_end) for one in optics]) / excerpt.unit,
        switches=tuple(index for index in range(1, len(names)) if names[index] != names[index - 1]),
    )


class FootageRecorder:
    """Follows one camera or, given none, whichever the scene's markers make the active one."""

    def __init__(self, scene: Scene, camera: Object | None) -> None:
        self._scene = scene
        self.camera = camera
        self.optics: list[Optics] = []
        self._names: list[str] = []
        self._matrices = Matrices()

    def cameras(self) -> list[Object]:
        marked = [marker.camera for marker in self._scene.timeline_markers]
        return [self.camera] if self.camera else [one for one in (self._scene.camera, *marked) if one]

    def record(self, graph: Depsgraph) -> None:
        """Adds the current frame."""
        frame = self._scene.frame_current
        evaluated = (self.camera or self._scene.camera).evaluated_get(graph)
        self._add(evaluated.name, evaluated.matrix_world, read_optics(evaluated, frame), frame)

    def play(self, frames: Sequence[int]) -> None:
        """Adds some ascending frames, from the F-curves."""
        shots = [] if self.camera else shots_over(self._scene, range(frames[0], frames[-1] + 1))
        runs = [(shot.camera, [frame for frame in frames if frame in shot.frames]) for shot in shots]
        for camera, run in runs or [(self.camera or self._scene.camera, list(frames))]:
            matrices = _played_matrices(camera, key_times(self._scene, np.array(run)).tolist())
            for frame, matrix, optics in zip(run, matrices, played_optics(self._scene, camera, run), strict=True):
                self._add(camera.name, matrix, optics, frame)

    def _add(self, name: str, matrix: Any, optics: Optics, frame: int) -> None:
        check_finite(matrix, "transform", name, frame)
        if matrix.is_negative or not all(matrix.to_scale()):
            raise CameraiError(f"{name!r} has a negative or zero scale, which mirrors or flattens its picture")
        self._names.append(name)
        self._matrices.append(matrix)
        self.optics.append(optics)

    def footage(self, excerpt: Excerpt) -> Footage:
        matrices = np.linalg.inv(excerpt.to_world) @ self._matrices.stacked()
        axes = rotations_of(matrices).swapaxes(1, 2) * BLENDER_AXES
        return _footage(self._names, matrices[:, :3, 3], axes, self.optics, excerpt)


class CameraReader(Recorder):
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
        self.optics: list[Optics] = []  # the planned ones
        self._keyed: dict[str, list[Any]] = {name: [] for name in KEYABLE if settings and is_animated(settings, name)}
        self.reads = set(filmed.cameras() if filmed else ())
        if planned and planned.camera:
            self.reads.add(planned.camera)

    @property
    def is_self_contained(self) -> bool:
        """Whether F-curves alone give all that it reads, unless a script moves the cameras."""
        if self._keyed and not has_only_keys(self._settings.id_data):
            return False
        if self.filmed and not all(map(_moves_by_its_keys, self.filmed.cameras())):
            return False
        lenses = [camera.data for camera in self.reads if camera.data]
        return all(has_only_keys(lens) and not is_animated(lens, "type") for lens in lenses)

    def read(self, frames: Sequence[int]) -> Work[None]:
        """Reads some ascending frames: from the F-curves where those tell all, and else by stepping through them."""
        if frame_handlers():
            cache.current_capture()  # which finds out whether they have begun to edit
        if self.is_self_contained and not cache.handlers_may_edit():
            self.play(frames)
        else:
            yield from cache.as_own_edits(self._read_in_the_scene(frames))

    def play(self, frames: Sequence[int]) -> None:
        """Reads a self-contained camera from its F-curves."""
        if self.filmed:
            self.filmed.play(frames)
        if self._planned:
            self.optics = self._planned.play(self._scene, frames)
        for name in self._keyed:
            self._keyed[name] = played(self._settings, name, key_times(self._scene, np.array(frames)).tolist())

    def record(self, graph: Depsgraph) -> None:
        """Adds the scene's current frame."""
        if self.filmed:
            self.filmed.record(graph)
        if self._planned:
            self.optics.append(self._planned.read(graph, self._scene.frame_current))
        for name, values in self._keyed.items():
            values.append(self._settings.id_data.evaluated_get(graph).path_resolve(self._settings.path_from_id(name)))

    def lens(self) -> Lens:
        return picture_of(self.optics if self._planned else self.filmed.optics, self._scene)

    @property
    def zoom_start(self) -> float | None:
        """The lens from which the bake zooms, if it does."""
        return self.optics[0].lens if self._planned and self._planned.zooms else None

    def keyed(self, frames: range) -> dict[str, np.ndarray]:
        """A value at each of the frames that were read, for the settings that have keys."""
        keyed = {name: np.array(values) for name, values in self._keyed.items()}
        for name, values in keyed.items():
            if values.dtype == float:
                check_each_frame(values, name.title(), self._settings.id_data.name, frames)
        return keyed

    def _read_in_the_scene(self, frames: Sequence[int]) -> Work[None]:
        scene = self._scene
        layer = bpy.context.view_layer
        with included(scene, layer, self.reads), visiting(scene, layer, self.reads, plain_skins=True):
            stage = Stage.at_start_of(range(frames[0], frames[-1] + 1))
            yield from step_through(stage, frames, [self], idle_objects(stage, [self]))


def _moves_by_its_keys(camera: Any) -> bool:
    """Whether `_played_matrices` holds for a camera."""
    if camera.parent or camera.constraints or camera.rigid_body or camera.rotation_mode == "AXIS_ANGLE":
        return False
    is_offset = any([*camera.delta_location, *camera.delta_rotation_euler, *camera.delta_rotation_quaternion[1:]])
    has_other_keys = any(curve.data_path.startswith(("delta_", "rotation_mode")) for curve in fcurves_of(camera))
    return has_only_keys(camera) and not (is_offset or has_other_keys) and set(camera.delta_scale) == {1}


def _played_matrices(camera: Any, times: Sequence[float]) -> list[Any]:
    rotations: list[Any]
    if camera.rotation_mode == "QUATERNION":
        rotations = [Quaternion(one).normalized() for one in played(camera, "rotation_quaternion", times)]
    else:
        rotations = [Euler(one, camera.rotation_mode) for one in played(camera, "rotation_euler", times)]
    return list(map(Matrix.LocRotScale, played(camera, "location", times), rotations, played(camera, "scale", times)))
