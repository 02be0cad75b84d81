"""The focal lengths of a profile that zooms."""

from dataclasses import replace

import numpy as np

from ..geometry.lens import LENS_LIMITS, Lens
from ..scene.excerpt import Excerpt
from .direction import Direction
from .ramps import ramp_over
from .shot import Shot, mount_of


def zoomed(direction: Direction, start: float, shot: Shot, excerpt: Excerpt, shown: range) -> Direction:
    """The direction with the profile's zoom, from a lens of `start` millimetres. The picture grows at an even rate."""
    ramp = ramp_over(excerpt.frames, shown[0], shown[-1], excerpt.fps, mount_of(shot)).astype(float)
    millimetres = np.clip(start * shot.profile.zoom**ramp, *LENS_LIMITS)
    shrinking = (start / millimetres)[:, None]
    lens = Lens(direction.lens.half_size * shrinking, direction.lens.shift * shrinking)
    return replace(direction, lens=lens, zoom=millimetres)
