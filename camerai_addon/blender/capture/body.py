"""The box round a character, and the way it faces, followed frame by frame."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Depsgraph

from ...geometry.arrays import Floats, rotate, transform
from ...geometry.obstacles import Mesh, box_corners, extent_of
from ...geometry.pose import quaternion_matrices, yaw_matrices
from ...geometry.surface import spots_in_boxes
from ...scene.subject import WHOLE
from ..data.character import Character, skinning_rig
from ..data.finite import check_finite, check_matrix
from ..data.meshes import read_vertices
from ..data.timeline import Changing
from .bones import skeleton_of
from .facing import front_of_hips, front_of_object, headings, left_and_right
from .limbs import Limb, limbs_under
from .pieces import Piece, revisit
from .skin import SkinRecorder

_BODILESS = np.array([[-1 / 6, -1 / 6, 0], [1 / 6, 1 / 6, 1]])  # a person's proportions, standing on the origin
_OUTSIZE = 2.0  # times the length of the body proper, from its middle

Cloud = tuple[Any, Floats]  # one of Blender's matrices, and the points (k, 3) that it places


class Shape(NamedTuple):
    """In the world: a box (n, 8, 3), and spots (n, k, 3, 3) on what it holds, if they are known."""

    box: Floats
    spots: Floats | None = None


class BodyRecorder:
    """Made at the first frame, and then told of every frame, that one included.

    The box lies along the root's own axes, round the meshes, or round the bones where there is no mesh.
    """

    def __init__(self, character: Character, pieces: Sequence[Piece], changing: Changing, forward: str) -> None:
        for piece in pieces:
            check_finite(piece.matrix, "transform", piece.owner.name)
            check_finite(piece.mesh.vertices, "pose or shape", piece.owner.name)
        self._character, self._forward = character, forward
        self._hips = left_and_right(character.rig) if character.rig and forward == "auto" else None
        self._skeleton = skeleton_of(character.rig) if character.rig and not pieces else []
        self._pieces, self._deforming = pieces, changing.deforming
        # A mesh that is the root itself, and keeps its shape, needs no more than the root's matrix at each frame.
        self._is_shell = len(pieces) == 1 and _is_shell(pieces[0], character, changing)
        self._skin: SkinRecorder | None = None
        self._places: list[Any] = []
        self._extents: list[Floats] = []
        self._hip_places: list[Any] = []

    @property
    def faces_by_hips(self) -> bool:
        return self._hips is not None

    def longest_side(self, graph: Depsgraph) -> float:
        """Roughly, at the current frame. It is 0 where there is no body."""
        points = [transform(np.array(matrix), points) for matrix, points in self._clouds(graph) if len(points)]
        return float(np.ptp(extent_of(np.concatenate(points)), axis=0).max()) if points else 0.0

    def follow_skin(self, graph: Depsgraph, parts: Collection[str], frames: int) -> None:
        """Before the first record. Without this, the body is taken to fill its box."""
        if self._pieces and (parts or not self._is_shell):
            self._skin, self._is_shell = SkinRecorder(graph, self._character, self._pieces, parts, frames), False

    def record(self, graph: Depsgraph) -> None:
        check_matrix(matrix := self._matrix(graph), self._character.name)
        location, rotation, scale = matrix.decompose()
        self._places.append(location[:] + rotation[:] + scale[:])
        if not self._is_shell:
            self._record_extent(graph, rotation.to_matrix().transposed().to_4x4())
        if self._hips and self._character.rig:
            bones, matrix = self._character.rig.evaluated_get(graph).pose.bones, self._character.rig_matrix(graph)
            self._hip_places.append([(matrix @ bones[bone].head)[:] for bone in self._hips])

    def shapes(self, size: float) -> dict[str, Shape]:
        """The whole, and each part that was found on the skin. With no body at all, it is upright and `size` tall."""
        places, axes = np.array(self._places), self._axes()

        def boxes(extents: Any) -> Floats:
            return box_corners(*np.swapaxes(extents, 0, 1)) @ axes.swapaxes(1, 2)

        if self._is_shell:
            mesh, origins = self._pieces[0].mesh, rotate(axes.swapaxes(1, 2), places[:, :3])
            box = boxes(origins[:, None] + places[:, None, 7:] * mesh.extent)
            return {WHOLE: Shape(box, spots_in_boxes(box, _in_unit_cube(mesh)))}
        if not self._extents:
            upright = yaw_matrices(-headings(self.fronts()))
            return {WHOLE: Shape(places[:, None, :3] + box_corners(*size * _BODILESS) @ upright)}
        if not self._skin:
            return {WHOLE: Shape(boxes(self._extents))}
        extents = {WHOLE: self._extents, **self._skin.extents}
        return {part: Shape(boxes(extents[part]), np.array(spots)) for part, spots in self._skin.spots.items()}

    def fronts(self) -> Floats:
        if self._hips:
            return front_of_hips(*np.array(self._hip_places).swapaxes(0, 1))
        return front_of_object(self._axes(), self._forward)

    def _axes(self) -> Floats:
        return quaternion_matrices(np.array(self._places)[:, 3:7])

    def _matrix(self, graph: Depsgraph) -> Any:
        return self._character.root.evaluated_get(graph).matrix_world

    def _clouds(self, graph: Depsgraph) -> list[Cloud]:
        if self._skeleton and self._character.rig:
            bones = self._character.rig.evaluated_get(graph).pose.bones
            heads = np.empty((len(bones), 3), np.float32)
            bones.foreach_get("head", heads.ravel())
            return [(self._character.rig_matrix(graph), heads[self._skeleton])]
        return list(self._meshes(graph).values())

    def _meshes(self, graph: Depsgraph) -> dict[Piece, Cloud]:
        return {
            piece: (matrix.copy(), read_vertices(now.data) if piece.source in self._deforming else piece.mesh.vertices)
            for piece, now, matrix in revisit(graph, self._pieces)
        }

    def _record_extent(self, graph: Depsgraph, to_axes: Any) -> None:
        """The lowest and highest reach (2, 3) of the body along the root's axes."""
        if self._skin:
            self._skin.record(meshes := self._meshes(graph), to_axes)
        clouds = meshes.values() if self._skin else self._clouds(graph)
        if reaches := [_reach(np.array(to_axes @ matrix), points) for matrix, points in clouds if len(points)]:
            self._extents.append(np.array([np.min(reaches, axis=(0, 1)), np.max(reaches, axis=(0, 1))]))
            check_finite(self._extents[-1], "pose or shape", self._character.name)
        else:  # it has no body, or its geometry has come and gone
            self._extents += self._extents[-1:]


class BoneRecorder(BodyRecorder):
    """The same for one bone: round the skin that follows it or a bone under it, along the rig's axes as it turns them.

    One that no skin follows, such as a control, gets a cube of its own length.
    """

    def __init__(self, graph: Depsgraph, character: Character, pieces: Sequence[Piece], forward: str) -> None:
        super().__init__(character, (), Changing(set(), set()), forward)
        self._rig: Any = character.rig
        self._bone = self._rig.pose.bones.find(character.bone)
        limbs = limbs_under(graph, pieces, self._rig, character.bones)
        self.has_skin, half = bool(limbs), self._rig.pose.bones[self._bone].bone.length / 2
        self._limbs = limbs or [Limb(self._bone, Mesh.box(half * np.array([-1, 0, -1]), half * np.array([1, 2, 1])))]

    def _matrix(self, graph: Depsgraph) -> Any:
        bone = self._rig.evaluated_get(graph).pose.bones[self._bone]
        return self._character.rig_matrix(graph) @ bone.matrix @ bone.bone.matrix_local.inverted()

    def _clouds(self, graph: Depsgraph) -> list[Cloud]:
        bones, matrix = self._rig.evaluated_get(graph).pose.bones, self._character.rig_matrix(graph)
        return [(matrix @ bones[bone].matrix, mesh.vertices) for bone, mesh in self._limbs]


def outsize_advice(character: Character, pieces: Sequence[Piece]) -> Iterator[str]:
    """An effect that is parented to a character, such as rain, would be framed with it."""
    cores = [piece for piece in pieces if piece.owner == character.root or skinning_rig(piece.source)]
    if cores and len(cores) < len(pieces):
        boxes = {piece: transform(piece.matrix, box_corners(*piece.mesh.extent)) for piece in pieces}
        core = extent_of(np.concatenate([boxes[piece] for piece in cores]))
        reach = {piece: abs(box - core.mean(axis=0)).max() for piece, box in boxes.items()}
        if reach[farthest := max(pieces, key=reach.__getitem__)] > _OUTSIZE * np.ptp(core, axis=0).max():
            name = farthest.owner.name
            yield f"{name} makes {character.name} far larger. If it is no part of it, put it in a collection to ignore."


def _is_shell(piece: Piece, character: Character, changing: Changing) -> bool:
    return piece.source == character.root and not piece.instance and piece.source not in changing.deforming


def _in_unit_cube(mesh: Mesh) -> Floats:
    low, high = mesh.extent
    return ((mesh.vertices - low) / np.where(high > low, high - low, 1))[mesh.triangles]


def _reach(matrix: Floats, points: Floats) -> Floats:
    turned = matrix[:3, :3].astype(np.float32) @ points.T  # long rows are far quicker to search than long columns
    return np.array([turned.min(axis=1), turned.max(axis=1)]) + matrix[:3, 3]
