"""Where objects and bones are at each frame. The timeline is stepped through only for what the capture lacks."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Bools, Floats
from ...support.progress import Work
from ..data.as_rendered import instanced_objects, is_shown
from ..data.cache import Capture, watching_handlers
from ..data.character import Character, skinning_rig
from ..data.meshes import Matrices
from ..data.temporary import Overrides
from .bones import read_pose, spare_bones
from .pieces import Stage, instancers

Bone = tuple[Object, int]  # a rig, and the index of one of its pose bones

_MOST_SPARE_POSES = 2_000_000  # that are recorded in case another shot wants them, which is about 100 MB
_MANY = 300  # objects
_HIDDEN_A_FRAME = 70  # hiding takes longer the more objects there are, so a short shot of a vast scene is not worth it


@dataclass(frozen=True)
class Scope:
    """The frames, moving objects, bones and blinking objects that a recording has, or that a shot wants of one."""

    frames: range
    objects: frozenset[Object]
    bones: frozenset[Bone]
    blinking: frozenset[Object] = frozenset()

    @property
    def poses(self) -> int:
        return len(self.frames) * (len(self.objects) + len(self.bones))

    def covers(self, other: "Scope") -> bool:
        has_frames = other.frames[0] in self.frames and other.frames[-1] in self.frames
        return (
            has_frames
            and other.objects <= self.objects
            and other.bones <= self.bones
            and other.blinking == self.blinking
        )


class Recorder(ABC):
    """Reads something of some objects at each frame. One with a `key` is kept in the capture, at `size` bytes."""

    key: Any = None
    size: int = 0
    reads: set[Object]
    lists_instances = False

    @abstractmethod
    def record(self, graph: Depsgraph) -> None: ...


class MotionRecorder(Recorder):
    """Records the objects and bones of a scope, which is also its key in a capture."""

    def __init__(self, scope: Scope) -> None:
        self.key = scope
        self.shown: dict[Object, list[bool]] = {obj: [] for obj in scope.blinking}
        self.matrices = {obj: Matrices() for obj in scope.objects}
        bones: dict[Object, list[int]] = defaultdict(list)
        for rig, bone in scope.bones:
            bones[rig].append(bone)
        self.bones = {rig: np.sort(indices) for rig, indices in bones.items()}
        self.poses = {rig: np.empty((len(scope.frames), len(bones[rig]), 3, 4), np.float32) for rig in bones}
        self.reads = {*scope.objects, *bones, *scope.blinking}
        self.size = scope.poses * 3 * 4 * np.dtype(np.float32).itemsize
        self._frame = 0

    def record(self, graph: Depsgraph) -> None:
        for obj, matrices in self.matrices.items():
            matrices.append(obj.evaluated_get(graph).matrix_world)
        for rig, poses in self.poses.items():
            poses[self._frame] = read_pose(rig.evaluated_get(graph))[self.bones[rig], :3]
        for obj, shown in self.shown.items():
            shown.append(is_shown(obj))
        self._frame += 1


class Motion:
    """One shot's n frames of a recording. What never moves is read from the dependency graph, during the visit."""

    def __init__(self, recorder: MotionRecorder, frames: range, graph: Depsgraph) -> None:
        self.frames = frames
        self._recorder = recorder
        self.graph = graph
        first = frames[0] - recorder.key.frames[0]
        self._rows = slice(first, first + len(frames))

    @classmethod
    def now(cls, graph: Depsgraph, rig: Object | None) -> "Motion":
        """The current frame alone, with the bones of any rig."""
        bones = frozenset((rig, bone) for bone in range(len(rig.pose.bones) if rig else 0))
        recorder = MotionRecorder(Scope(range(1), frozenset(), bones))
        recorder.record(graph)
        return cls(recorder, range(1), graph)

    def at(self, frame: int) -> "Motion":
        return Motion(self._recorder, range(frame, frame + 1), self.graph)

    def matrices(self, obj: Object) -> Floats:
        """An object's matrices (n, 4, 4) in the world."""
        if obj in self._recorder.matrices:
            return self._recorder.matrices[obj].stacked(self._rows)
        return np.broadcast_to(np.array(obj.evaluated_get(self.graph).matrix_world), (len(self.frames), 4, 4))

    def poses(self, rig: Object, bones: Any) -> Floats:
        """Some bones' matrices (n, b, 4, 4) in their rig's own space."""
        columns = np.searchsorted(self._recorder.bones[rig], bones)
        poses = np.zeros((len(self.frames), len(columns), 4, 4), np.float32)
        poses[..., :3, :] = self._recorder.poses[rig][self._rows, columns]
        poses[..., 3, 3] = 1
        return poses

    def presence(self, owner: Object, source: Object) -> Bools:
        """Whether camera rays meet a piece, at each frame (n,) or at all of them (1,)."""
        present = np.array(self._recorder.shown.get(owner, [True]))
        if owner.instance_type == "COLLECTION":  # as in `is_there`
            present = present & self._recorder.shown.get(source, [True])
        return present[self._rows] if len(present) > 1 else present


def shown_bones(motion: Motion, character: Character, bones: Sequence[int]) -> Floats:
    """Some bones' matrices (n, b, 4, 4) in the world, where the character's rig is shown."""
    matrices = motion.matrices(character.rig)
    if character.instancer:
        matrices = motion.matrices(character.instancer) @ np.array(character.instance_offset) @ matrices
    return matrices[:, None] @ motion.poses(character.rig, bones)


def joints(motion: Motion, character: Character, bones: Sequence[int]) -> Floats:
    """Where (n, b, 3) the heads of some bones are shown."""
    return shown_bones(motion, character, bones)[..., :3, 3]


def from_rest(motion: Motion, character: Character, bone: int) -> Floats:
    """The matrices (n, 4, 4) that take what a bone carries from its rest, in the rig's space, to the world."""
    rest = np.array(character.rig.pose.bones[bone].bone.matrix_local)
    return shown_bones(motion, character, [bone])[:, 0] @ np.linalg.inv(rest)


def recorded(
    capture: Capture, stage: Stage, objects: set[Object], bones: set[Bone], recorders: Sequence[Recorder]
) -> Work[Motion]:
    """The motion of some objects and bones. Each recorder that the capture lacks is told of every frame."""
    scope = Scope(stage.frames, frozenset(objects & stage.moving), frozenset(bones), stage.blinking)
    motion = _kept_motion(capture, scope)
    missing = [recorder for recorder in recorders if not capture.get(recorder.key)]
    if missing or not motion:
        idle = idle_objects(stage, missing) - objects
        if not motion:
            motion = MotionRecorder(_with_spares(stage, scope, idle))
            missing.append(motion)
        yield from step_through(stage, stage.frames, missing, idle)
    for recorder in missing:
        if recorder.key:
            capture.put(recorder.key, recorder, recorder.size, None if recorder.lists_instances else recorder.reads)
    return Motion(motion, stage.frames, stage.graph)


def _kept_motion(capture: Capture, scope: Scope) -> MotionRecorder | None:
    """A kept recording that covers the scope. With an unbaked simulation, it must start at the same frame."""
    physics = bpy.context.scene.rigidbody_world
    is_simulated = bool(physics and physics.enabled and not physics.point_cache.is_baked)
    for key in capture:
        if isinstance(key, Scope) and key.covers(scope) and (key.frames[0] == scope.frames[0] or not is_simulated):
            return capture.get(key)
    return None


def _with_spares(stage: Stage, scope: Scope, idle: set[Object]) -> Scope:
    """The shot's scope and, if that is not too much, what a shot of any other subject would add to it."""
    objects = {obj for obj in stage.moving - idle if obj.type != "CAMERA"}
    rigs = [obj for obj in bpy.context.view_layer.objects if obj.type == "ARMATURE"]
    bones = {(rig, bone) for rig in rigs for bone in spare_bones(rig)}
    everything = replace(scope, objects=scope.objects | objects, bones=scope.bones | bones)
    return everything if everything.poses - scope.poses <= _MOST_SPARE_POSES else scope


def step_through(stage: Stage, frames: Sequence[int], recorders: Sequence[Recorder], idle: set[Object]) -> Work[None]:
    """Tells some recorders of each frame, while the `idle` objects are hidden. It ends at the first frame."""
    scene = bpy.context.scene
    with Overrides() as overrides:
        for obj in idle:
            overrides.put(obj, "hide_viewport", True)
        overrides.enter_context(watching_handlers())
        for done, frame in enumerate(frames):
            scene.frame_set(frame)
            for recorder in recorders:
                recorder.record(stage.graph)
            yield done / len(frames)
    scene.frame_set(stage.frames[0])


def idle_objects(stage: Stage, recorders: Sequence[Recorder]) -> set[Object]:
    """The skins, props and instancers that no recorder reads. The timeline steps faster while they are hidden.

    Bending skins takes most of a frame's time. Blender also spends some on each object, still or not, and can only list
    all instances or none. It still evaluates a hidden object that a shown one depends on.
    """
    idle = {obj for obj in stage.deforming if skinning_rig(obj) and skinning_rig(obj).visible_get()}
    objects = bpy.context.view_layer.objects
    if _MANY < len(objects) < _HIDDEN_A_FRAME * len(stage.frames):
        plain = {obj for obj in objects if obj.type in ("MESH", "EMPTY") and not obj.modifiers}
        idle |= plain - stage.moving - stage.deforming
    if any(recorder.lists_instances for recorder in recorders):
        idle |= instancers(stage.graph, lambda *_: True)
    needed = instanced_objects().union(stage.blinking, *(recorder.reads for recorder in recorders))
    return {obj for obj in idle - needed if not _is_simulated(obj)}


def _is_simulated(obj: Any) -> bool:
    """Whether an object takes part in a simulation, which hiding it would change."""
    if obj.rigid_body or obj.rigid_body_constraint or (obj.field and obj.field.type != "NONE"):
        return True
    return any(modifier.type in ("COLLISION", "FLUID", "DYNAMIC_PAINT") for modifier in obj.modifiers)
