"""The camera under audit."""

from dataclasses import dataclass

from ..geometry.arrays import Floats
from ..geometry.lens import Lens


@dataclass(frozen=True)
class Footage:
    """At each frame and in take space: eyes (n, 3), axes (n, 3, 3) as in `axes_of`, the lens, its focal
    length (n,), and the near and far planes (n, 2).

    `switches` are the indices of the frames at which another camera takes over.
    """

    camera: str
    eyes: Floats
    axes: Floats
    lens: Lens
    millimetres: Floats
    clipping: Floats
    switches: tuple[int, ...] = ()
