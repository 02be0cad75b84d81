"""Ray casting on Blender's own BVH tree, which also gives exact clearances."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import bpy  # noqa: F401  (as a module, Blender only offers mathutils once bpy is loaded)
import numpy as np
from mathutils.bvhtree import BVHTree

from ...geometry.arrays import Floats, split
from ...geometry.obstacles import Mesh
from ...geometry.rays.tree import MISS, Gaps, Hits


class BlenderTree:
    def __init__(self, mesh: Mesh) -> None:
        # It only reads Python's own numbers. Triangles share one for each vertex, which saves a third of the memory.
        corners = np.arange(len(mesh.vertices)).astype(object)[mesh.triangles]
        self._tree: Any = BVHTree.FromPolygons(list(_rows(mesh.vertices)), list(_rows(corners)), all_triangles=True)

    def cast(self, origins: Floats, directions: Floats, reach: Floats) -> Hits:
        distances = reach.tolist()
        faces = [MISS] * len(reach)
        for ray, hit in enumerate(map(self._tree.ray_cast, _rows(origins), _rows(directions), distances)):
            if hit[2] is not None:
                faces[ray], distances[ray] = hit[2:]
        return Hits(np.array(distances), np.array(faces))

    def clearance(self, points: Floats, reach: float) -> Gaps:
        distances = np.full(len(points), reach)
        faces = np.full(len(points), MISS)
        away = np.zeros(points.shape)
        found = enumerate(map(self._tree.find_nearest, _rows(points), repeat(reach)))
        near = [(index, face, gap, *spot) for index, (spot, _, face, gap) in found if face is not None]
        if near:
            table = np.array(near)
            indices = table[:, 0].astype(int)
            faces[indices] = table[:, 1]
            distances[indices] = table[:, 2]
            away[indices] = split(points[indices] - table[:, 3:])[0]
        return Gaps(distances, faces, away)


def _rows(table: np.ndarray) -> Iterator[Any]:
    """Rows as tuples, which is the form that mathutils reads fastest."""
    return zip(*table.T.tolist(), strict=True)
