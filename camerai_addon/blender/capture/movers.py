"""The obstacles that move. Rigid and skinned meshes follow recorded matrices, and the others are read at each frame."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats
from ...geometry.obstacles import Mesh, Obstacle
from ...scene import limits
from ..data.character import skinning_rig
from ..data.materials import Materials
from ..data.meshes import Matrices, read_mesh, read_vertices
from .bones import Limb
from .motion import Motion, Recorder
from .pieces import Piece, PieceFilter, instance_of, sightings

_BUDGET = 4_000_000  # triangles in all the snapshots of a shot, each of which needs trees of its own
_TOLERANCE = 0.02  # metres of change that are worth a snapshot
_CELL = 0.06  # metres: the detail that a heavy snapshot keeps
_HEAVY = 4000  # triangles
_NOTICEABLE = 3  # frames between two snapshots


class Found(NamedTuple):
    """An obstacle, with the owner and the source of its piece."""

    owner: Object
    source: Object
    obstacle: Obstacle


def limb_obstacles(motion: Motion, piece: Piece, limbs: list[Limb], whole: Obstacle | None = None) -> Iterator[Found]:
    """An obstacle for each limb. An instance has a `whole`, whose matrices carry the rig from its own place."""
    rig = skinning_rig(piece.source)
    matrices = motion.matrices(rig)
    if whole:
        matrices = whole.matrices @ matrices
    for bone, mesh in limbs:
        placed = matrices @ motion.poses(rig, [bone])[:, 0]
        if whole:
            limb = Obstacle(whole.name, mesh, placed, whole.present, group=(rig.name_full, whole))
        else:
            limb = Obstacle(piece.owner.name, mesh, placed, group=rig.name_full)
        yield Found(piece.owner, piece.source, limb)


class Snapshots:
    """The shapes of deforming pieces, frame by frame, within a budget of triangles.

    Pieces that show the same mesh share its snapshots. `unit` is the length in the scene of an excerpt unit.
    """

    def __init__(self, frames: int, unit: float) -> None:
        self._frames = frames
        self._unit = unit
        self._frame = -1
        self._materials = Materials()
        self._vertices: dict[Mesh, Floats] = {}  # as they were read, for the snapshots that are in use
        self._fresh: dict[tuple[int, Mesh], Mesh] = {}
        self._kinds: dict[tuple[Object, int], Mesh] = {}
        self._spent: Counter[Object] = Counter()
        self._due: dict[Object, int] = {}
        self._longest_waits: Counter[str] = Counter()

    def next_frame(self) -> None:
        """Moves on a frame. The more triangles a source's snapshot has just cost, the longer until its next one."""
        self._due |= dict.fromkeys(self._spent, 0)
        for source, triangles in self._spent.items():
            wait = ceil(triangles * self._frames * len(self._due) / _BUDGET)
            self._due[source] = self._frame + wait
            self._longest_waits[source.name] = max(self._longest_waits[source.name], wait)
        for (_, before), after in self._fresh.items():
            if before is not after:
                self._vertices.pop(before, None)
        self._frame += 1
        self._spent = Counter()
        self._fresh = {}

    def first(self, source: Object, evaluated: Any) -> Mesh:
        """The shape of an instance that has just appeared. Most look like one that came before."""
        vertices = read_vertices(evaluated.data)
        known = self._kinds.get((source, len(vertices)))
        if not known or (known.vertices != vertices).any():
            known = read_mesh(evaluated.data, self._materials.surfaces_of(evaluated))
            self._kinds[source, len(vertices)] = known
        return known

    def of(self, source: Object, evaluated: Any, matrix: Any, before: Mesh) -> Mesh:
        """The piece's shape now, which is `before` if that is near enough."""
        if self._frame < self._due.get(source, 0):
            return before
        if (key := (evaluated.data.as_pointer(), before)) not in self._fresh:
            scale = max(map(abs, matrix.to_scale())) or 1
            self._fresh[key] = self._renewed(source, evaluated, self._unit / scale, before)
        return self._fresh[key]

    def notes(self) -> Iterator[str]:
        for name, wait in self._longest_waits.most_common(1):
            if wait > _NOTICEABLE:
                yield f"{name} is too heavy to follow closely as it deforms, so its shape was read every {wait} frames."

    def _renewed(self, source: Object, evaluated: Any, unit: float, before: Mesh) -> Mesh:
        vertices = read_vertices(evaluated.data)
        last = self._vertices.get(before, before.vertices)
        if vertices.shape == last.shape and abs(vertices - last).max(initial=0) <= _TOLERANCE * unit:
            return before
        mesh = read_mesh(evaluated.data, self._materials.surfaces_of(evaluated))
        if len(mesh.triangles) > _HEAVY:
            mesh = mesh.coarsened(_CELL * unit)
            self._vertices[mesh] = vertices
        self._spent[source] += len(mesh.triangles)
        return mesh


@dataclass(eq=False)
class _Trail:
    """A piece at each of the `frames` where it was seen: its matrix and, if it deforms without a rig, its shape.

    The matrices of an instance that has `limbs` are those that carry its rig.
    """

    piece: Piece
    limbs: list[Limb] | None = None
    frames: list[int] = field(default_factory=list)
    matrices: Matrices = field(default_factory=Matrices)
    shapes: list[Mesh] = field(default_factory=list)


class ShiftingRecorder(Recorder):
    """Records the obstacles that matrices alone do not describe: instances, and meshes that deform without a rig.

    `poses` has what each object already counts towards the limit on poses. `unit` is that of the snapshots.
    """

    def __init__(self, frames: range, unit: float, deforming: Collection[Object], poses: Counter[str]) -> None:
        self.reads = set()
        self.snapshots = Snapshots(len(frames), unit)
        self._count = len(frames)
        self._deforming = deforming
        self._poses = poses
        self._plain: list[_Trail] = []
        self._trails: dict[Hashable, _Trail] = {}
        self._watched: PieceFilter | None = None
        self._frame = 0

    @property
    def size(self) -> int:  # type: ignore[override]
        trails = self._trails.values()
        meshes = {mesh for trail in trails for mesh in (trail.piece.mesh, *trail.shapes)}
        return sum(mesh.size for mesh in meshes) + sum(100 * len(trail.frames) for trail in trails)

    def follow(self, piece: Piece, limbs: list[Limb] | None = None) -> None:
        self._trails[piece.instance or piece] = _Trail(piece, limbs)
        if not piece.instance:
            self._plain.append(self._trails[piece])
            self.reads.add(piece.source)

    def watch(self, owners: set[Object], counts: PieceFilter) -> None:
        """Says which instances to look for at each frame, those that are born later among them."""
        self._watched = lambda owner, source: owner in owners and counts(owner, source)
        self.reads |= owners
        self.lists_instances = True

    def record(self, graph: Depsgraph) -> None:
        self.snapshots.next_frame()
        for trail in self._plain:
            evaluated = trail.piece.source.evaluated_get(graph)
            self._see(trail, evaluated, evaluated.matrix_world)
        if self._watched:
            self._record_instances(graph, self._watched)
            limits.check_poses(self._poses)
        self._frame += 1

    def obstacles(self, motion: Motion) -> Iterator[Found]:
        for trail in self._trails.values():
            whole = self._whole(trail)
            if whole and trail.limbs is not None:
                yield from limb_obstacles(motion, trail.piece, trail.limbs, whole)
            elif whole:
                yield Found(trail.piece.owner, trail.piece.source, whole)

    def _record_instances(self, graph: Depsgraph, counts: PieceFilter) -> None:
        for owner, source, entry in sightings(graph, counts):
            if not (instance := instance_of(owner, source, entry)):
                continue
            matrix = entry.matrix_world
            if instance not in self._trails:
                mesh = self.snapshots.first(source, entry.object)
                self.follow(Piece(owner, source, instance, mesh, np.array(matrix)))
                self._poses[owner.name] += self._count
            trail = self._trails[instance]
            if trail.limbs is not None:
                matrix = matrix @ source.evaluated_get(graph).matrix_world.inverted_safe()
            self._see(trail, entry.object, matrix)

    def _see(self, trail: _Trail, evaluated: Any, matrix: Any) -> None:
        trail.frames.append(self._frame)
        trail.matrices.append(matrix)
        if trail.piece.source in self._deforming and trail.limbs is None:
            before = trail.shapes[-1] if trail.shapes else trail.piece.mesh
            trail.shapes.append(self.snapshots.of(trail.piece.source, evaluated, matrix, before))

    def _whole(self, trail: _Trail) -> Obstacle | None:
        """The obstacle of a trail. It is absent where it was not seen or had no faces, and rests as it was nearby."""
        shapes = trail.shapes or [trail.piece.mesh] * len(trail.frames)
        solid = np.flatnonzero([len(shape.triangles) for shape in shapes])
        if not len(solid):
            return None
        seen = np.array(trail.frames)[solid]
        every = np.arange(self._count)
        rows = solid[np.searchsorted(seen, every).clip(max=len(seen) - 1)]
        each_frame = [shapes[row] for row in rows.tolist()] if len(set(shapes)) > 1 else []
        matrices = trail.matrices.stacked()[rows]
        return Obstacle(trail.piece.owner.name, shapes[rows[0]], matrices, np.isin(every, seen), shapes=each_frame)
