"""Random towns, interiors and tunnels, so that a policy learns places in general and not four of them."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import binary_dilation, gaussian_filter

from ...camerai_addon.geometry.arrays import Floats
from ...camerai_addon.geometry.obstacles import Mesh
from ...camerai_addon.geometry.pose import around
from .blocks import block, carved, ramp, span, stairs, wall, yard
from .clutter import furniture, street_prop
from .flats import flat
from .halls import hall
from .level import Level
from .terraces import terraces


def town(rng: np.random.Generator) -> Level:
    """Buildings with lanes between them, raised terraces, and things in the street."""
    side = rng.uniform(34, 46)
    lot = rng.uniform(7, 12)
    pieces = [yard((side, side), 8)]
    lots = np.arange(-side / 2 + lot / 2, side / 2 - lot / 3, lot)
    for middle in np.stack(np.meshgrid(lots, lots), axis=-1).reshape(-1, 2):
        size = lot - rng.uniform(1.4, 5, 2)
        yaw = rng.choice([0, rng.normal(0, 0.3)])
        kind = rng.random()
        if kind < 0.5:
            pieces.append(block(middle, size, 0, rng.uniform(2.5, 9), yaw))
        elif kind < 0.8:
            pieces += _terrace(rng, middle, size.min())
    pieces += [street_prop(rng, place) for place in rng.uniform(-side / 2, side / 2, (rng.integers(10, 45), 2))]
    return Level(Mesh.joined(pieces), np.array([lots[0] + lot / 2, lots[0] + lot / 2, 0]))


def _terrace(rng: np.random.Generator, middle: Floats, side: float) -> Iterator[Mesh]:
    """A solid platform, or a deck to walk under, with a way up at each end."""
    height = rng.uniform(0.6, 3.4)
    yield block(middle, side, height - 0.3 if height > 2.4 else 0, height)
    outward = around(rng.integers(2) * np.pi / 2, 1.0, 0.0)[:2]
    for end in (outward, -outward):
        head = middle + end * side / 2
        climb = (ramp, stairs)[rng.integers(2)]
        yield climb(head + end * height * rng.uniform(1.5, 2.5), head, rng.uniform(1.3, 3), 0, height)


def interior(rng: np.random.Generator) -> Level:
    """A furnished building of one or two storeys, with rooms, doors, and stairs in a hall along one side."""
    size = rng.uniform(12, 26, 2)
    storey = rng.choice([rng.uniform(2.5, 3.2), rng.uniform(3, 5)])
    storeys = rng.integers(1, 3)
    hallway = rng.uniform(2.8, 4.5)
    low, high = -size / 2 + [0, hallway], size / 2
    room = rng.uniform(4.5, 11)
    crowding = rng.uniform(0.02, 0.14)
    pieces = [yard(size, storeys * storey), block((0, 0), size, storeys * storey, storeys * storey + 0.2)]
    for floor in np.arange(storeys) * storey:
        has_floor_above = floor < (storeys - 1) * storey
        ceiling = floor + storey - (0.2 if has_floor_above else 0)
        doors = [_door(rng, along) for along in (1.6, size[0] - 1.6)]
        pieces.append(wall(low, (high[0], low[1]), 0.2, floor, ceiling, *doors))
        pieces += _partitions(rng, low, high, room, floor, ceiling)
        places = rng.uniform(low + 1, high, (int(crowding * np.prod(high - low)), 2))
        pieces += [furniture(rng, place, floor, ceiling) for place in places]
    if storeys == 2:
        width = rng.uniform(1.3, hallway - 1.2)
        landing = high[0] - 3
        y = -size[1] / 2 + width / 2 + 0.15
        pieces.append(stairs((landing - 1.5 * storey, y), (landing, y), width, 0, storey))
        pieces.append(
            span((landing, low[1] - hallway / 2), (high[0], low[1] - hallway / 2), hallway, storey - 0.2, storey)
        )
        pieces.append(block((low + high) / 2, high - low, storey - 0.2, storey))
    return Level(Mesh.joined(pieces), np.array([low[0] + 1, low[1] - 1, 0]))


def _door(rng: np.random.Generator, along: float) -> tuple[float, float, float]:
    return along, rng.choice([rng.uniform(1.15, 1.5), rng.uniform(1.4, 2.6)]), rng.uniform(2.05, 2.9)


def _partitions(
    rng: np.random.Generator, low: Floats, high: Floats, room: float, floor: float, ceiling: float
) -> Iterator[Mesh]:
    """Walls that halve a rectangle again and again until its rooms are small, each with a door or two."""
    size = high - low
    axis = size.argmax()
    if size[axis] < room:
        return
    start, end = low.copy(), high.copy()
    start[axis] = end[axis] = low[axis] + size[axis] * rng.uniform(0.3, 0.7)
    run = size[1 - axis]
    alongs = run * (rng.uniform(0.35, 0.65, 1) if run < 8 else rng.uniform([0.15, 0.7], [0.3, 0.85]))
    yield wall(start, end, rng.uniform(0.1, 0.5), floor, ceiling, *(_door(rng, along) for along in alongs))
    yield from _partitions(rng, low, end, room, floor, ceiling)
    yield from _partitions(rng, start, high, room, floor, ceiling)


def tunnels(rng: np.random.Generator) -> Level:
    """Chambers joined by winding passages, on uneven ground. Some are roofed and some are open to the sky."""
    cell = rng.uniform(1.4, 3.0)
    sky = 8.0
    count = int(rng.uniform(36, 50) / cell)
    is_open = np.zeros((count, count), bool)
    roofs = np.full((count, count), rng.uniform(2.3, 4.2))
    stops = rng.integers(3, count - 3, (rng.integers(7, 12), 2))
    for (x0, y0), (x1, y1) in zip(stops, np.roll(stops, 1, axis=0), strict=True):
        passage = np.zeros_like(is_open)
        passage[min(x0, x1) : max(x0, x1) + 1, y0] = passage[x1, min(y0, y1) : max(y0, y1) + 1] = True
        is_open |= binary_dilation(passage, np.ones((2, 2))) if rng.random() < 0.3 else passage
        wide, deep = rng.integers(0, int(6 / cell) + 1, 2)
        chamber = np.s_[
            max(x0 - wide, 1) : min(x0 + wide + 1, count - 1), max(y0 - deep, 1) : min(y0 + deep + 1, count - 1)
        ]
        is_open[chamber] = True
        roofs[chamber] = rng.choice([sky, *rng.uniform(2.5, 6, 3)])
    spots = rng.permutation(np.argwhere(is_open))[: int(is_open.sum() * cell**2 * rng.uniform(0, 0.04))]
    props = [furniture(rng, (spot + rng.random(2)) * cell, 0, roofs[tuple(spot)]) for spot in spots]
    mesh = Mesh.joined([carved(is_open, roofs, sky, cell), *props])
    warp = _warp(rng, count + 1, cell)
    return Level(Mesh(warp(mesh.vertices), mesh.triangles), warp(np.array([[*(stops[0] + 0.5) * cell, 0]]))[0])


def _warp(rng: np.random.Generator, count: int, cell: float) -> Callable[[Floats], Floats]:
    """A smooth random displacement of points (n, 3) that bends passages and gives them slopes."""
    field = gaussian_filter(rng.normal(size=(count, count, 3)), (4 / cell, 4 / cell, 0))
    slope = np.gradient(field, cell, axis=0).std()
    field *= np.array([1, 1, 0]) * rng.choice([0, 0.18]) / slope + np.array([0, 0, rng.uniform(0, 0.3) / slope])
    shift = RegularGridInterpolator([np.arange(count) * cell] * 2, field, bounds_error=False, fill_value=None)
    return lambda points: points + shift(points[:, :2])


GENERATED = {"town": town, "interior": interior, "tunnels": tunnels, "flat": flat, "hall": hall, "terraces": terraces}
