"""Many cameras at once, as goals, costs and the audit are given them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .lens import Lens


class CameraStates(NamedTuple):
    """Positions (..., 3), a lens that broadcasts against them, and rotations (..., 3, 3) as in `axes_of`.

    Cameras without `axes` are free to pan and tilt, and are judged as if each had its best aim.
    """

    eyes: Floats
    lens: Lens
    axes: Floats | None = None

    @classmethod
    def joined(cls, parts: Sequence["CameraStates"]) -> "CameraStates":
        """Runs of cameras (m,), one after another. Each has its axes, and a lens of its own."""
        half_sizes = np.concatenate([part.lens.half_size for part in parts])
        shifts = np.concatenate([part.lens.shift for part in parts])
        axes = np.concatenate([part.axes for part in parts])
        return cls(np.concatenate([part.eyes for part in parts]), Lens(half_sizes, shifts), axes)
