"""A shot's ray casters. The tree of the still set is built in the world's space, so that other shots can share it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...geometry.arrays import Floats, split
from ...geometry.obstacles import NOBODY, Mesh, Obstacle
from ...geometry.rays.caster import Casters, RayCaster
from ...geometry.rays.tree import MISS, Gaps, Hits, Tree, TreeBuilder, TreeElsewhere
from ...scene.excerpt import Excerpt
from ..data.cache import Capture

_BYTES_A_TRIANGLE = 150  # in either kind of tree, roughly


def casters_of(capture: Capture, excerpt: Excerpt) -> Casters:
    """The exact caster is on Blender's BVH trees, and a network flies on that one's ray casts.

    The bulk one is on Embree's or, where Embree has no wheel, the same.
    """
    exact = _caster(capture, excerpt, BlenderTree)  # first, since it needs the most memory while it is built
    if _bulk_builder() is BlenderTree:
        return Casters(exact, exact)
    return Casters(exact, bulk_caster(capture, excerpt))


def bulk_caster(capture: Capture, excerpt: Excerpt) -> RayCaster:
    """The bulk caster alone, which spares building Blender's trees."""
    return _caster(capture, excerpt, _bulk_builder())


def rays_on_the_set(capture: Capture, excerpt: Excerpt) -> RayCaster:
    """A bulk caster on an excerpt's obstacles, without its subjects."""
    the_set = replace(excerpt, obstacles=[one for one in excerpt.obstacles if one.subject == NOBODY])
    return bulk_caster(capture, the_set)


def _bulk_builder() -> TreeBuilder:
    try:
        from ...geometry.rays.embree import EmbreeTree
    except ImportError:
        return BlenderTree
    return EmbreeTree


def _caster(capture: Capture, excerpt: Excerpt, build: TreeBuilder) -> RayCaster:
    return RayCaster(excerpt.obstacles, build, excerpt.fps, partial(_set_tree, capture, excerpt, build))


def _set_tree(capture: Capture, excerpt: Excerpt, build: TreeBuilder, obstacles: Sequence[Obstacle]) -> Tree:
    """One tree for obstacles that never move. It is kept under a digest of them, until one is edited."""
    # Single precision is enough near the origin, so the tree has its own: near the target, but on a coarse grid.
    scale = 2.0 ** np.rint(np.log2(excerpt.unit))
    grid = 1024 * scale
    to_tree = np.eye(4) / scale
    cell = np.rint(excerpt.to_world[:3, 3] / grid).astype(int)  # whole numbers, since -0.0 would change the digest
    to_tree[:, 3] = [*(-cell * grid / scale), 1]

    digest = hashlib.blake2b(to_tree.tobytes())
    for obstacle in obstacles:
        digest.update(obstacle.mesh.digest + obstacle.in_world.tobytes())
    key = ("tree", build, digest.digest())
    tree = capture.get(key)
    if tree is None:
        mesh = Mesh.joined([obstacle.mesh.moved(to_tree @ obstacle.in_world) for obstacle in obstacles])
        mesh = Mesh(mesh.vertices.astype(np.float32), mesh.triangles.astype(np.int32))  # half the memory at the peak
        tree = build(mesh)
        names = {obstacle.name for obstacle in obstacles}
        owners = [obj for obj in bpy.data.objects if obj.name in names]
        capture.put(key, tree, _BYTES_A_TRIANGLE * len(mesh.triangles), owners)
    return TreeElsewhere(tree, to_tree @ excerpt.to_world)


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
