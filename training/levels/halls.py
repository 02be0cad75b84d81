"""Random halls, as in a tavern or a keep: tables and posts under a gallery, and narrow stairs with rails."""

from collections.abc import Iterator

import numpy as np

from ...camerai_addon.geometry.arrays import Floats, length
from ...camerai_addon.geometry.obstacles import Mesh
from ...camerai_addon.geometry.pose import around
from .blocks import block, column, span, stairs, wall, yard
from .clutter import furniture
from .level import Level

_ELBOW_ROOM = 0.35  # metres
_RAIL = 0.95  # metres high
_LANDING = 1.6  # metres at each end of the stairs


def hall(rng: np.random.Generator) -> Level:
    """The stairs go up the west wall to a gallery on the north side. Both storeys have rooms behind that."""
    size = rng.uniform([8, 13], [17, 20])
    storey = rng.uniform(2.5, 3.4)
    roof = storey + rng.uniform(2.4, 4)
    west, south = -size / 2 + 0.15
    east, north = size / 2 - 0.15
    back = north - rng.uniform(3, 5)
    edge = back - rng.uniform(_LANDING, 2.6)
    width = rng.uniform(1.1, 1.9)
    foot = np.array([west + width / 2, max(edge - storey * rng.uniform(1.2, 1.7), south + _LANDING)])
    head = np.array([foot[0], edge])
    beside = np.array([width / 2, 0])
    pieces = [
        yard(size, roof),
        block((0, 0), size, roof, roof + 0.2),
        span((0, edge), (0, north), size[0], storey - 0.2, storey),
        stairs(foot, head, width, 0, storey),
        *_rail(rng, foot + beside, head + beside, 0, storey),
        *_rail(rng, head + beside, np.array([east, edge]), storey, storey),
    ]
    for x in np.arange(west + width, east, rng.uniform(2.5, 6)):
        pieces.append(block((x, edge), rng.uniform(0.15, 0.4), 0, rng.choice([storey, roof])))
    for floor, ceiling in ((0, storey - 0.2), (storey, roof)):
        pieces += _back_rooms(rng, np.array([west, back]), np.array([east, north]), floor, ceiling)
    count = int(rng.uniform(0.02, 0.08) * size[0] * (edge - south)) + 1
    for place in rng.uniform([west + width + 1.5, south + 1], [east - 1, edge], (count, 2)):
        pieces.append(_table_and_seats(rng, place) if rng.random() < 0.6 else furniture(rng, place, 0, storey))
    return Level(Mesh.joined(pieces), np.array([foot[0], foot[1] - 0.5, 0]), elbow_room=_ELBOW_ROOM)


def _rail(rng: np.random.Generator, start: Floats, end: Floats, low: float, high: float) -> Iterator[Mesh]:
    """A rail over a floor that rises from `low` to `high`. It is a solid parapet, or has balusters."""
    is_solid = rng.random() < 0.3
    depth = _RAIL if is_solid else 0.08
    rail = span(start, end, 0.08, low + _RAIL - depth, low + _RAIL)
    rail.vertices[4:, 2] += high - low
    yield rail
    if not is_solid:
        count = int(length(end - start) / rng.uniform(0.25, 1.2)) + 2
        for place, floor in zip(np.linspace(start, end, count), np.linspace(low, high, count), strict=True):
            yield block(place, 0.07, floor, floor + _RAIL)


def _back_rooms(rng: np.random.Generator, low: Floats, high: Floats, floor: float, ceiling: float) -> Iterator[Mesh]:
    """A row of furnished rooms between two corners (2,) of the plan, each with a door to the south."""
    sides = np.linspace(low[0], high[0], rng.integers(2, 5))
    middles = (sides[1:] + sides[:-1]) / 2 + rng.uniform(-0.5, 0.5, len(sides) - 1)
    doors = [(x - low[0], rng.uniform(0.95, 1.6), rng.uniform(2.0, 2.3)) for x in middles]
    yield wall(low, (high[0], low[1]), rng.uniform(0.1, 0.6), floor, ceiling, *doors)
    for x in sides[1:-1]:
        yield wall((x, low[1]), (x, high[1]), 0.15, floor, ceiling)
    for place in rng.uniform([low[0], low[1] + 1.8], high, (2 * len(middles), 2)):
        yield furniture(rng, place, floor, ceiling)


def _table_and_seats(rng: np.random.Generator, place: Floats) -> Mesh:
    radius = rng.uniform(0.4, 0.8)
    bearings = rng.uniform(0, np.pi) + np.linspace(0, 2 * np.pi, rng.integers(2, 5), endpoint=False)
    seats = place + around(bearings, radius + 0.35, 0.0)[:, :2]
    height = rng.choice([0.45, rng.uniform(0.5, 1.1)])
    table = [column(place, radius, 0.72, 0.8), block(place, 0.2, 0, 0.72)]
    return Mesh.joined([*table, *(block(seat, 0.42, 0, height) for seat in seats)])
