"""Whether a mesh has the bulk of a body, and which of several meshes make up one."""

from collections.abc import Callable, Sequence

import numpy as np

from ..geometry.arrays import TINY, Floats, dot, length
from ..geometry.obstacles import Mesh, extent_of
from ..geometry.pose import yaw_matrices

_OPEN = 0.2  # the share of a surface that faces one way with nothing to face the other, from which it is a sheet
_THIN = 0.008  # of its longest side: the mean thickness of a sheet that has two sides
_FLAT = 3.0  # width over height, from which a thing is a pool or a floor
_SPRAWLED = 0.25  # the most that a body fills of its box when it lies with its arms out
_FULL = 0.85  # the share of its box that a block fills
_YAWS = np.radians(np.arange(0, 90, 5))  # at which that box is tried
_MOST_POINTS = 2000  # that it is measured on
_LIMBED = 0.45  # the most that a body with limbs fills of it
_SLENDER = 1.7  # height over depth
LYING = 0.25  # height over length
_STEM = 0.25  # a trunk's share of a tree's height, and of the depth of its crown

_JOINT = 0.15  # of their size: the widest gap between two parts of a body
_LIMB = 0.6  # of a body's size: the longest part that may stand out to its side
_LEVEL = 0.8  # the share of their heights that two have in common, if they stand side by side
_APART = 0.1  # of their height: how far apart their middles then are at least


def has_bulk(meshes: Sequence[Mesh]) -> bool:
    """Whether some meshes in the world are neither a sheet, as cloth is, nor spread flat, as water is."""
    sides, area, opening, volume = _measured(meshes)
    is_sheet = opening > _OPEN * area or 2 * volume < _THIN * sides.max() * area
    is_spread = _depth(np.vstack([mesh.vertices for mesh in meshes])) > max(_FLAT * sides[2], sides.max() / 2)
    is_pool = is_spread and _fullness(meshes) > _SPRAWLED
    return bool(area > 0 and not is_sheet and not is_pool)


def is_a_body(meshes: Sequence[Mesh]) -> bool:
    """Whether some meshes in the world have bulk, and are no plain block."""
    return bool(meshes) and has_bulk(meshes) and (len(meshes) > 1 or _fullness(meshes) < _FULL)


def is_a_creature(meshes: Sequence[Mesh]) -> bool:
    """Whether some meshes in the world are a body that is slender or has limbs. A ball, a car and a tree are not."""
    if not meshes:
        return False
    points = np.vstack([mesh.vertices for mesh in meshes])
    low, high = np.interp([_STEM, 1 - _STEM], [0, 1], extent_of(points)[:, 2])
    stem, crown = (_depth(points[is_in]) for is_in in (points[:, 2] <= low, points[:, 2] >= high))
    is_tree = stem < _STEM * crown
    return not is_tree and is_a_body(meshes) and (is_slender(points) or _fullness(meshes) < _LIMBED)


def is_slender(points: Floats) -> bool:
    """Whether points (k, 3) have the proportions of a person who stands or lies."""
    height = np.ptp(points[:, 2])
    return bool(height > _SLENDER * _depth(points) or height < LYING * _plans(points).max())


def _plans(points: Floats) -> Floats:
    """The sides (y, 2) in plan of the boxes round points (k, 3), at several yaws."""
    return np.ptp(yaw_matrices(_YAWS)[:, :2] @ points[:: 1 + len(points) // _MOST_POINTS].T, axis=2)


def _depth(points: Floats) -> float:
    return float(_plans(points).min())


def _fullness(meshes: Sequence[Mesh]) -> float:
    """The share that some meshes fill of the smallest upright box round them."""
    sides, _, _, volume = _measured(meshes)
    return volume / (sides[2] * _plans(np.vstack([mesh.vertices for mesh in meshes])).prod(axis=1).min() + TINY)


def _measured(meshes: Sequence[Mesh]) -> tuple[Floats, float, float, float]:
    """The sides (3,) of the box round some meshes, their area, the area of their openings, and their volume."""
    area = volume = 0.0
    opening = np.zeros(3)
    for mesh in meshes:
        first, second, third = (mesh.vertices - mesh.vertices.mean(axis=0))[mesh.triangles.T]
        normals = np.cross(second - first, third - first) / 2
        area += length(normals).sum()
        opening += normals.sum(axis=0)
        volume += abs(dot(normals, first).sum()) / 3
    return np.ptp(np.vstack([mesh.extent for mesh in meshes]), axis=0), area, float(length(opening)), volume


def assembled(extents: Floats, can_carry: Callable[[list[int]], bool]) -> list[list[int]]:
    """The indices of the boxes (n, 2, 3) that make up each body. Only those that `can_carry` take in smaller ones."""
    bodies = [[index] for index in range(len(extents))]
    while True:
        boxes = np.array([[extents[body, 0].min(axis=0), extents[body, 1].max(axis=0)] for body in bodies])
        taken: set[int] = set()
        for host, guest in _joints(boxes):
            if taken.isdisjoint((host, guest)) and can_carry(bodies[host]):
                taken |= {host, guest}
                bodies[host] += bodies[guest]
                bodies[guest] = []
        if not taken:
            return bodies
        bodies = [body for body in bodies if body]


def heads_on_bodies(extents: Floats) -> list[list[int]]:
    """Each box (n, 2, 3) that is small enough to be the head of one that it touches, before that one."""
    low, high = extents[:, 0], extents[:, 1]
    sizes = (high - low).max(axis=1)
    gaps = np.maximum(low[:, None] - high, low - high[:, None]).max(axis=2)
    together = (np.maximum(high[:, None], high) - np.minimum(low[:, None], low)).max(axis=2)
    is_head = (gaps < _JOINT * sizes) & (sizes[:, None] < _LIMB * together) & (sizes[:, None] < sizes)
    return np.argwhere(is_head).tolist()


def is_headgear(extent: Floats, body: Floats) -> bool:
    """Whether a box (2, 3) is smaller than that of a body, and is at the top of it."""
    low, high = body
    centre = extent.mean(axis=0)
    is_over = ((centre > low) & (centre < high))[:2].all() and extent[0, 2] < high[2]
    is_small = np.ptp(extent, axis=0).max() < (high - low).max()
    return bool(is_over and is_small and extent[1, 2] > high[2] - _JOINT * (high - low)[2])


def _joints(boxes: Floats) -> list[list[int]]:
    """Each box (n, 2, 3) that is part of a larger one's body, after that one. The nearest in plan come first."""
    sizes = np.ptp(boxes, axis=1).max(axis=1)
    ranks = sizes.argsort(kind="stable").argsort()
    is_near = ranks[:, None] > ranks
    for low, high in boxes.T:
        is_near &= np.maximum(low[:, None] - high, low - high[:, None]) < _JOINT * (sizes[:, None] + sizes) / 2
    hosts, guests = np.nonzero(is_near)
    host, guest = boxes[hosts], boxes[guests]
    offsets = abs(host.mean(axis=1) - guest.mean(axis=1))[:, :2]
    is_stacked = (offsets <= np.maximum(np.ptp(host, axis=1), np.ptp(guest, axis=1))[:, :2] / 2).all(axis=1)
    heights = np.sort(np.hstack([host[..., 2], guest[..., 2]]), axis=1)
    height = heights[:, 3] - heights[:, 0] + TINY
    is_beside = (heights[:, 2] - heights[:, 1] > _LEVEL * height) & (length(offsets) > _APART * height)
    is_part = ~is_beside & (is_stacked | (sizes[guests] < _LIMB * sizes[hosts]))
    order = np.argsort(length(offsets), kind="stable")
    return np.column_stack([hosts, guests])[order[is_part[order]]].tolist()
