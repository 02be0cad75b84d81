"""Glass, and the bodies of subjects that never move, in one tree."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, length
from ..obstacles import Obstacle, merged, stops
from .tree import MISS, Gaps, Hits, TreeBuilder

_THROUGH, _ROUNDING = 1e-3, 1e-6  # a ray starts again beyond a surface: by metres, and by a share of its coordinates


class StillBodies:
    """Improves, in place, answers that the set gave. Each obstacle is one face, from `first_face` on.

    They cannot share the set's tree: a ray that steps past a sole would step past the floor under it too.
    """

    def __init__(self, obstacles: Sequence[Obstacle], first_face: int, build: TreeBuilder) -> None:
        self._first_face, self._tree = first_face, build(merged(obstacles))
        self._owners = np.arange(len(obstacles)).repeat([len(obstacle.mesh.triangles) for obstacle in obstacles])
        self._subjects = np.array([obstacle.subject for obstacle in obstacles])

    def cast(self, origins: Floats, directions: Floats, frames: Ints, past: Ints, hits: Hits) -> None:
        going, gone = np.arange(len(origins)), np.zeros(len(origins))
        while len(going):
            starts = origins[going] + gone[:, None] * directions[going]
            found = self._tree.cast(starts, directions[going], hits.distance[going] - gone)
            hit = found.face != MISS
            going, gone, met = going[hit], (gone + found.distance)[hit], self._owners[found.face[hit]]
            ends = stops(self._subjects[met], past[going])
            hits.distance[going[ends]], hits.face[going[ends]] = gone[ends], self._first_face + met[ends]
            gone += _THROUGH + _ROUNDING * (gone + length(origins[going]))
            goes_on = ~ends & (gone < hits.distance[going])
            going, gone = going[goes_on], gone[goes_on]

    def clearance(self, points: Floats, frames: Ints, gaps: Gaps) -> None:
        found = self._tree.clearance(points, float(gaps.distance.max()))
        nearer = (found.face != MISS) & (found.distance < gaps.distance)
        gaps.distance[nearer], gaps.away[nearer] = found.distance[nearer], found.away[nearer]
        gaps.face[nearer] = self._first_face + self._owners[found.face[nearer]]
