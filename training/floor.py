"""Where a person can walk in a level, found from its triangles alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from ..camerai_addon.geometry.arrays import UP, Floats, Ints, length
from ..camerai_addon.geometry.obstacles import Mesh
from ..camerai_addon.geometry.pose import around
from ..camerai_addon.geometry.rays.caster import RayCaster
from ..camerai_addon.geometry.rays.tree import MISS
from ..camerai_addon.support.errors import CameraiError
from .levels.level import ELBOW_ROOM

# All in metres.
SPACING = 0.25
STEP_UP = 0.4
HEADROOM = 1.9
LEAST_AREA = 10.0
MOST_AREA = 500.0**2

_BODY_HEIGHTS = np.arange(0.6, HEADROOM, 0.2)
_ELBOWS = around(np.arange(10) * np.pi / 5, 1.0, 0.0)
_WALL_SHYNESS = 1.5  # the extra cost of walking along the floor's edge


@dataclass(frozen=True)
class Floor:
    """One connected walkable surface: places to stand (n, 3), and the cost of each step between two."""

    places: Floats
    steps: csr_array

    @cached_property
    def _index(self) -> KDTree:
        return KDTree(self.places)

    def nearest(self, point: Floats) -> int:
        return int(self._index.query(point)[1])

    def way(self, start: int, goal: int) -> list[int]:
        """The places on the cheapest way, after `start` and up to `goal`."""
        _, onward = dijkstra(self.steps, indices=goal, return_predecessors=True)
        way = [start]
        while way[-1] != goal:
            way.append(onward[way[-1]])
        return way[1:]


def find_floor(rays: RayCaster, mesh: Mesh, entrance: Floats, elbow_room: float = ELBOW_ROOM) -> Floor:
    """The walkable surface nearest to `entrance`, among those of a room's size or more."""
    places = _standing_room(rays, _surfaces(rays, mesh), elbow_room)
    first, second = _neighbours(rays, places).T
    at_edge = np.bincount(np.concatenate([first, second]), minlength=len(places)) < 8
    costs = length(places[first] - places[second]) * (1 + _WALL_SHYNESS * (at_edge[first] | at_edge[second]))
    steps = coo_array((costs, (first, second)), shape=(len(places),) * 2).tocsr()
    _, island = connected_components(steps, directed=False)
    roomy = np.flatnonzero(np.bincount(island)[island] * SPACING**2 >= LEAST_AREA)
    if not len(roomy):
        raise CameraiError(f"the level has no floor of {LEAST_AREA:g} m² or more with {HEADROOM:g} m of headroom")
    kept = np.flatnonzero(island == island[roomy[length(places[roomy] - entrance).argmin()]])
    return Floor(places[kept], (steps + steps.T)[kept][:, kept])


def _surfaces(rays: RayCaster, mesh: Mesh) -> Floats:
    """Every point where a grid of plumb lines meets a surface."""
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    width, depth, height = high - low
    if width * depth > MOST_AREA:
        raise CameraiError(f"the level covers {width:.0f} × {depth:.0f} m, and the limit is {MOST_AREA:,.0f} m²")
    grid = np.meshgrid(*(np.arange(low[axis] + SPACING / 3, high[axis], SPACING) for axis in (0, 1)), high[2] + 1)
    plumbs = np.stack(grid, axis=-1).reshape(-1, 3)
    layers = [np.empty((0, 3))]
    while len(plumbs):
        hits = rays.cast(plumbs, -UP, height + 2)
        layers.append((plumbs - np.outer(hits.distance, UP))[hits.face != MISS])
        plumbs = layers[-1] - 0.04 * UP
    return np.concatenate(layers)


def _standing_room(rays: RayCaster, places: Floats, elbow_room: float) -> Floats:
    places = places[~rays.blocked(places + 0.02 * UP, places + HEADROOM * UP)]
    for height in _BODY_HEIGHTS:
        places = places[(rays.cast(places[:, None] + height * UP, _ELBOWS, elbow_room).face == MISS).all(axis=1)]
    return places


def _neighbours(rays: RayCaster, places: Floats) -> Ints:
    """The pairs (m, 2) of places that are one free step apart."""
    pairs = KDTree(places / [1.2 * SPACING, 1.2 * SPACING, STEP_UP]).query_pairs(1, p=np.inf, output_type="ndarray")
    knees = places[pairs] + _BODY_HEIGHTS[0] * UP
    return pairs[~rays.blocked(knees[:, 0], knees[:, 1])]
