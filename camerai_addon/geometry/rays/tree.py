"""What a ray-casting library must supply for one mesh."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from ..arrays import Floats, Ints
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
