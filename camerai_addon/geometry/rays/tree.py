"""What a ray-casting library must supply for one mesh."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Ints, length
from ..obstacles import Mesh

MISS = -1


class Hits(NamedTuple):
    """How far each ray went, and the triangle that stopped it. One that hit nothing has its reach, and MISS."""

    distance: Floats
    face: Ints


class Gaps(NamedTuple):
    """How far each point is from a surface, that triangle, and the unit direction away from it.

    A point with nothing near has the reach, MISS and no direction.
    """

    distance: Floats
    face: Ints
    away: Floats


class Tree(Protocol):
    def cast(self, origins: Floats, directions: Floats, reach: Floats) -> Hits:
        """The first hit of each ray. Origins and unit directions are (n, 3), and reach is (n,)."""

    def clearance(self, points: Floats, reach: float) -> Gaps:
        """The nearest surface within reach of each point (n, 3)."""


TreeBuilder = Callable[[Mesh], Tree]


class TreeElsewhere:
    """A tree that was built in one space, and is asked in another.

    `to_tree` (4, 4) leads to the tree's own space. It may turn, shift and scale, but not stretch.
    """

    def __init__(self, tree: Tree, to_tree: Floats) -> None:
        self._tree = tree
        self._scale = np.float32(length(to_tree[:3, 0]))
        self._linear = to_tree[:3, :3].astype(np.float32)
        self._rotation = self._linear / self._scale
        self._shift = to_tree[:3, 3:].astype(np.float32)

    def cast(self, origins: Floats, directions: Floats, reach: Floats) -> Hits:
        hits = self._tree.cast(self._in_tree(origins), (self._rotation @ directions.T).T, reach * self._scale)
        return Hits(np.where(hits.face == MISS, reach, hits.distance / self._scale), hits.face)

    def clearance(self, points: Floats, reach: float) -> Gaps:
        gaps = self._tree.clearance(self._in_tree(points), float(reach * self._scale))
        distance = np.where(gaps.face == MISS, reach, gaps.distance / self._scale)
        return Gaps(distance, gaps.face, gaps.away @ self._rotation)

    def _in_tree(self, points: Floats) -> Floats:
        return (self._linear @ points.T + self._shift).T  # long rows are quickest
