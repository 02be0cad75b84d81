"""The obstacles that move, deform, or come and go, followed frame by frame."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats
from ...geometry.obstacles import Mesh, Obstacle
from ..data.character import skinning_rig
from ..data.finite import check_finite
from ..data.meshes import Matrices
from . import limits
from .bones import bone_matrices
from .limbs import Limb, limbs_of
from .pieces import Piece, Sieve, sightings
from .reshaping import Snapshots

_ROOMY = 1.0  # metres across a bone's box; no part of a person has that
_NOTHING = Mesh(np.empty((0, 3), np.float32), np.empty((0, 3), np.int32))


@dataclass(eq=False)
class _Mover:
    """At each of the `frames` where it was seen: its matrix and, if it deforms without a rig, its shape.

    One that is skinned has limbs, and its matrices are those that carry its rig, if it is an instance.
    """

    owner: Object
    source: Object
    mesh: Mesh
    deforms: bool
    rig: Object | None = None
    limbs: Sequence[Limb] = ()
    frames: list[int] = field(default_factory=list)
    matrices: Matrices = field(default_factory=Matrices)
    shapes: list[Mesh] = field(default_factory=list)


class MoverRecorder:
    """Made at the first frame, and then told of every frame, that one included."""

    def __init__(self, frames: int, unit: float, deforming: Collection[Object]) -> None:
        self._frames, self._unit, self._deforming, self._frame = frames, unit, deforming, 0
        self._plain: list[_Mover] = []
        self._skinned: list[_Mover] = []
        self._instances: dict[Hashable, _Mover] = {}
        self._limbs: dict[Hashable, list[Limb]] = {}
        self._bones: dict[Object, list[int]] = defaultdict(list)
        self._poses: dict[Object, list[Floats]] = defaultdict(list)
        self._weights: Counter[str] = Counter()
        self._watched: Sieve | None = None
        self.snapshots = Snapshots(frames, unit)

    @property
    def boxed(self) -> set[Object]:
        """The meshes that need not be evaluated again, since their bones stand for them."""
        return {mover.owner for mover in self._skinned if mover.rig.visible_get()}

    def follow(self, graph: Depsgraph, piece: Piece, without: Collection[int] = ()) -> None:
        """`without` are bones whose limbs are no obstacles."""
        mover = _Mover(piece.owner, piece.source, piece.mesh, piece.source in self._deforming)
        if (mover.deforms or without) and (rig := skinning_rig(piece.source)):
            if (key := (piece.source, piece.mesh)) not in self._limbs:
                check_finite(piece.mesh.vertices, "pose or shape", piece.owner.name)
                self._limbs[key] = limbs_of(graph, piece, rig, _ROOMY * self._unit)
            if limbs := self._limbs[key]:
                mover.rig, mover.limbs, mover.deforms = rig, [one for one in limbs if one.bone not in without], False
                self._bones[rig] = sorted({*self._bones[rig], *(limb.bone for limb in limbs)})
        if piece.instance:
            self._instances[piece.instance] = mover
        else:
            (self._skinned if mover.rig else self._plain).append(mover)
        self._weights[piece.owner.name] += self._frames * (len(mover.limbs) or 1)

    def await_faces(self, obj: Object) -> None:
        """A deforming mesh with nothing to show as yet."""
        self._plain.append(_Mover(obj, obj, _NOTHING, deforms=True))

    def watch(self, counts: Sieve) -> None:
        """Which instances to look for at each frame, those that are born later among them."""
        self._watched = counts

    def record(self, graph: Depsgraph) -> None:
        limits.check_limit(self._weights, limits.MOST_POSES, "poses of moving things (their number times the frames)")
        self.snapshots.next_frame()
        for mover in self._plain:
            evaluated = mover.source.evaluated_get(graph)
            self._see(mover, evaluated, evaluated.matrix_world)
        if self._watched:
            self._record_instances(graph, self._watched)
        for rig, bones in self._bones.items():
            self._poses[rig].append(bone_matrices(rig.evaluated_get(graph))[bones].astype(np.float32))
        self._frame += 1

    def obstacles(self, from_world: Floats) -> Iterator[tuple[Object, Object, Obstacle]]:
        """Each with its owner and source."""
        poses = {rig: np.array(poses) for rig, poses in self._poses.items()}
        for number, mover in enumerate([*self._plain, *self._skinned, *self._instances.values()]):
            whole = self._whole(mover, from_world) if mover.frames else Obstacle("", _NOTHING, from_world[None])
            whole = replace(whole, name=mover.owner.name)
            if not mover.rig and len(whole.mesh.triangles):
                yield mover.owner, mover.source, whole
            for bone, mesh in mover.limbs:
                matrices = whole.matrices @ poses[mover.rig][:, self._bones[mover.rig].index(bone)]
                rig = f"{mover.rig.name_full} {number if mover.frames else ''}"
                yield mover.owner, mover.source, replace(whole, mesh=mesh, matrices=matrices, rig=rig)

    def _record_instances(self, graph: Depsgraph, counts: Sieve) -> None:
        born: dict[int, Mesh] = {}
        for sighting in sightings(graph, counts):
            owner, source, entry = sighting
            if not (instance := sighting.instance):
                continue
            evaluated, matrix = entry.object, entry.matrix_world
            if instance not in self._instances:
                if (data := evaluated.data.as_pointer()) not in born:
                    born[data] = self.snapshots.first(source, evaluated)
                deforms = source in self._deforming
                self._instances[instance] = _Mover(owner, source, born[data], deforms)
                self._weights[owner.name] += self._frames
            if (mover := self._instances[instance]).rig:
                matrix = matrix @ source.evaluated_get(graph).matrix_world.inverted_safe()
            self._see(mover, evaluated, matrix)

    def _see(self, mover: _Mover, evaluated: Any, matrix: Any) -> None:
        mover.frames.append(self._frame)
        mover.matrices.append(matrix)
        if mover.deforms:
            mover.mesh = self.snapshots.of(mover.source, evaluated, matrix, mover.mesh)
            mover.shapes.append(mover.mesh)

    def _whole(self, mover: _Mover, from_world: Floats) -> Obstacle:
        """Where it was not seen, or had no faces, it is absent, and keeps the place and shape that it had nearest."""
        shapes = mover.shapes or [mover.mesh] * len(mover.frames)
        solid = np.flatnonzero([len(shape.triangles) for shape in shapes])
        if not len(solid):
            return Obstacle("", _NOTHING, from_world[None])
        frames, every = np.array(mover.frames)[solid], np.arange(self._frames)
        rows = solid[np.searchsorted(frames, every).clip(max=len(frames) - 1)]
        shapes = [shapes[row] for row in rows.tolist()] if len(set(shapes)) > 1 else []
        mesh = shapes[0] if shapes else mover.mesh
        return Obstacle("", mesh, from_world @ mover.matrices.stacked()[rows], np.isin(every, frames), shapes=shapes)
