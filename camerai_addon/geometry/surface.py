"""Spots spread evenly over a surface.

A spot is three points (3, 3): itself, and two corners of its triangle, which say how the surface is tilted there.
"""

import numpy as np

from .arrays import Floats, Ints, length
from .obstacles import BOX_TRIANGLES, UNIT_CORNERS

POOL = 3000  # spots on one body
_STRIDES = 1.2207440846 ** -np.arange(1, 4)  # Roberts's R3 sequence: any run of it is evenly spread
_IN_ALL, _FEWEST, _MOST = 12_000, 8, 512  # spots that an audit tries over a whole take, and at one frame


def scatter(triangles: Floats) -> tuple[Ints, Floats]:
    """Each spot's triangle (POOL,), among triangles (t, 3, 3), and its weights (POOL, 3, 3) on that one's corners."""
    areas = length(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])).cumsum(dtype=float)
    along, out, across = ((0.5 + np.outer(np.arange(POOL), _STRIDES)) % 1).T
    weights, out = np.tile(np.eye(3), (POOL, 1, 1)), np.sqrt(out)
    weights[:, 0] = np.column_stack([1 - out, out * across, out * (1 - across)])
    return np.searchsorted(areas, along * areas[-1]), weights


def rota(frames: int, spots: int) -> Ints:
    """Which of the spots each frame tries, (frames, k). A long take tries a few at each, and all in turn."""
    count = min(max(_IN_ALL // frames, _FEWEST), _MOST)
    return np.arange(frames * count).reshape(frames, count) % spots


def spots_in_boxes(boxes: Floats, shape: Floats = UNIT_CORNERS[BOX_TRIANGLES]) -> Floats:
    """Spots (n, k, 3, 3) on a rigid shape (t, 3, 3) in the unit cube, as that is stretched to fill boxes (n, 8, 3)."""
    edges = boxes[:, [4, 2, 1]] - boxes[:, :1]
    chosen, weights = scatter(shape * length(edges).max(axis=0))
    fractions = (weights @ shape[chosen])[rota(len(boxes), POOL)]
    return (boxes[:, :1] + fractions.reshape(len(boxes), -1, 3) @ edges).reshape(fractions.shape)
