"""Spots on a character's surface. They measure its parts, and how much of it is hidden."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from bpy.types import Depsgraph

from ...anatomy.skeleton import NO_BONE
from ...geometry.arrays import Bools, Floats, Ints
from ...geometry.surface import POOL, scatter_over_outline, spots_by_frame
from ...scene.subject import WHOLE
from ..data.character import Character
from .bones import leading_bones
from .pieces import Piece

FEWEST_SPOTS = 4  # that make a part


class Measures(NamedTuple):
    """A body at each of n frames: the axes (n, 3, 3) of its boxes as columns, and for each part its reach and spots.

    A reach (n, 2, 3) is the lowest and highest along those axes. Spots (n, k, 3, 3) are in the world.
    """

    axes: Floats
    reaches: dict[str, Floats]
    spots: dict[str, Floats]


@dataclass(frozen=True)
class Skin:
    """A body's spots as they are at one frame. `members` has those of the whole, and of each part found."""

    pieces: Ints  # the index of the piece that each is on
    vertices: Ints  # (k, 3): those of its triangle
    weights: Floats  # (k, 3, 3): on those vertices, as in `scatter`
    triangles: Floats  # (k, 3, 3): in the world
    places: Floats  # (k, 3): the spots themselves, in the world
    bones: Ints  # the one that each follows most
    members: dict[str, Ints]

    @classmethod
    def of(cls, graph: Depsgraph, character: Character, pieces: Sequence[Piece]) -> Self:
        placed = [piece.mesh.moved(piece.matrix) for piece in pieces]
        triangles = np.concatenate([mesh.vertices[mesh.triangles] for mesh in placed])
        chosen, weights = scatter_over_outline(triangles)
        vertices = np.concatenate([mesh.triangles for mesh in placed])[chosen]
        owners = np.searchsorted(np.cumsum([len(mesh.triangles) for mesh in placed]), chosen, side="right")
        places = (weights @ triangles[chosen])[:, 0]
        bones = np.full(POOL, NO_BONE)
        if character.rig:
            for index, piece in enumerate(pieces):
                bones[owners == index] = leading_bones(graph, piece, character.rig, vertices[owners == index, 0])
        return cls(owners, vertices, weights, triangles[chosen], places, bones, {WHOLE: np.arange(POOL)})

    def turns(self, frames: int) -> dict[str, Ints]:
        """For each part, the spots (frames, k) that are tried at each frame."""
        return {part: spots[spots_by_frame(frames, len(spots))] for part, spots in self.members.items()}

    def with_parts(self, parts: Mapping[str, Bools]) -> Self:
        """The skin with more members, from which of the spots (k,) each part has."""
        found = {part: np.flatnonzero(on_it) for part, on_it in parts.items() if on_it.sum() >= FEWEST_SPOTS}
        return replace(self, members=self.members | found)
