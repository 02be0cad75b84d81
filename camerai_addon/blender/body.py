"""The box round a character, and the way it faces, followed frame by frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ..geometry.arrays import Floats, rotate
from ..geometry.obstacles import box_corners
from ..geometry.pose import quaternion_matrices, yaw_matrices
from .character import Character
from .facing import front_of_hips, front_of_object, headings, left_and_right
from .pieces import Piece, read_vertices, revisit
from .timeline import Changing

_BODILESS = np.array([[-1 / 6, -1 / 6, 0], [1 / 6, 1 / 6, 1]])  # a person's proportions, standing on the origin


class BodyRecorder:
    """Made at the first frame, and then told of every frame, that one included.

    The box lies along the root's own axes, round the meshes, or round the bones where there is no mesh.
    """

    def __init__(self, character: Character, pieces: Sequence[Piece], changing: Changing, forward: str) -> None:
        self._character, self._forward = character, forward
        self._hips = left_and_right(character.rig) if character.rig and forward == "auto" else None
        self._has_bones = bool(not pieces and character.rig and len(character.rig.pose.bones) > 1)
        # A mesh that is the root itself, and keeps its shape, needs no more than the root's matrix at each frame.
        self._shell = [piece for piece in pieces if _is_shell(piece, character, changing)]
        self._loose = [piece for piece in pieces if piece not in self._shell]
        self._deforming = changing.deforming
        self._places: list[Any] = []
        self._extents: list[Floats] = []
        self._hip_places: list[Any] = []

    @property
    def faces_by_hips(self) -> bool:
        return self._hips is not None

    def record(self, graph: Depsgraph) -> None:
        location, rotation, scale = self._character.root.evaluated_get(graph).matrix_world.decompose()
        self._places.append(location[:] + rotation[:] + scale[:])
        if self._loose or self._has_bones:
            self._extents.append(self._extent(graph, rotation.to_matrix().transposed().to_4x4()))
        if self._hips and self._character.rig:
            rig = self._character.rig.evaluated_get(graph)
            self._hip_places.append([(rig.matrix_world @ rig.pose.bones[bone].head)[:] for bone in self._hips])

    def corners(self, size: float) -> Floats:
        """The box's corners in the world, (n, 8, 3). With no body at all, it is upright and `size` tall."""
        places, axes = np.array(self._places), self._axes()
        extents = [np.array(self._extents)] if self._extents else []
        origins = rotate(axes.swapaxes(1, 2), places[:, :3])[:, None]
        extents += [origins + places[:, None, 7:] * piece.mesh.bounds() for piece in self._shell]
        if not extents:
            upright = yaw_matrices(-headings(self.fronts()))
            return places[:, None, :3] + box_corners(*size * _BODILESS) @ upright
        points = np.concatenate(extents, axis=1)
        return box_corners(points.min(axis=1), points.max(axis=1)) @ axes.swapaxes(1, 2)

    def fronts(self) -> Floats:
        if self._hips:
            return front_of_hips(*np.array(self._hip_places).swapaxes(0, 1))
        return front_of_object(self._axes(), self._forward)

    def _axes(self) -> Floats:
        return quaternion_matrices(np.array(self._places)[:, 3:7])

    def _extent(self, graph: Depsgraph, to_axes: Any) -> Floats:
        """The lowest and highest reach (2, 3) of the loose parts along the root's axes."""
        clouds = []
        for piece, evaluated, matrix in revisit(graph, self._loose):
            vertices = read_vertices(evaluated.data) if piece.source in self._deforming else piece.mesh.vertices
            clouds.append((to_axes @ matrix, vertices))
        if self._has_bones and self._character.rig:
            rig = self._character.rig.evaluated_get(graph)
            heads = np.empty((len(rig.pose.bones), 3), np.float32)
            rig.pose.bones.foreach_get("head", heads.ravel())
            clouds.append((to_axes @ rig.matrix_world, heads))
        reaches = [_reach(np.array(matrix), points) for matrix, points in clouds if len(points)]
        if not reaches:  # its geometry has come and gone
            return self._extents[-1]
        return np.array([np.min(reaches, axis=(0, 1)), np.max(reaches, axis=(0, 1))])


def _is_shell(piece: Piece, character: Character, changing: Changing) -> bool:
    return piece.source == character.root and not piece.instance and piece.source not in changing.deforming


def _reach(matrix: Floats, points: Floats) -> Floats:
    turned = matrix[:3, :3].astype(np.float32) @ points.T  # long rows are far quicker to search than long columns
    return np.array([turned.min(axis=1), turned.max(axis=1)]) + matrix[:3, 3]
