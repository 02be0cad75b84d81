"""Obstacles that never change, in one tree."""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats, Ints, length
from .obstacles import NOBODY, Mesh, Obstacle
from .tree import MISS, Gaps, Hits, TreeBuilder

_THROUGH, _ROUNDING = 1e-3, 1e-6  # a ray starts again beyond a surface: by metres, and by a share of its coordinates


class Still:
    def __init__(self, obstacles: Sequence[Obstacle], build: TreeBuilder) -> None:
        self._tree = build(Mesh.joined([obstacle.mesh.moved(obstacle.matrices[0]) for obstacle in obstacles]))
        self._face_stops = np.cumsum([len(obstacle.mesh.triangles) for obstacle in obstacles])
        self._subjects = np.array([obstacle.subject for obstacle in obstacles])

    def cast(self, origins: Floats, directions: Floats, reach: Floats, past: Ints | None) -> Hits:
        """A ray that meets the body of its subject in `past` (n,) goes on from there."""
        hits = self._tree.cast(origins, directions, reach)
        if past is None:
            return hits
        going = np.flatnonzero(past != NOBODY)
        while len(going := going[self._subject_of(hits.face[going]) == past[going]]):
            gone = hits.distance[going]
            gone += _THROUGH + _ROUNDING * (gone + length(origins[going]))
            starts, headings = origins[going] + gone[:, None] * directions[going], directions[going]
            found = self._tree.cast(starts, headings, np.maximum(reach[going] - gone, 0))
            hits.distance[going], hits.face[going] = np.minimum(gone + found.distance, reach[going]), found.face
            hits.face[going[gone >= reach[going]]] = MISS
        return hits

    def clearance(self, points: Floats, reach: float) -> Gaps:
        return self._tree.clearance(points, reach)

    def _subject_of(self, faces: Ints) -> Ints:
        return np.where(faces == MISS, NOBODY, self._subjects[np.searchsorted(self._face_stops, faces, side="right")])
