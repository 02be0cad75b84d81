"""Measures pieces of a body on their evaluated meshes, for what matrices cannot tell: cloth, caches, instances."""

from collections.abc import Mapping

import numpy as np
from bpy.types import Depsgraph, Object

from ...geometry.arrays import transform
from ...scene.subject import WHOLE
from ..data.finite import check_matrix
from .pieces import Piece, objects_behind, revisit, vertices_now
from .posing import blank_measures, reach_of, widest
from .skin import Skin
from .stage import Stage


class Tracer:
    """Is made at the first frame, and then told of every frame, that one included.

    `pieces` has the index of each among those of the skin. Its `measures` leave out the body's other pieces.
    """

    def __init__(self, stage: Stage, root: Object, pieces: Mapping[Piece, int], skin: Skin | None) -> None:
        self.key = self  # it is kept with its body
        self.pieces = list(pieces)
        behind = objects_behind(self.pieces)
        self.rests_on = None if behind is None else {root, *behind}
        self.measures = blank_measures(np.empty((len(stage.frames), 3, 3)), skin)
        self.size = sum(spots.nbytes for spots in self.measures.spots.values())
        self._frames = stage.frames
        self._deforming = stage.changing.deforming
        self._root = root
        self._skin = skin
        self._turns = skin.turns(len(stage.frames)) if skin else {}
        self._shares = {piece: np.flatnonzero(skin.pieces == index) for piece, index in pieces.items() if skin}
        self._triangles = skin.triangles.copy() if skin else np.empty((0, 3, 3))
        is_traced = np.isin(skin.pieces, list(pieces.values())) if skin else np.empty(0, bool)
        self._members = {part: spots[is_traced[spots]] for part, spots in skin.members.items()} if skin else {}

    def record(self, graph: Depsgraph) -> None:
        row = graph.scene.frame_current - self._frames[0]
        matrix = self._root.evaluated_get(graph).matrix_world
        check_matrix(matrix, self._root.name, self._frames[row])
        _, rotation, _ = matrix.decompose()
        axes = self.measures.axes[row] = np.array(rotation.to_matrix())
        reaches = []
        for piece, evaluated, matrix in revisit(graph, self.pieces):
            vertices = vertices_now(evaluated) if piece.source in self._deforming else piece.mesh.vertices
            placing = np.array(matrix)
            if len(vertices):
                along_axes = axes.T @ placing[:3]
                reaches.append(reach_of(along_axes[None, :, :3].astype(np.float32), vertices) + along_axes[:, 3])
            if self._skin:
                if len(vertices) != len(piece.mesh.vertices):  # the spots' triangles are no longer there
                    vertices = piece.mesh.vertices
                share = self._shares[piece]
                corners = vertices.take(self._skin.vertices[share].ravel(), axis=0)
                self._triangles[share] = transform(placing, corners).reshape(-1, 3, 3)
        if reaches:
            self.measures.reaches[WHOLE][row] = widest(reaches)[0]
        for part, members in self._members.items():
            tried = self._turns[part][row]
            self.measures.spots[part][row] = self._skin.weights[tried] @ self._triangles[tried]
            if part != WHOLE and len(members):
                places = np.einsum("ki,kij->kj", self._skin.weights[members, 0], self._triangles[members])
                self.measures.reaches[part][row] = reach_of(axes.T[None], places)[0]
