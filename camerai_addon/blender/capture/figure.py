"""A character over a shot, in the world."""

from typing import NamedTuple

from ...geometry.arrays import Bools, Floats
from ...scene.face import Face


class Shape(NamedTuple):
    """A body or a part in the world: a box (n, 8, 3), and spots (n, k, 3, 3) on what it holds, if they are known."""

    box: Floats
    spots: Floats | None = None


class Figure(NamedTuple):
    """The shape of the whole and of each part that was found, and the way (n, 3) that the body faces.

    A front that is taken from bones `sways` with each step. `has_size` (n,) is false while the body is scaled to 0.
    """

    shapes: dict[str, Shape]
    fronts: Floats
    sways: bool = False
    face: Face | None = None
    has_size: Bools | bool = True
