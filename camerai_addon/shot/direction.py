"""What the scene adds to a shot's plain settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..geometry.bounds import Bounds
from ..geometry.curves import Polyline
from ..geometry.lens import LENS_LIMITS, Lens
from ..scene.carrier import Carriers
from ..scene.excerpt import Excerpt
from .mounts import ramp_over
from .shot import Shot, mount_of

KEYABLE_IN_A_CHASE = ("distance", "height", "side")
KEYABLE_IN_A_PROFILE = ("screen_size", "screen_x", "screen_y")
KEYABLE = (*KEYABLE_IN_A_CHASE, *KEYABLE_IN_A_PROFILE, "shake")


@dataclass(frozen=True)
class Direction:
    """The settings of a shot that can only be read from the scene, over an excerpt's frames and in its space.

    `lens` has the picture at each frame, `pins` a pose for some frame indices, and `keyed` a value at each frame for
    the settings that have keys. `anchors` has, for each relative pin's frame in the scene, the place and turn in the
    world that it was relative to. `track` is the user's curve for a dolly, and `zoom` (n,) has the focal lengths where
    the bake keys those.
    """

    lens: Lens
    pins: Mapping[int, Floats] = field(default_factory=dict)
    keyed: Mapping[str, np.ndarray] = field(default_factory=dict)
    bounds: Bounds = field(default_factory=Bounds)
    anchors: Mapping[int, tuple[float, ...]] = field(default_factory=dict)
    track: Polyline | None = None
    carriers: Carriers = field(default_factory=Carriers)
    zoom: Floats | None = None

    def only(self, rows: Ints) -> "Direction":
        """The direction at some ascending frame indices, without the pins at any others. Bounds go by time."""
        rows = np.asarray(rows)
        pins = {int(np.searchsorted(rows, row)): pose for row, pose in self.pins.items() if row in rows}
        return replace(
            self,
            lens=self.lens[rows],
            pins=pins,
            keyed={name: values[rows] for name, values in self.keyed.items()},
            carriers=self.carriers.only(rows),
            zoom=None if self.zoom is None else self.zoom[rows],
        )


def zoomed(direction: Direction, start: float, shot: Shot, excerpt: Excerpt, shown: range) -> Direction:
    """The direction with the profile's zoom, from a lens of `start` millimetres. The picture grows at an even rate."""
    ramp = ramp_over(excerpt.frames, shown[0], shown[-1], excerpt.fps, mount_of(shot)).astype(float)
    millimetres = np.clip(start * shot.profile.zoom**ramp, *LENS_LIMITS)
    shrinking = (start / millimetres)[:, None]
    lens = Lens(direction.lens.half_size * shrinking, direction.lens.shift * shrinking)
    return replace(direction, lens=lens, zoom=millimetres)
