"""Blender's evaluated meshes and matrices, as arrays."""

from array import array
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.obstacles import Mesh, extent_of
from .materials import Surface

_THINNEST = 0.02  # of the longest side of a drawing


class Matrices:
    """A growing list of Blender's matrices, in a quarter of the memory that they take themselves."""

    def __init__(self) -> None:
        self._numbers = array("f")

    def append(self, matrix: Any) -> None:
        self._numbers.extend(matrix[0][:] + matrix[1][:] + matrix[2][:])

    def stacked(self, rows: slice = slice(None)) -> Floats:
        """The matrices, or some rows of them, as an array (n, 4, 4)."""
        own = np.reshape(self._numbers, (-1, 3, 4))[rows]
        matrices = np.tile(np.eye(4), (len(own), 1, 1))
        matrices[:, :3] = own
        return matrices


def read_vertices(mesh: Any) -> Floats:
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    if mesh.is_editmode:  # its attributes are out of reach, and these are the vertices that it had before
        mesh.vertices.foreach_get("co", vertices.ravel())
    elif len(vertices):
        mesh.attributes["position"].data.foreach_get("vector", vertices.ravel())
    return vertices


def read_mesh(mesh: Any, surfaces: Sequence[Surface] = (), left_out: Collection[Surface] = (Surface.FOG,)) -> Mesh:
    """A Blender mesh's triangles, with the `surfaces` of its material slots, and without some kinds of those."""
    # Blender copies these two outright, given just these types. It would look up a triangle's `vertices` one by one.
    corners = np.empty((len(mesh.loop_triangles), 3), np.uint32)
    vertex_of = np.empty(len(mesh.loops), np.int32)
    if len(corners):
        mesh.loop_triangles.foreach_get("loops", corners.ravel())
        mesh.attributes[".corner_vert"].data.foreach_get("value", vertex_of)
    triangles = vertex_of[corners]
    if not surfaces:
        return Mesh(read_vertices(mesh), triangles)
    slots = np.empty(len(triangles), np.int32)
    mesh.loop_triangles.foreach_get("material_index", slots)
    kinds = np.take(surfaces, slots, mode="clip")
    is_kept = ~np.isin(kinds, list(left_out))
    glass = kinds[is_kept] == Surface.GLASS
    return Mesh(read_vertices(mesh), triangles[is_kept], glass=glass if glass.any() else None)


def read_weights(mesh: Any, vertices: Ints, groups: int) -> Floats:
    """The weight (v, groups) of some of a mesh's vertices in each vertex group. Blender gives them one by one."""
    weights = np.zeros((len(vertices), groups), np.float32)
    every = mesh.vertices
    for row, vertex in enumerate(vertices.tolist()):
        for tie in every[vertex].groups:
            if tie.group < groups:
                weights[row, tie.group] = tie.weight
    return weights


def triangle_count(mesh: Any) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def split_by_holdout(evaluated: Any, surfaces: Sequence[Surface]) -> tuple[Mesh, Mesh]:
    """An object's faces that show, and those whose shader is only a Holdout."""
    shown = read_mesh(evaluated.data, surfaces, {Surface.FOG, Surface.HOLDOUT})
    return shown, read_mesh(evaluated.data, surfaces, set(Surface) - {Surface.HOLDOUT})


def box_round_drawing(evaluated: Any) -> Mesh:
    """The box round a Grease Pencil object's strokes, which stands in for them. It is never quite flat."""
    low, high = extent_of(np.array(evaluated.bound_box))
    padding = np.maximum(_THINNEST * (high - low).max() - (high - low), 0) / 2
    return Mesh.box(low - padding, high + padding)
