"""The pieces that levels are put together from."""

from typing import Any

import numpy as np

from ...camerai_addon.geometry.arrays import Bools, Floats, length
from ...camerai_addon.geometry.obstacles import BOX_TRIANGLES, Mesh, box_corners
from ...camerai_addon.geometry.pose import around, yaw_matrices

Plan = Any  # x and y, as a pair or an array
Door = tuple[float, float, float]  # distance along the wall to its middle, width, height


def block(middle: Plan, size: Plan, bottom: float, top: float, yaw: float = 0.0) -> Mesh:
    """An upright box, from the middle (x, y) and size of its plan."""
    half = np.broadcast_to(size, 2) / 2
    corners = box_corners(np.append(-half, bottom), np.append(half, top))
    return Mesh(corners @ yaw_matrices(np.array(-yaw)) + np.append(middle, 0), BOX_TRIANGLES)


def span(start: Plan, end: Plan, width: float, bottom: float, top: float) -> Mesh:
    """An upright box that runs between two points of the plan."""
    run = np.subtract(end, start)
    return block(np.add(start, end) / 2, (length(run * 1.0), width), bottom, top, np.arctan2(run[1], run[0]))


def ramp(foot: Plan, head: Plan, width: float, bottom: float, top: float) -> Mesh:
    wedge = span(foot, head, width, bottom, top)
    wedge.vertices[[1, 3], 2] = bottom
    return wedge


def stairs(foot: Plan, head: Plan, width: float, bottom: float, top: float) -> Mesh:
    count = int(np.ceil((top - bottom) / 0.2))
    edges = np.linspace(foot, head, count + 1)
    heights = np.linspace(bottom, top, count + 1)
    return Mesh.joined([span(edges[i], edges[i + 1], width, bottom, heights[i + 1]) for i in range(count)])


def column(middle: Plan, radius: float, bottom: float, top: float) -> Mesh:
    """A six-sided post, trunk or barrel."""
    rim = np.add(middle, around(np.arange(3) * np.pi / 3, radius * np.sqrt(3) / 2, 0.0)[:, :2])
    return Mesh.joined([span(point, 2 * np.asarray(middle) - point, radius, bottom, top) for point in rim])


def wall(start: Plan, end: Plan, thickness: float, bottom: float, top: float, *doors: Door) -> Mesh:
    """A wall with doorways, given in order along it."""
    run = np.subtract(end, start) * 1.0
    forward = run / length(run)
    solid_from = np.asarray(start)
    pieces = []
    for along, width, height in doors:
        near, far = start + forward * (along - width / 2), start + forward * (along + width / 2)
        pieces.append(span(solid_from, near, thickness, bottom, top))
        if bottom + height < top:
            pieces.append(span(near, far, thickness, bottom + height, top))
        solid_from = far
    return Mesh.joined([*pieces, span(solid_from, end, thickness, bottom, top)])


def yard(size: Plan, height: float) -> Mesh:
    """A floor round the origin, and the four walls that border it."""
    rim = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * size / 2
    return Mesh.joined([block((0, 0), size, -0.3, 0), *(span(rim[i], rim[i + 1], 0.3, -0.3, height) for i in range(4))])


def carved(is_open: Bools, roofs: Floats, sky: float, cell: float) -> Mesh:
    """The surfaces of the passages that a grid (x, y) of open cells cuts out of solid rock `sky` tall.

    An open cell has its roof at the height in `roofs`, or none where that is `sky`. The rim must be closed.
    """
    rooms = np.where(is_open, roofs, 0)
    quads = []
    for x, y in np.argwhere(is_open):
        plan = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)]
        quads += [[(*point, z) for point in plan[:4]] for z in (0, rooms[x, y]) if z < sky]
        for side, beyond in enumerate([rooms[x, y - 1], rooms[x + 1, y], rooms[x, y + 1], rooms[x - 1, y]]):
            if beyond < rooms[x, y]:
                left, right = plan[side : side + 2]
                quads.append([(*left, beyond), (*right, beyond), (*right, rooms[x, y]), (*left, rooms[x, y])])
    triangles = 4 * np.arange(len(quads))[:, None] + [0, 1, 2, 0, 2, 3]
    return Mesh(np.reshape(quads, (-1, 3)) * [cell, cell, 1.0], triangles.reshape(-1, 3))
