"""Reads a camera at each frame: its pose, its optics and its keyed settings.

A camera that only its own F-curves move is read from those. Any other is read as the timeline is stepped through.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Euler, Matrix, Quaternion

from ...audit.footage import Footage
from ...audit.jumps import jumps_of
from ...geometry.arrays import TINY, Floats, Ints
from ...geometry.lens import Lens
from ...geometry.pose import banked_axes, rotations_of
from ...geometry.track import ANGLES, EYES, Track, between_cuts
from ...keys.key_tables import Keying, channels_of, key_table, played_at, poses_of
from ...scene.excerpt import Excerpt
from ...scene.limits import check_each_frame, check_finite
from ...shot.direction import KEYABLE
from ...support.errors import CameraiError
from ...support.progress import Work
from ..camera.markers import shots_over
from ..camera.optics import Optics, PlannedOptics, picture_of, played_focus, played_optics, read_focus, read_optics
from ..data import cache
from ..data.curves import fcurves_of, has_only_keys, is_animated, played
from ..data.dependence import frame_handlers
from ..data.timeline import frame_rate, metres_a_unit, visiting
from .motion import Recorder, idle_objects, step_through
from .pieces import Stage

BLENDER_AXES = np.array([[1], [1], [-1]])  # from a Blender camera's axes to ours: it looks down its -Z


def footage_of(camera: Object | None, excerpt: Excerpt, rows: Ints) -> Work[Footage]:
    """What a camera, or else the scene, shows at some frames, which count from the excerpt's `first_frame`."""
    reader = CameraReader(filmed=camera or bpy.context.scene)
    yield from reader.read((excerpt.first_frame + np.asarray(rows)).tolist())
    return reader.footage(excerpt)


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
    reader = CameraReader(planned=PlannedOptics(like, settings.get("lens")))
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
    return _footage("CamerAI", poses[:, EYES], banked_axes(poses[:, ANGLES]), optics, excerpt)


def with_keyed_cuts(footage: Footage, excerpt: Excerpt) -> Footage:
    """Planned footage with the cuts that it would be found to have, as a repair has those of its original."""
    return replace(footage, cuts=_cuts(excerpt.joins, footage.eyes * excerpt.unit, footage.axes, footage.lens))


def keyed_cuts(camera: Object, frames: range) -> Work[list[int]]:
    """Those of some frames at which a camera cuts by its own keys. One that cannot be read has none."""
    reader = CameraReader(filmed=camera)
    try:
        yield from reader.read(frames)
    except CameraiError:
        return []
    return [frames[cut] for cut in reader.cuts()]


def _cuts(known: Sequence[int], eyes: Floats, axes: Floats, lens: Lens) -> tuple[int, ...]:
    """Some known cuts, and the camera's jumps between those. The eyes (n, 3) are in the scene's units."""
    scene = bpy.context.scene
    cuts = list(known)
    for rows in between_cuts(known, len(eyes)):
        jumps = jumps_of(eyes[rows] * metres_a_unit(scene), axes[rows], lens[rows], frame_rate(scene))
        cuts += [rows.start + jump for jump in jumps]
    return tuple(sorted(cuts))


def _footage(camera: str, eyes: Floats, axes: Floats, optics: Sequence[Optics], excerpt: Excerpt) -> Footage:
    """Footage in excerpt space, with no cuts."""
    return Footage(
        camera=camera,
        eyes=eyes,
        axes=axes,
        lens=picture_of(optics, bpy.context.scene),
        millimetres=np.array([one.lens for one in optics]),
        clipping=np.array([(one.clip_start, one.clip_end) for one in optics]) / excerpt.unit,
    )


class CameraReader(Recorder):
    """All that a shot reads of cameras at each frame.

    A bake has the `planned` optics of its camera, and saved `settings`, which may have keys. An audit or a repair has a
    camera that is `filmed`. Where that is the scene, it is whichever camera the markers make the active one.
    """

    def __init__(self, filmed: Any = None, planned: PlannedOptics | None = None, settings: Any = None) -> None:
        self._scene = bpy.context.scene
        self.filmed = filmed
        self.planned = planned
        self._settings = settings
        self.optics: list[Optics] = []  # the planned ones
        self._views: list[tuple[str, Floats, Optics]] = []  # the filmed camera's name, matrix and optics
        self._frames: list[int] = []  # those of the views
        self._focus: list[tuple[float, float]] = []  # their focus distances and F-Stops
        self._keyed: dict[str, list[Any]] = {name: [] for name in KEYABLE if settings and is_animated(settings, name)}
        self._cameras = {filmed} - {None}
        if filmed == self._scene:
            self._cameras = {filmed.camera, *(marker.camera for marker in filmed.timeline_markers)} - {None}
        self.reads = self._cameras | {planned.camera} if planned and planned.camera else self._cameras

    @property
    def is_self_contained(self) -> bool:
        """Whether F-curves alone give all that it reads, unless a script moves the cameras."""
        if self._keyed and not has_only_keys(self._settings.id_data):
            return False
        if any(one.type == "CAMERA" and one.data.dof.use_dof and one.data.dof.focus_object for one in self._cameras):
            return False
        lenses = [camera.data for camera in self.reads if camera.data]
        has_plain_lenses = all(has_only_keys(lens) and not is_animated(lens, "type") for lens in lenses)
        return has_plain_lenses and all(map(_moves_by_its_keys, self._cameras))

    def read(self, frames: Sequence[int]) -> Work[None]:
        """Reads some ascending frames: from the F-curves where those tell all, and else by stepping through them."""
        if frame_handlers():
            cache.current_capture()  # which finds out whether they have begun to edit
        if self.is_self_contained and not cache.handlers_may_edit():
            self.play(frames)
        else:
            yield from cache.as_own_edits(self._read_in_the_scene(frames))

    def play(self, frames: Sequence[int]) -> None:
        """Reads some ascending frames of a self-contained camera from its F-curves."""
        scene = self._scene
        if self.filmed == scene:
            shots = shots_over(scene, range(frames[0], frames[-1] + 1))
            runs = [(shot.camera, [frame for frame in frames if frame in shot.frames]) for shot in shots]
            for camera, run in runs or [(scene.camera, list(frames))]:
                self._play_views(camera, run)
        elif self.filmed:
            self._play_views(self.filmed, frames)
        if self.planned:
            self.optics = self.planned.play(frames)
        for name in self._keyed:
            self._keyed[name] = played(self._settings, name, frames)

    def record(self, graph: Depsgraph) -> None:
        """Adds the scene's current frame."""
        frame = self._scene.frame_current
        if self.filmed:
            evaluated = (self._scene.camera if self.filmed == self._scene else self.filmed).evaluated_get(graph)
            self._add_view(evaluated.name, evaluated.matrix_world, read_optics(evaluated, frame), frame)
            self._focus.append(read_focus(evaluated))
        if self.planned:
            self.optics.append(self.planned.read(graph, frame))
        for name, values in self._keyed.items():
            values.append(self._settings.id_data.evaluated_get(graph).path_resolve(self._settings.path_from_id(name)))

    def footage(self, excerpt: Excerpt) -> Footage:
        """What the filmed camera did, in excerpt space."""
        names, in_world, optics = zip(*self._views, strict=True)
        matrices = np.linalg.inv(excerpt.to_world) @ np.array(in_world)
        axes = rotations_of(matrices).swapaxes(1, 2) * BLENDER_AXES
        footage = _footage(", ".join(dict.fromkeys(names)), matrices[:, :3, 3], axes, optics, excerpt)
        distances, stops = np.transpose(self._focus)
        apertures = footage.millimetres / 1000 / np.maximum(stops, TINY)  # in Blender's units, whatever their scale
        return replace(footage, cuts=self.cuts(), focus=np.column_stack([distances, apertures]) / excerpt.unit)

    def cuts(self) -> tuple[int, ...]:
        """The indices of the frames that were read which follow a gap, another camera's frame, or a jump."""
        names, in_world, optics = zip(*self._views, strict=True)
        is_new = (np.diff(self._frames) > 1) | (np.array(names[1:], str) != np.array(names[:-1], str))
        matrices = np.array(in_world)
        known = (np.flatnonzero(is_new) + 1).tolist()
        return _cuts(known, matrices[:, :3, 3], rotations_of(matrices), picture_of(optics, self._scene))

    def lens(self) -> Lens:
        return picture_of(self.optics if self.planned else [optics for _, _, optics in self._views], self._scene)

    def keyed(self, frames: range) -> dict[str, np.ndarray]:
        """A value at each of the frames that were read, for the settings that have keys."""
        keyed = {name: np.array(values) for name, values in self._keyed.items()}
        for name, values in keyed.items():
            if values.dtype == float:
                check_each_frame(values, name.title(), self._settings.id_data.name, frames)
        return keyed

    def _play_views(self, camera: Object, frames: Sequence[int]) -> None:
        matrices = _played_matrices(camera, frames)
        for frame, matrix, optics in zip(frames, matrices, played_optics(camera, frames), strict=True):
            self._add_view(camera.name, matrix, optics, frame)
        self._focus += played_focus(camera, frames)

    def _add_view(self, name: str, matrix: Any, optics: Optics, frame: int) -> None:
        numbers = np.array(matrix, float)
        check_finite(numbers, "transform", name, frame)
        if matrix.is_negative or not all(matrix.to_scale()):
            raise CameraiError(f"{name!r} has a negative or zero scale, which mirrors or flattens its picture")
        self._views.append((name, numbers, optics))
        self._frames.append(frame)

    def _read_in_the_scene(self, frames: Sequence[int]) -> Work[None]:
        with visiting(self._scene, self.reads, included=self.reads, plain_skins=True):
            stage = Stage.at_start_of(range(frames[0], frames[-1] + 1))
            yield from step_through(stage, frames, [self], idle_objects(stage, [self]))


def _moves_by_its_keys(camera: Any) -> bool:
    """Whether `_played_matrices` holds for a camera."""
    if camera.parent or camera.constraints or camera.rigid_body or camera.rotation_mode == "AXIS_ANGLE":
        return False
    is_offset = any([*camera.delta_location, *camera.delta_rotation_euler, *camera.delta_rotation_quaternion[1:]])
    has_other_keys = any(curve.data_path.startswith(("delta_", "rotation_mode")) for curve in fcurves_of(camera))
    return has_only_keys(camera) and not (is_offset or has_other_keys) and set(camera.delta_scale) == {1}


def _played_matrices(camera: Any, frames: Sequence[int]) -> list[Any]:
    rotations: list[Any]
    if camera.rotation_mode == "QUATERNION":
        rotations = [Quaternion(one).normalized() for one in played(camera, "rotation_quaternion", frames)]
    else:
        rotations = [Euler(one, camera.rotation_mode) for one in played(camera, "rotation_euler", frames)]
    return list(map(Matrix.LocRotScale, played(camera, "location", frames), rotations, played(camera, "scale", frames)))
