"""The obstacles that must be looked at in every frame: instances that move or are born, and meshes that deform."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.obstacles import Mesh, Obstacle
from ..data.meshes import Matrices
from . import limits
from .motion import Motion
from .movers import Found, Skinned, limb_obstacles
from .pieces import Piece, Sieve, sightings
from .reshaping import Snapshots

_NOTHING = Mesh(np.empty((0, 3), np.float32), np.empty((0, 3), np.int32))


@dataclass(eq=False)
class _Trail:
    """One piece at each of the `frames` where it was seen: its matrix and, if it deforms without a rig, its shape.

    The matrices of an instance that is `skinned` are those that carry its rig.
    """

    owner: Object
    source: Object
    mesh: Mesh
    deforms: bool
    skinned: Skinned | None = None
    frames: list[int] = field(default_factory=list)
    matrices: Matrices = field(default_factory=Matrices)
    shapes: list[Mesh] = field(default_factory=list)


class ShiftingRecorder:
    """Is made at the first frame, and then told of every frame, that one included.

    `poses` has what each object already counts towards the limit on poses. `unit` is that of the snapshots.
    """

    def __init__(self, frames: range, unit: float, deforming: Collection[Object], poses: Counter[str]) -> None:
        self.key: Hashable = None
        self.snapshots = Snapshots(len(frames), unit)
        self._count = len(frames)
        self._deforming = deforming
        self._poses = poses
        self._plain: list[_Trail] = []
        self._instances: dict[Hashable, _Trail] = {}
        self._watched: Sieve | None = None
        self._frame = 0

    @property
    def is_needed(self) -> bool:
        return bool(self._plain or self._watched)

    @property
    def sources(self) -> frozenset[Object]:
        """The plain objects that it follows."""
        return frozenset(trail.source for trail in self._plain)

    @property
    def rests_on(self) -> frozenset[Object] | None:
        return None if self._watched else self.sources

    @property
    def size(self) -> int:
        trails = [*self._plain, *self._instances.values()]
        meshes = {mesh for trail in trails for mesh in (trail.mesh, *trail.shapes)}
        return sum(mesh.size for mesh in meshes) + sum(100 * len(trail.frames) for trail in trails)

    def follow(self, piece: Piece, skinned: Skinned | None) -> None:
        deforms = piece.source in self._deforming and not skinned
        trail = _Trail(piece.owner, piece.source, piece.mesh, deforms, skinned)
        if piece.instance:
            self._instances[piece.instance] = trail
        else:
            self._plain.append(trail)

    def await_faces(self, obj: Object) -> None:
        """Follows a deforming mesh that has nothing to show as yet."""
        self._plain.append(_Trail(obj, obj, _NOTHING, deforms=True))

    def watch(self, counts: Sieve) -> None:
        """Says which instances to look for at each frame, those that are born later among them."""
        self._watched = counts

    def record(self, graph: Depsgraph) -> None:
        self.snapshots.next_frame()
        for trail in self._plain:
            evaluated = trail.source.evaluated_get(graph)
            self._see(trail, evaluated, evaluated.matrix_world)
        if self._watched:
            self._record_instances(graph, self._watched)
            limits.check_poses(self._poses)
        self._frame += 1

    def obstacles(self, motion: Motion) -> Iterator[Found]:
        for trail in [*self._plain, *self._instances.values()]:
            whole = self._whole(trail)
            if whole and trail.skinned:
                yield from limb_obstacles(motion, trail.skinned, whole)
            elif whole:
                yield Found(trail.owner, trail.source, whole)

    def _record_instances(self, graph: Depsgraph, counts: Sieve) -> None:
        born: dict[int, Mesh] = {}
        for sighting in sightings(graph, counts):
            owner, source, entry = sighting
            instance = sighting.instance
            if not instance:
                continue
            evaluated = entry.object
            if instance not in self._instances:
                data = evaluated.data.as_pointer()
                if data not in born:
                    born[data] = self.snapshots.first(source, evaluated)
                self._instances[instance] = _Trail(owner, source, born[data], source in self._deforming)
                self._poses[owner.name] += self._count
            trail = self._instances[instance]
            matrix = entry.matrix_world
            if trail.skinned:
                matrix = matrix @ source.evaluated_get(graph).matrix_world.inverted_safe()
            self._see(trail, evaluated, matrix)

    def _see(self, trail: _Trail, evaluated: Any, matrix: Any) -> None:
        trail.frames.append(self._frame)
        trail.matrices.append(matrix)
        if trail.deforms:
            trail.mesh = self.snapshots.of(trail.source, evaluated, matrix, trail.mesh)
            trail.shapes.append(trail.mesh)

    def _whole(self, trail: _Trail) -> Obstacle | None:
        """Where it was not seen, or had no faces, it is absent, and keeps the place and shape that it had nearest."""
        shapes = trail.shapes or [trail.mesh] * len(trail.frames)
        solid = np.flatnonzero([len(shape.triangles) for shape in shapes])
        if not len(solid):
            return None
        seen = np.array(trail.frames)[solid]
        every = np.arange(self._count)
        rows = solid[np.searchsorted(seen, every).clip(max=len(seen) - 1)]
        each_frame = [shapes[row] for row in rows.tolist()] if len(set(shapes)) > 1 else []
        matrices = trail.matrices.stacked()[rows]
        return Obstacle(trail.owner.name, shapes[rows[0]], matrices, np.isin(every, seen), shapes=each_frame)
