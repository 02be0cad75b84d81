"""Many cameras at once, as goals, costs and the audit are given them."""

from typing import NamedTuple

from .arrays import Floats
from .lens import Lens


class CameraStates(NamedTuple):
    """Positions (..., 3), a lens that broadcasts against them, and rotations (..., 3, 3) as in `axes_of`.

    Cameras without `axes` are free to pan and tilt, and are judged as if each had its best aim.
    """

    eyes: Floats
    lens: Lens
    axes: Floats | None = None
