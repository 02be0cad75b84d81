"""Spots spread evenly over a surface.

A spot is three points (3, 3): itself, and two corners of its triangle, which say how the surface is tilted there.
"""

import numpy as np

from .arrays import TINY, Floats, Ints, length, split
from .obstacles import BOX_TRIANGLES, UNIT_CORNERS, box_edges
from .pose import axes_of

POOL = 3000  # spots on one body
_STRIDES = 1.2207440846 ** -np.arange(1, 4)  # Roberts's R3 sequence: any run of it is evenly spread
_GOLDEN = (np.sqrt(5) - 1) / 2  # the stride of such a sequence in one dimension
_SURVEYED = 30_000  # spots that outlines are drawn with
_PIXELS = 64  # along the body, in such a drawing
_LOOKS = axes_of(np.column_stack([np.arange(8) * np.pi / 8, np.resize([0.3, -0.3], 8)]))
_IN_ALL = 12_000  # spots that an audit tries over a whole excerpt
_FEWEST = 8  # spots that it tries at one frame


def scatter(triangles: Floats, count: int = POOL) -> tuple[Ints, Floats]:
    """Each spot's triangle (count,), among triangles (t, 3, 3), and its weights (count, 3, 3) on that one's corners."""
    areas = _areas(triangles).cumsum(dtype=float)
    along, out, across = ((0.5 + np.outer(np.arange(count), _STRIDES)) % 1).T
    weights = np.tile(np.eye(3), (count, 1, 1))
    out = np.sqrt(out)
    weights[:, 0] = np.column_stack([1 - out, out * across, out * (1 - across)])
    return np.searchsorted(areas, along * areas[-1]), weights


def scatter_over_outline(triangles: Floats) -> tuple[Ints, Floats]:
    """Spots as from `scatter`, but thinned where surfaces lie behind each other, as skin and clothes do."""
    chosen, weights = scatter(triangles, _SURVEYED)
    corners = triangles[chosen]
    spots = np.einsum("ki,kij->kj", weights[:, 0], corners)
    normals = split(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))[0]
    pixel = np.ptp(spots, axis=0).max() / _PIXELS + TINY
    spots = (spots - spots.mean(axis=0)) / pixel
    shell = 2 * _SURVEYED * pixel**2 / (_areas(triangles).sum() + 1e-30)
    # `shell` is how many spots a closed surface, front and back, puts in one pixel.
    outline = np.zeros(_SURVEYED)
    facing = np.zeros(_SURVEYED)
    for axes in _LOOKS:
        pixels = (spots @ axes[:2].T + 2 * _PIXELS).astype(int) @ [1, 4 * _PIXELS]
        shown = abs(normals @ axes[2]) + TINY
        outline = outline + shown / np.maximum(np.bincount(pixels, shown)[pixels], shell)
        facing = facing + shown
    order = np.lexsort((spots[:, 0], spots[:, 2] // 1))
    shares = (outline / facing)[order].cumsum()
    kept = order[np.searchsorted(shares, (np.arange(POOL) * _GOLDEN % 1) * shares[-1])]
    return chosen[kept], weights[kept]


def spots_by_frame(frames: int, spots: int) -> Ints:
    """Which of the spots each frame tries, (frames, k). A long excerpt tries a few at each, and all in turn."""
    count = min(max(_IN_ALL // frames, _FEWEST), POOL)
    return np.arange(frames * count).reshape(frames, count) % spots


def spots_in_boxes(boxes: Floats, shape: Floats = UNIT_CORNERS[BOX_TRIANGLES]) -> Floats:
    """Spots (n, k, 3, 3) on a rigid shape (t, 3, 3) in the unit cube, as that is stretched to fill boxes (n, 8, 3)."""
    edges = box_edges(boxes)
    chosen, weights = scatter(shape * length(edges).max(axis=0))
    fractions = (weights @ shape[chosen])[spots_by_frame(len(boxes), POOL)]
    return (boxes[:, :1] + fractions.reshape(len(boxes), -1, 3) @ edges).reshape(fractions.shape)


def _areas(triangles: Floats) -> Floats:
    return length(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])) / 2
