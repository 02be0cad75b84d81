"""Where objects and bones are at each frame. One recording serves any shot within its range."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Bools, Floats
from ..data.character import Character
from ..data.meshes import Matrices
from ..data.presence import is_shown
from .bones import read_pose

Bone = tuple[Object, int]  # a rig, and the index of one of its pose bones


@dataclass(frozen=True)
class Needs:
    """The frames, moving objects, bones and blinking objects that a recording has, or that a shot wants of one."""

    frames: range
    objects: frozenset[Object]
    bones: frozenset[Bone]
    blinking: frozenset[Object] = frozenset()

    @property
    def poses(self) -> int:
        return len(self.frames) * (len(self.objects) + len(self.bones))

    def covers(self, other: "Needs") -> bool:
        has_frames = other.frames[0] in self.frames and other.frames[-1] in self.frames
        return (
            has_frames
            and other.objects <= self.objects
            and other.bones <= self.bones
            and other.blinking == self.blinking
        )


class MotionRecorder:
    """Is told of every frame in its needs, which are also its key in a capture."""

    def __init__(self, needs: Needs) -> None:
        self.key = needs
        self.shown: dict[Object, list[bool]] = {obj: [] for obj in needs.blinking}
        self.matrices = {obj: Matrices() for obj in needs.objects}
        bones: dict[Object, list[int]] = defaultdict(list)
        for rig, bone in needs.bones:
            bones[rig].append(bone)
        self.bones = {rig: np.sort(indices) for rig, indices in bones.items()}
        self.poses = {rig: np.empty((len(needs.frames), len(bones[rig]), 3, 4), np.float32) for rig in bones}
        self.rests_on = {*needs.objects, *bones, *needs.blinking}
        self._frame = 0

    @property
    def size(self) -> int:
        return self.key.poses * 3 * 4 * np.dtype(np.float32).itemsize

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

    def __init__(self, recorder: MotionRecorder, frames: range, graph: Depsgraph, moving: Collection[Object]) -> None:
        self.frames = frames
        self._recorder = recorder
        self._graph = graph
        self._moving = moving
        first = frames[0] - recorder.key.frames[0]
        self._rows = slice(first, first + len(frames))

    @classmethod
    def now(cls, graph: Depsgraph, bones: Iterable[Bone]) -> "Motion":
        """The current frame alone."""
        recorder = MotionRecorder(Needs(range(1), frozenset(), frozenset(bones)))
        recorder.record(graph)
        return cls(recorder, range(1), graph, moving=())

    def at(self, frame: int) -> "Motion":
        return Motion(self._recorder, range(frame, frame + 1), self._graph, self._moving)

    def matrices(self, obj: Object) -> Floats:
        """An object's matrices (n, 4, 4) in the world."""
        if obj in self._moving:
            return self._recorder.matrices[obj].stacked(self._rows)
        return np.broadcast_to(np.array(obj.evaluated_get(self._graph).matrix_world), (len(self.frames), 4, 4))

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
