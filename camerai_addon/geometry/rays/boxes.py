"""Rays and points against boxes along the axes, one box for each. Every array is (n, 3)."""

import numpy as np

from ..arrays import Floats


def passage(origins: Floats, directions: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """How many directions along each line enters its box, and leaves it. One that misses leaves before it enters."""
    steps = np.where(directions == 0, np.float32(1e-20), directions)
    first, second = ((low - origins) / steps).T, ((high - origins) / steps).T
    (x, y, z), (u, v, w) = np.minimum(first, second), np.maximum(first, second)
    return np.maximum(np.maximum(x, y), z), np.minimum(np.minimum(u, v), w)


def from_surface(points: Floats, low: Floats, high: Floats) -> Floats:
    """The offsets to the points from the nearest spots on their boxes' faces, from inside or out."""
    offsets = points - points.clip(low, high)
    inside = np.flatnonzero(~offsets.any(axis=1))
    depths = np.hstack([points[inside] - low[inside], points[inside] - high[inside]])
    face = abs(depths).argmin(axis=1)
    offsets[inside, face % 3] = depths[np.arange(len(inside)), face]
    return offsets
