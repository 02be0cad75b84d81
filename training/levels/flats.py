"""Random flats: small rooms with furniture along their walls, and doors that one person just fits through."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...camerai_addon.geometry.arrays import Floats, length
from ...camerai_addon.geometry.obstacles import Mesh
from .blocks import block, wall, yard
from .level import Level

_ELBOW_ROOM = 0.27  # metres
_COLLISION_RADIUS = 0.3  # metres
_DOORWAY = 1.5  # metres round the middle of a door that are left free of furniture
# For each kind of furniture that stands against a wall: its least and most length, depth and height.
_AGAINST_WALLS = {
    "sofa": ((1.6, 0.8, 0.75), (2.3, 1.0, 0.95)),
    "bed": ((1.9, 0.9, 0.45), (2.1, 1.5, 0.65)),
    "wardrobe": ((0.9, 0.5, 1.8), (2.0, 0.65, 2.2)),
    "bookcase": ((0.6, 0.3, 1.2), (1.6, 0.4, 2.1)),
    "counter": ((1.2, 0.6, 0.85), (2.4, 0.7, 0.95)),
    "chair": ((0.45, 0.45, 0.8), (0.8, 0.8, 1.0)),
    "floor lamp": ((0.2, 0.2, 1.4), (0.4, 0.4, 1.8)),
}


class _Room(NamedTuple):
    """The low and high corner (2,) of a room's plan."""

    low: Floats
    high: Floats


def flat(rng: np.random.Generator) -> Level:
    """One storey of four to a dozen rooms."""
    size = rng.uniform(8, 14, 2)
    ceiling = rng.uniform(2.4, 3.0)
    largest = rng.uniform(5, 7)
    pieces = [yard(size, ceiling), block((0, 0), size, ceiling, ceiling + 0.2)]
    rooms = []
    doors = []
    waiting = [_Room(-size / 2, size / 2)]
    while waiting:
        room = waiting.pop()
        if (room.high - room.low).max() < largest:
            rooms.append(room)
            continue
        start, end = _partition(rng, room)
        run = float(length(end - start))
        alongs = run * (rng.uniform(0.2, 0.8, 1) if run < 7 else rng.uniform([0.12, 0.68], [0.32, 0.88]))
        openings = [(along, rng.uniform(0.8, 1.1), rng.uniform(2.0, 2.15)) for along in alongs]
        pieces.append(wall(start, end, rng.uniform(0.08, 0.25), 0, ceiling, *openings))
        doors += [start + (end - start) * along / run for along in alongs]
        waiting += [_Room(room.low, end), _Room(start, room.high)]
    for room in rooms:
        pieces += _furnishing(rng, room, np.array(doors), ceiling)
    return Level(Mesh.joined(pieces), np.append(doors[0], 0), _COLLISION_RADIUS, _ELBOW_ROOM)


def _partition(rng: np.random.Generator, room: _Room) -> tuple[Floats, Floats]:
    """The two ends of a wall across a room's longer side."""
    size = room.high - room.low
    axis = size.argmax()
    start = room.low.copy()
    end = room.high.copy()
    start[axis] = end[axis] = room.low[axis] + size[axis] * rng.uniform(0.38, 0.62)
    return start, end


def _furnishing(rng: np.random.Generator, room: _Room, doors: Floats, ceiling: float) -> Iterator[Mesh]:
    """Furniture against the walls and, in a large room, a table under a hanging lamp."""
    size = room.high - room.low
    for kind in rng.choice(list(_AGAINST_WALLS), rng.integers(3, 9)):
        run, depth, height = rng.uniform(*_AGAINST_WALLS[kind])
        across = rng.integers(2)
        plan = np.full(2, min(run, size.min()))
        plan[across] = depth
        low = room.low + plan / 2
        high = room.high - plan / 2
        middle = low + rng.random(2) * (high - low)
        middle[across] = rng.choice([low[across], high[across]])
        if length(doors - middle).min() > _DOORWAY:
            yield block(middle, plan, 0, height)
    if size.min() > 3.5:
        middle = (room.low + room.high) / 2 + rng.normal(0, 0.2, 2)
        yield block(middle, rng.uniform(0.7, 1.3, 2), 0.7, 0.76)
        yield block(middle, 0.25, 0, 0.7)
        yield block(middle, rng.uniform(0.3, 0.6), rng.uniform(1.7, 2.1), ceiling)
