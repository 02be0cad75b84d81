"""Glass, and the bodies of subjects that never move, in one tree."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, length
from ..obstacles import Obstacle, merged, stops
from .tree import MISS, Gaps, Hits, TreeBuilder

_THROUGH = 1e-3  # metres beyond a surface at which a ray that passes it starts again
_ROUNDING = 1e-6  # the share of its coordinates that is added to that


class StillBodies:
    """Shortens the hits and gaps that the set gave, where a still body is nearer.

    Each obstacle is one face, from `first_face` on.

    They cannot share the set's tree: a ray that steps past a sole would step past the floor under it too.
    """

    def __init__(self, obstacles: Sequence[Obstacle], first_face: int, build: TreeBuilder) -> None:
        self._first_face = first_face
        self._tree = build(merged(obstacles))
        self._owners = np.arange(len(obstacles)).repeat([len(obstacle.mesh.triangles) for obstacle in obstacles])
        self._subjects = np.array([obstacle.subject for obstacle in obstacles])

    def cast(self, origins: Floats, directions: Floats, frames: Ints, past: Ints, hits: Hits) -> None:
        going = np.arange(len(origins))
        gone = np.zeros(len(origins))
        while len(going):
            starts = origins[going] + gone[:, None] * directions[going]
            found = self._tree.cast(starts, directions[going], hits.distance[going] - gone)
            hit = found.face != MISS
            going = going[hit]
            gone = (gone + found.distance)[hit]
            met = self._owners[found.face[hit]]
            ends = stops(self._subjects[met], past[going])
            hits.distance[going[ends]] = gone[ends]
            hits.face[going[ends]] = self._first_face + met[ends]
            gone += _THROUGH + _ROUNDING * (gone + length(origins[going]))
            goes_on = ~ends & (gone < hits.distance[going])
            going = going[goes_on]
            gone = gone[goes_on]

    def clearance(self, points: Floats, frames: Ints, gaps: Gaps) -> None:
        found = self._tree.clearance(points, float(gaps.distance.max()))
        nearer = (found.face != MISS) & (found.distance < gaps.distance)
        gaps.distance[nearer] = found.distance[nearer]
        gaps.away[nearer] = found.away[nearer]
        gaps.face[nearer] = self._first_face + self._owners[found.face[nearer]]
