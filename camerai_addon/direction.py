"""What the animator has laid down for a take, beside the shot's plain settings.

A pose is six numbers in take space: the eye, and then the angles of `banked_axes`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from .geometry.arrays import Bools, Floats
from .geometry.bounds import Bounds

KEYABLE = ("distance", "height", "side")


@dataclass(frozen=True)
class Direction:
    """`pins` has a pose for some frame indices, and `keyed` a value at each frame for settings that are keyframed.

    Where there is a camera already, `existing` (n, 6) has its poses, of which only the `free` (n,) may change. A
    repair stays close to the poses of an `original`. `anchors` has, for each relative pin's frame in the scene, the
    place and turn in the world that it was relative to.
    """

    pins: Mapping[int, Floats] = field(default_factory=dict)
    keyed: Mapping[str, np.ndarray] = field(default_factory=dict)
    bounds: Bounds = field(default_factory=Bounds)
    existing: Floats | None = None
    free: Bools | None = None
    original: Floats | None = None
    anchors: Mapping[int, tuple[float, ...]] = field(default_factory=dict)

    @property
    def needs_refine(self) -> bool:
        """Whether it asks for what a camera that only reacts cannot do."""
        return bool(self.pins or self.bounds or self.existing is not None)
