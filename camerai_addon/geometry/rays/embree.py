"""Ray casting on Embree, for large batches."""

from itertools import product
from math import ceil

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from ...support.process import cores, thread_limit, thread_pool
from ..arrays import Floats, batches, dot, split
from ..obstacles import Mesh
from .tree import MISS, Gaps, Hits

# Towards the faces and corners of a cube.
_FEELERS = split(np.array([*np.eye(3), *-np.eye(3), *product((-1.0, 1.0), repeat=3)]))[0]
_WIDEST_FEELER_GAP = np.radians(36.3)

_THREADS = thread_limit() or cores()
_LEAST_SHARE = 2000  # rays that are worth waking a thread for


class EmbreeTree:
    def __init__(self, mesh: Mesh) -> None:
        self._scene = EmbreeScene(robust=True)
        TriangleMesh(self._scene, mesh.vertices.astype(np.float32), mesh.triangles.astype(np.int32))
        # The first ray builds the tree, which threads must not race to do.
        self.cast(np.ones((1, 3)), np.ones((1, 3)), np.zeros(1))

    def cast(self, origins: Floats, directions: Floats, reach: Floats) -> Hits:
        found = self._trace(origins, directions, reach)
        return Hits(found["tfar"], found["primID"])

    def clearance(self, points: Floats, reach: float) -> Gaps:
        """Estimates the nearest surface with feeler rays, since embreex has no closest-point query.

        It is exact beside a flat wall, reads a little short beside an edge, and can miss a thin thing.
        """
        count = len(points)
        feelers = len(_FEELERS)
        far = np.full(count * feelers, reach / np.cos(_WIDEST_FEELER_GAP))
        found = self._trace(np.repeat(points, feelers, axis=0), np.tile(_FEELERS, (count, 1)), far)
        feeler = found["tfar"].reshape(count, feelers).argmin(axis=1)
        first = np.arange(count) * feelers + feeler
        normals = split(found["Ng"][first])[0]
        slant = dot(normals, _FEELERS[feeler])
        distance = found["tfar"][first] * abs(slant)
        near = (found["primID"][first] != MISS) & (distance < reach)
        away = normals * (-np.sign(slant) * near)[:, None]
        return Gaps(np.where(near, distance, reach), np.where(near, found["primID"][first], MISS), away)

    def _trace(self, origins: Floats, directions: Floats, reach: Floats) -> dict[str, np.ndarray]:
        origins = np.asarray(origins, np.float32)
        directions = np.asarray(directions, np.float32)
        reach = reach.astype(np.float32)

        def run(some: slice) -> dict[str, np.ndarray]:
            return self._scene.run(origins[some], directions[some], dists=reach[some], output=1)

        shares = min(_THREADS, len(reach) // _LEAST_SHARE)
        if shares < 2:
            return run(slice(None))
        first, *rest = batches(len(reach), ceil(len(reach) / shares))
        # Embree lets go of the interpreter while it casts. Each ray is answered by itself, so threads change no result.
        pending = [thread_pool().submit(run, some) for some in rest]
        found = [run(first), *(share.result() for share in pending)]
        return {name: np.concatenate([share[name] for share in found]) for name in ("tfar", "primID", "Ng")}
