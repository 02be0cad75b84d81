"""The obstacles in a scene: which objects count, which of them need following, and which are within reach."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from operator import attrgetter
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats, length, transform
from ...geometry.obstacles import NOBODY, Mesh, Obstacle, boxes_round, extent_of, merged, once
from ...geometry.reach import Reach
from ...scene import limits
from ...scene.limits import check_finite
from ...shot.shot import Shot
from ...support.errors import CameraiError
from ..data.as_rendered import INSTANCING
from ..data.cache import Capture
from ..data.character import skinning_rig
from ..data.materials import Materials, Surface
from ..data.meshes import Matrices, read_mesh, read_vertices, triangle_count
from ..data.names import objects_in
from ..data.timeline import visiting
from .bones import Limb, limbs_of
from .cast import Cast
from .motion import Bone, Motion
from .movers import Found, ShiftingRecorder, limb_obstacles
from .pieces import Piece, PieceFilter, Stage, find_pieces, instancers, sightings

_ROOMY = 1.0  # metres across a bone's box; no part of a person has that

_WORTH_TRIMMING = 50_000  # triangles of one mesh


class Scenery:
    """Says, at the first frame, what must be recorded of the set, and later makes the obstacles from that.

    The matrices of its `objects` and `bones` must be recorded. `volumes` only mark out space. `unit` is roughly the
    length in the scene of an excerpt unit.
    """

    def __init__(
        self, capture: Capture, stage: Stage, shot: Shot, cast: Cast, volumes: set[Object], unit: float
    ) -> None:
        self._stage = stage
        self._target = cast.target
        self._unit = float(2 ** np.rint(np.log2(unit)))  # so that subjects of a like size share one recording
        self._ignored = objects_in(shot.ignore)
        self._glass = objects_in(shot.see_through)
        self._left_out = volumes | _all_target(cast)
        self._changing = {*stage.moving, *stage.deforming, *stage.blinking}
        if self._target.bone:
            self._changing |= self._target.parts

        self.objects: set[Object] = set()
        self.bones: set[Bone] = set()
        self._rigid: list[Piece] = []
        self._skinned: dict[Piece, list[Limb]] = {}
        self._limbs: dict[Hashable, list[Limb]] = {}
        self._poses: Counter[str] = Counter()
        self.shifting = ShiftingRecorder(stage.frames, self._unit, stage.deforming, self._poses)
        pieces = find_pieces(stage.graph, self._is_followed)
        for piece in pieces:
            self._follow(piece)
        limits.check_poses(self._poses)
        self._watch_for_more(pieces)
        bone = (self._target.root, self._target.bone) if self._target.bone else None
        followed = (frozenset(self.shifting.reads), self.shifting.lists_instances, frozenset(self._ignored))
        self.shifting.key = ("shifting", stage.frames, self._unit, followed, bone)
        self.shifting = capture.get(self.shifting.key) or self.shifting

    def obstacles(
        self, motion: Motion, from_world: Floats, reach: Reach, numbers: Mapping[Object, int]
    ) -> tuple[list[Obstacle], float]:
        """The obstacles within reach, and how far the set goes. `numbers` has the subject that an object is part of."""
        stills, horizon = gather(self._stage.graph, self._is_still, from_world, reach)
        obstacles = []
        for owner, source, obstacle in chain(stills, self._moving(motion, from_world, reach)):
            is_glass = owner in self._glass or source in self._glass
            whole = replace(obstacle, subject=numbers.get(owner, NOBODY), is_glass=is_glass)
            obstacles += [whole] if is_glass else whole.with_glass_apart()
        return obstacles, horizon

    def _follow(self, piece: Piece) -> None:
        limbs = self._limbs_of(piece)
        if limbs is not None:
            rig = skinning_rig(piece.source)
            self.objects.add(rig)
            self.bones |= {(rig, limb.bone) for limb in limbs}
        if piece.instance or (piece.source in self._stage.deforming and limbs is None):
            self.shifting.follow(piece, limbs)
        elif limbs is None:
            self._rigid.append(piece)
            self.objects.add(piece.source)
        else:
            self._skinned[piece] = limbs
        matrices = 1 if limbs is None else len(limbs)
        self._poses[piece.owner.name] += len(self._stage.frames) * matrices

    def _limbs_of(self, piece: Piece) -> list[Limb] | None:
        """The limbs that stand for a skinned piece. Those of the target's own bone are no obstacles."""
        target = self._target
        without: Collection[int] = target.bones if target.bone and piece.owner in target.parts else ()
        rig = skinning_rig(piece.source)
        if not rig or not (without or piece.source in self._stage.deforming):
            return None
        key = (piece.source, piece.mesh)
        if key not in self._limbs:
            check_finite(piece.mesh.vertices, "pose or shape", piece.owner.name, self._stage.frames[0])
            self._limbs[key] = limbs_of(self._stage.graph, piece, rig, _ROOMY * self._unit)
        if not self._limbs[key]:
            return None
        return [limb for limb in self._limbs[key] if limb.bone not in without]

    def _watch_for_more(self, pieces: Sequence[Piece]) -> None:
        """Has the recorder look for faces and instances that the first frame lacks."""
        deforming = {obj for obj in self._stage.deforming if self._is_followed(obj, obj)}
        for obj in sorted(deforming - {piece.owner for piece in pieces}, key=attrgetter("name_full")):
            if obj.type == "MESH" and not obj.particle_systems:
                self.shifting.follow(Piece(obj, obj, None, Mesh.joined([]), np.eye(4)))
        watched = set(filter(_may_spawn, deforming))
        if watched:
            watched -= instancers(self._stage.graph, lambda _, source: source in self._ignored)
        watched |= {piece.owner for piece in pieces if piece.instance}
        if watched:
            self.shifting.watch(watched, self._is_followed)

    def _moving(self, motion: Motion, from_world: Floats, reach: Reach) -> Iterator[Found]:
        rigid = (
            Found(one.owner, one.source, Obstacle(one.owner.name, one.mesh, motion.matrices(one.source)))
            for one in self._rigid
        )
        skinned = [limb_obstacles(motion, piece, limbs) for piece, limbs in self._skinned.items()]
        for owner, source, obstacle in chain(rigid, *skinned, self.shifting.obstacles(motion)):
            matrices = from_world @ obstacle.matrices
            is_placed = np.isfinite(matrices).all(axis=(1, 2))  # a render shows nothing where a matrix has NaN
            if not is_placed.any():
                continue
            matrices[~is_placed] = matrices[is_placed.argmax()]
            present = obstacle.present & is_placed & motion.presence(owner, source)
            placed = replace(obstacle, matrices=once(matrices), present=once(present))
            if placed.frames == 1:
                placed = replace(placed, in_world=obstacle.matrices[0])
            if placed.present.any() and reach.meets(*placed.extents()).any():
                yield Found(owner, source, placed)

    def _counts(self, owner: Object, source: Object) -> bool:
        is_ignored = owner in self._left_out or owner in self._ignored or source in self._ignored
        return not is_ignored and self._stage.renders(owner, source)

    def _is_followed(self, owner: Object, source: Object) -> bool:
        return (owner in self._changing or source in self._changing) and self._counts(owner, source)

    def _is_still(self, owner: Object, source: Object) -> bool:
        return owner not in self._changing and source not in self._changing and self._counts(owner, source)


def _all_target(cast: Cast) -> set[Object]:
    """The objects that are all target, and so could only ever hide another subject."""
    target = cast.target
    if target.bone:
        carried = {part for part in target.parts if part.parent == target.rig and part.parent_type == "BONE"}
        return {part for part in carried if target.rig.pose.bones.find(part.parent_bone) in target.bones}
    return set(target.parts) if len(cast.characters) == 1 else set()


def _may_spawn(obj: Any) -> bool:
    """Whether instances may appear that the first frame does not have."""
    systems: Sequence[Any] = obj.particle_systems
    return (
        obj.type in ("CURVE", "SURFACE", "FONT", "META")
        or any(modifier.type == "NODES" for modifier in obj.modifiers)
        or any(system.settings.render_type in INSTANCING for system in systems)
    )


@dataclass
class _Shared:
    """One of Blender's evaluated meshes, and the owner and source of each place where it stands."""

    data: Any
    surfaces: tuple[Surface, ...]
    users: list[tuple[Object, Object]] = field(default_factory=list)
    matrices: Matrices = field(default_factory=Matrices)


def gather(graph: Depsgraph, counts: PieceFilter, from_world: Floats, reach: Reach) -> tuple[list[Found], float]:
    """The still obstacles within reach, and how far from the origin the whole set ends, both in excerpt space."""
    meshes = list(_shared_meshes(graph, counts))
    if not meshes:
        return [], 0.0
    places = [shared.matrices.stacked() for shared in meshes]
    users = [len(matrices) for matrices in places]
    extents = np.repeat([extent_of(read_vertices(shared.data)) for shared in meshes], users, axis=0)
    low, high = boxes_round(extents, from_world @ np.concatenate(places))
    horizon = float(length(np.maximum(-low, high)).max())
    in_reach = np.split(reach.meets(low, high), np.cumsum(users)[:-1])

    near = []
    instances: Counter[str] = Counter()
    for shared, matrices, is_near in zip(meshes, places, in_reach, strict=True):
        if len(within := np.flatnonzero(is_near)):
            near.append((shared, within, matrices[within]))
            instances.update(shared.users[index][0].name for index in within.tolist())
    limits.check_limit(instances, limits.MOST_INSTANCES, "objects and instances within reach")

    stills = []
    triangles: Counter[str] = Counter()
    for shared, within, matrices in sorted(near, key=lambda entry: -triangle_count(entry[0].data)):
        mesh = read_mesh(shared.data, shared.surfaces)
        if len(within) == 1 and len(mesh.triangles) > _WORTH_TRIMMING:
            mesh = reach.trimmed(mesh, from_world @ matrices[0])
        triangles[shared.users[within[0]][1].name] += len(mesh.triangles)
        limits.check_limit(triangles, limits.MOST_TRIANGLES, "triangles within reach")
        if len(mesh.triangles):
            if len(mesh.vertices) > len(mesh.triangles):  # a surface that is not split has about half as many
                mesh = mesh.welded()
            for index, in_world, matrix in zip(within, matrices, from_world @ matrices, strict=True):
                owner, source = shared.users[index]
                stills.append(Found(owner, source, Obstacle(owner.name, mesh, matrix[None], in_world=in_world)))
    return stills, horizon


def whole_set() -> tuple[Mesh, Floats]:
    """Everything in the open scene that stands still, as one mesh in metres, and where the 3D cursor is in it."""
    scene = bpy.context.scene
    metres = np.diag([*[scene.unit_settings.scale_length] * 3, 1])
    with visiting(scene):
        stage = Stage.at_start_of(range(scene.frame_current, scene.frame_current + 1))

        def counts(owner: Object, source: Object) -> bool:
            return stage.renders(owner, source) and owner not in stage.moving and not skinning_rig(source)

        stills, _ = gather(stage.graph, counts, metres, Reach.around(np.zeros((1, 1, 3)), np.inf))
    if not stills:
        raise CameraiError(f"{bpy.data.filepath} has no still geometry to walk on")
    mesh = merged([still.obstacle for still in stills])
    return mesh, transform(metres, np.array(scene.cursor.location))


def _shared_meshes(graph: Depsgraph, counts: PieceFilter) -> Iterator[_Shared]:
    meshes: dict[Hashable, _Shared] = {}
    materials = Materials()
    by_source: dict[Hashable, _Shared] = {}  # materials may belong to the object, and are slow to look through
    for owner, source, entry in sightings(graph, counts):
        data = entry.object.data
        key = (source, data.as_pointer())
        if key not in by_source:
            surfaces = materials.surfaces_of(entry.object)
            by_source[key] = meshes.setdefault((data.as_pointer(), surfaces), _Shared(data, surfaces))
        shared = by_source[key]
        shared.users.append((owner, source))
        shared.matrices.append(entry.matrix_world)
    return (shared for shared in meshes.values() if triangle_count(shared.data))
