"""Spots on a character's surface, followed as it deforms. They measure its parts, and how much of it is hidden."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...geometry.arrays import Floats, transform
from ...geometry.surface import POOL, rota, scatter_over_outline
from ...scene.subject import WHOLE
from ..data.character import Character
from .anatomy import on_parts
from .bones import NO_BONE, leading_bones
from .pieces import Piece


class SkinRecorder:
    """Made at the first frame. For the whole and each part that it found, it keeps `extents` and `spots` by frame."""

    def __init__(
        self, graph: Depsgraph, character: Character, pieces: Sequence[Piece], parts: Collection[str], frames: int
    ) -> None:
        placed = [piece.mesh.moved(piece.matrix) for piece in pieces]
        triangles = np.concatenate([mesh.vertices[mesh.triangles] for mesh in placed])
        chosen, self._weights = scatter_over_outline(triangles)
        corners = np.concatenate([piece.mesh.triangles for piece in pieces])[chosen]
        owners = np.searchsorted(np.cumsum([len(piece.mesh.triangles) for piece in pieces]), chosen, side="right")
        self._shares = {piece: np.flatnonzero(owners == index) for index, piece in enumerate(pieces)}
        self._corners = {piece: corners[share] for piece, share in self._shares.items()}
        self._triangles = triangles[chosen]

        self._members = {WHOLE: np.arange(POOL)}
        if parts:
            rig, bones, spots = character.rig, np.full(POOL, NO_BONE), (self._weights @ self._triangles)[:, 0]
            for piece, share in self._shares.items() if rig else ():
                bones[share] = leading_bones(graph, piece, rig, corners[share, 0])
            found = on_parts(
                rig and rig.evaluated_get(graph), transform(np.linalg.pinv(character.carrier(graph)), spots), bones
            )
            self._members |= {part: np.flatnonzero(found[part]) for part in parts if found[part].sum() > 3}
        self._rotas = {part: members[rota(frames, len(members))] for part, members in self._members.items()}
        self.extents: dict[str, list[Floats]] = defaultdict(list)
        self.spots: dict[str, list[Floats]] = defaultdict(list)

    def record(self, shapes: Mapping[Piece, tuple[Any, Floats]], to_axes: Any) -> None:
        """`shapes` has each piece's matrix and vertices. Extents (2, 3) are along the axes that `to_axes` turns to."""
        for piece, (matrix, vertices) in shapes.items():
            alike = vertices if len(vertices) == len(piece.mesh.vertices) else piece.mesh.vertices
            corners = transform(np.array(matrix), alike.take(self._corners[piece].ravel(), axis=0))
            self._triangles[self._shares[piece]] = corners.reshape(-1, 3, 3)
        for part, members in self._members.items():
            tried = self._rotas[part][len(self.spots[part])]
            self.spots[part].append(self._weights[tried] @ self._triangles[tried])
            if part != WHOLE:
                points = np.einsum("ki,kij->jk", self._weights[members, 0], self._triangles[members])
                turned = np.array(to_axes)[:3, :3] @ points
                self.extents[part].append(np.array([turned.min(axis=1), turned.max(axis=1)]))
