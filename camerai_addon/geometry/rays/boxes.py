"""Rays and points against boxes along the axes, one box for each.

Every array is (3, n). NumPy works through three long rows several times faster than through many short ones.
"""

import numpy as np

from ..arrays import Floats


def passage(origins: Floats, directions: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """How many directions along each line enters its box, and leaves it. One that misses leaves before it enters."""
    steps = np.where(directions == 0, np.float32(1e-20), directions)
    to_low = (low - origins) / steps
    to_high = (high - origins) / steps
    return np.minimum(to_low, to_high).max(axis=0), np.maximum(to_low, to_high).min(axis=0)


def outside(points: Floats, low: Floats, high: Floats) -> Floats:
    """The offsets to the points from the nearest spots in their boxes. A point that is inside has none."""
    return points - np.minimum(np.maximum(points, low), high)


def from_surface(points: Floats, low: Floats, high: Floats) -> Floats:
    """The offsets to the points from the nearest spots on their boxes' faces, from inside or out."""
    offsets = outside(points, low, high)
    inside = np.flatnonzero(~offsets.any(axis=0))
    depths = np.vstack([points - low, points - high])[:, inside]
    faces = abs(depths).argmin(axis=0)
    offsets[faces % 3, inside] = depths[faces, np.arange(len(inside))]
    return offsets


def norms(vectors: Floats) -> Floats:
    return np.sqrt((vectors * vectors).sum(axis=0))


def turned(matrices: Floats, vectors: Floats) -> Floats:
    """Each vector through the linear part of its own matrix. The matrices are (3, 4, n)."""
    return matrices[:, 0] * vectors[0] + matrices[:, 1] * vectors[1] + matrices[:, 2] * vectors[2]


def placed(matrices: Floats, points: Floats) -> Floats:
    """Each point through its own matrix. The matrices are (3, 4, n)."""
    return turned(matrices, points) + matrices[:, 3]
