"""Meshes that deform without a skeleton, such as cloth, shape keys and caches, as a series of snapshots."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import Any

from bpy.types import Object

from ...geometry.arrays import Floats
from ...geometry.obstacles import Mesh
from ..data.meshes import fog_of, read_mesh, read_vertices

_BUDGET = 4_000_000  # triangles in all the snapshots of a shot, each of which needs trees of its own
_TOLERANCE = 0.02  # metres of change that are worth a snapshot
_CELL = 0.06  # metres: the detail that a heavy snapshot keeps
_HEAVY = 4000  # triangles
_NOTICEABLE = 3  # frames between two snapshots


class Snapshots:
    """The shapes of deforming pieces, frame by frame, within a budget of triangles.

    Pieces that show the same mesh share its snapshots. `unit` is the length in the scene of an excerpt unit.
    """

    def __init__(self, frames: int, unit: float) -> None:
        self._frames = frames
        self._unit = unit
        self._frame = -1
        self._vertices: dict[Mesh, Floats] = {}  # as they were read, for the snapshots that are in use
        self._fresh: dict[tuple[int, Mesh], Mesh] = {}
        self._kinds: dict[tuple[Object, int], Mesh] = {}
        self._spent: Counter[Object] = Counter()
        self._due: dict[Object, int] = {}
        self._longest_waits: Counter[str] = Counter()

    def next_frame(self) -> None:
        """Moves on a frame. The more triangles a source's snapshot has just cost, the longer until its next one."""
        self._due |= dict.fromkeys(self._spent, 0)
        for source, triangles in self._spent.items():
            wait = ceil(triangles * self._frames * len(self._due) / _BUDGET)
            self._due[source] = self._frame + wait
            self._longest_waits[source.name] = max(self._longest_waits[source.name], wait)
        for (_, before), after in self._fresh.items():
            if before is not after:
                self._vertices.pop(before, None)
        self._frame += 1
        self._spent = Counter()
        self._fresh = {}

    def first(self, source: Object, evaluated: Any) -> Mesh:
        """The shape of an instance that has just appeared. Most look like one that came before."""
        vertices = read_vertices(evaluated.data)
        known = self._kinds.get((source, len(vertices)))
        if not known or (known.vertices != vertices).any():
            known = read_mesh(evaluated.data, fog_of(evaluated))
            self._kinds[source, len(vertices)] = known
        return known

    def of(self, source: Object, evaluated: Any, matrix: Any, before: Mesh) -> Mesh:
        """The piece's shape now, which is `before` if that is near enough."""
        if self._frame < self._due.get(source, 0):
            return before
        if (key := (evaluated.data.as_pointer(), before)) not in self._fresh:
            scale = max(map(abs, matrix.to_scale())) or 1
            self._fresh[key] = self._renewed(source, evaluated, self._unit / scale, before)
        return self._fresh[key]

    def notes(self) -> Iterator[str]:
        for name, wait in self._longest_waits.most_common(1):
            if wait > _NOTICEABLE:
                yield f"{name} is too heavy to follow closely as it deforms, so its shape was read every {wait} frames."

    def _renewed(self, source: Object, evaluated: Any, unit: float, before: Mesh) -> Mesh:
        vertices = read_vertices(evaluated.data)
        last = self._vertices.get(before, before.vertices)
        if vertices.shape == last.shape and abs(vertices - last).max(initial=0) <= _TOLERANCE * unit:
            return before
        mesh = read_mesh(evaluated.data, fog_of(evaluated))
        if len(mesh.triangles) > _HEAVY:
            mesh = mesh.coarsened(_CELL * unit)
            self._vertices[mesh] = vertices
        self._spent[source] += len(mesh.triangles)
        return mesh
