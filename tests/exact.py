"""A ray-casting tree that tries every triangle. It is exact, as Blender's is, and quick enough for a set of boxes."""

import numpy as np
from camerai.camerai_addon.geometry.rays.tree import MISS, Gaps, Hits

ON_AN_EDGE = 1e-9  # how far outside a triangle a ray may pass, so that none slips between two


class ExactTree:
    def __init__(self, mesh):
        self._corners = mesh.vertices[mesh.triangles].astype(float)
        self._low = self._corners.min(axis=1)
        self._high = self._corners.max(axis=1)

    def cast(self, origins, directions, reach):
        ends = origins + directions * reach[:, None]
        rays, faces = self._pairs(np.minimum(origins, ends), np.maximum(origins, ends))
        distances = _distances_along(origins[rays], directions[rays], self._corners[faces])
        hits = Hits(reach.astype(float), np.full(len(reach), MISS))
        chosen = _nearest_last(distances, reach[rays])
        hits.distance[rays[chosen]] = distances[chosen]
        hits.face[rays[chosen]] = faces[chosen]
        return hits

    def clearance(self, points, reach):
        asked, faces = self._pairs(points - reach, points + reach)
        offsets = _offsets_from(points[asked], self._corners[faces])
        distances = np.linalg.norm(offsets, axis=1)
        gaps = Gaps(np.full(len(points), float(reach)), np.full(len(points), MISS), np.zeros(points.shape))
        chosen = _nearest_last(distances, reach)
        gaps.distance[asked[chosen]] = distances[chosen]
        gaps.face[asked[chosen]] = faces[chosen]
        gaps.away[asked[chosen]] = offsets[chosen] / (distances[chosen, None] + 1e-12)
        return gaps

    def _pairs(self, low, high):
        """The indices of the queries and the triangles whose boxes meet."""
        meets = np.ones((len(low), len(self._low)), bool)
        for axis in range(3):
            meets &= low[:, axis, None] <= self._high[:, axis]
            meets &= high[:, axis, None] >= self._low[:, axis]
        return meets.nonzero()


def _nearest_last(distances, reach):
    """The pairs within reach, in such an order that writing them leaves each query with its nearest."""
    within = np.flatnonzero(distances < reach)
    return within[np.argsort(-distances[within], kind="stable")]


def _dot(first, second):
    return (first * second).sum(axis=-1)


def _normals(corners):
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def _edges(corners):
    return np.roll(corners, -1, axis=1) - corners


def _is_over(points, corners, normals):
    """Whether each point is on the inner side of all three edges of its triangle."""
    sides = _dot(np.cross(_edges(corners), points[:, None] - corners), normals[:, None])
    return (sides >= -ON_AN_EDGE).all(axis=1)


def _distances_along(origins, directions, corners):
    """How far each ray goes before it meets its triangle, or infinity."""
    normals = _normals(corners)
    slants = _dot(directions, normals)
    is_parallel = abs(slants) < 1e-12
    distances = _dot(corners[:, 0] - origins, normals) / np.where(is_parallel, 1, slants)
    meets = ~is_parallel & (distances >= 0) & _is_over(origins + directions * distances[:, None], corners, normals)
    return np.where(meets, distances, np.inf)


def _offsets_from(points, corners):
    """To each point from the nearest spot on its triangle, which is on the face or else on an edge."""
    normals = _normals(corners)
    from_face = normals * _dot(points - corners[:, 0], normals)[:, None]
    edges = _edges(corners)
    from_corners = points[:, None] - corners
    shares = (_dot(from_corners, edges) / _dot(edges, edges)).clip(0, 1)
    from_edges = from_corners - shares[..., None] * edges
    from_edge = from_edges[np.arange(len(points)), _dot(from_edges, from_edges).argmin(axis=1)]
    return np.where(_is_over(points, corners, normals)[:, None], from_face, from_edge)
