"""Measures a body on its evaluated meshes at each frame, for what matrices cannot tell: cloth, caches, instances."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import Floats, transform
from ...geometry.surface import spots_by_frame
from ...scene.subject import WHOLE
from ..data.character import Character
from ..data.finite import check_matrix
from .pieces import Piece, revisit, vertices_now
from .skin import Measures, Skin
from .stage import Stage


class Tracer:
    """Is made at the first frame, and then told of every frame, that one included."""

    def __init__(self, stage: Stage, character: Character, pieces: Sequence[Piece], skin: Skin | None) -> None:
        members = skin.members if skin else {}
        self.key = ("body", stage.frames, character, frozenset(members))
        self._frames = stage.frames
        self._deforming: Collection[Object] = stage.changing.deforming
        self._character = character
        self._pieces = pieces
        self._skin = skin
        self._turns = {part: spots[spots_by_frame(len(stage.frames), len(spots))] for part, spots in members.items()}
        self._triangles = skin.triangles.copy() if skin else np.empty((0, 3, 3))
        self._shares = {piece: np.flatnonzero(skin.pieces == index) for index, piece in enumerate(pieces) if skin}
        self._axes: list[Floats] = []
        self._reaches: dict[str, list[Floats]] = {part: [] for part in (WHOLE, *members)}
        self._spots: dict[str, list[Floats]] = {part: [] for part in members}

    @property
    def size(self) -> int:
        meshes = sum(piece.mesh.size for piece in self._pieces)
        return meshes + sum(len(spots) * spots[0].nbytes for spots in self._spots.values())

    def record(self, graph: Depsgraph) -> None:
        matrix = self._character.root.evaluated_get(graph).matrix_world
        check_matrix(matrix, self._character.name, self._frames[len(self._axes)])
        _, rotation, _ = matrix.decompose()
        axes = np.array(rotation.to_matrix())
        reaches = []
        for piece, evaluated, matrix in revisit(graph, self._pieces):
            vertices = vertices_now(evaluated) if piece.source in self._deforming else piece.mesh.vertices
            placing = np.array(matrix)
            if len(vertices):
                reaches.append(_reach(axes.T @ placing[:3], vertices))
            if self._skin:
                self._follow_spots(piece, placing, vertices)
        if reaches:
            self._reaches[WHOLE].append(np.array([np.min(reaches, axis=(0, 1)), np.max(reaches, axis=(0, 1))]))
        else:  # its geometry has come and gone
            self._reaches[WHOLE].append(self._reaches[WHOLE][-1])
        if self._skin:
            self._record_spots(self._skin, axes)
        self._axes.append(axes)

    def measures(self) -> Measures:
        reaches = {part: np.array(each) for part, each in self._reaches.items()}
        spots = {part: np.array(each) for part, each in self._spots.items()}
        return Measures(np.array(self._axes), reaches, spots)

    def _follow_spots(self, piece: Piece, matrix: Floats, vertices: Floats) -> None:
        if len(vertices) != len(piece.mesh.vertices):  # the spots' triangles are no longer there
            vertices = piece.mesh.vertices
        share = self._shares[piece]
        corners = vertices.take(self._skin.vertices[share].ravel(), axis=0)
        self._triangles[share] = transform(matrix, corners).reshape(-1, 3, 3)

    def _record_spots(self, skin: Skin, axes: Floats) -> None:
        for part, members in skin.members.items():
            tried = self._turns[part][len(self._axes)]
            self._spots[part].append(skin.weights[tried] @ self._triangles[tried])
            if part != WHOLE:
                points = axes.T @ np.einsum("ki,kij->jk", skin.weights[members, 0], self._triangles[members])
                self._reaches[part].append(np.array([points.min(axis=1), points.max(axis=1)]))


def _reach(matrix: Any, points: Floats) -> Floats:
    """The least and most (2, 3) that a matrix (3, 4) makes of any of the points (k, 3)."""
    turned = matrix[:, :3].astype(np.float32) @ points.T  # long rows are far quicker to search than long columns
    return np.array([turned.min(axis=1), turned.max(axis=1)]) + matrix[:, 3]
