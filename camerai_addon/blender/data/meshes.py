"""Blender's evaluated meshes and matrices, as arrays."""

from array import array
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats, Ints
from ...geometry.obstacles import Mesh, extent_of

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


def read_mesh(mesh: Any, left_out: Sequence[bool] = ()) -> Mesh:
    """A Blender mesh's triangles, without the faces whose material slot is flagged in `left_out`."""
    # Blender copies these two outright, given just these types. It would look up a triangle's `vertices` one by one.
    corners = np.empty((len(mesh.loop_triangles), 3), np.uint32)
    vertex_of = np.empty(len(mesh.loops), np.int32)
    if len(corners):
        mesh.loop_triangles.foreach_get("loops", corners.ravel())
        mesh.attributes[".corner_vert"].data.foreach_get("value", vertex_of)
    triangles = vertex_of[corners]
    if any(left_out):
        slots = np.empty(len(triangles), np.int32)
        mesh.loop_triangles.foreach_get("material_index", slots)
        triangles = triangles[~np.take(left_out, slots, mode="clip")]
    return Mesh(read_vertices(mesh), triangles)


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


def fog_of(evaluated: Any) -> tuple[bool, ...]:
    """For each of an object's material slots, whether it is only a volume. Empty where none is."""
    fog = tuple(_is_only_volume(slot.material) for slot in evaluated.material_slots)
    return fog if any(fog) else ()


def split_by_holdout(evaluated: Any) -> tuple[Mesh, Mesh] | None:
    """An object's faces that show, and those whose shader is only a Holdout. None where it has no such material."""
    materials = [slot.material for slot in evaluated.material_slots]
    holdouts = [_is_only_holdout(material) for material in materials]
    if not any(holdouts):
        return None
    unseen = [holdout or _is_only_volume(material) for holdout, material in zip(holdouts, materials, strict=True)]
    return read_mesh(evaluated.data, unseen), read_mesh(evaluated.data, [not holdout for holdout in holdouts])


def has_only_holdouts(evaluated: Any) -> bool:
    slots = evaluated.material_slots
    return len(slots) > 0 and all(_is_only_holdout(slot.material) for slot in slots)


def box_round_drawing(evaluated: Any) -> Mesh:
    """The box round a Grease Pencil object's strokes, which stands in for them. It is never quite flat."""
    low, high = extent_of(np.array(evaluated.bound_box))
    padding = np.maximum(_THINNEST * (high - low).max() - (high - low), 0) / 2
    return Mesh.box(low - padding, high + padding)


def _is_only_volume(material: Any) -> bool:
    output = _output_node(material)
    return bool(output) and output.inputs["Volume"].is_linked and not output.inputs["Surface"].is_linked


def _is_only_holdout(material: Any) -> bool:
    output = _output_node(material)
    return bool(output) and _is_fed_by_holdout(output.inputs["Surface"])


def _is_fed_by_holdout(socket: Any) -> bool:
    for link in socket.links:
        if link.is_valid and not link.is_muted:
            node = link.from_node
            return _is_fed_by_holdout(node.inputs[0]) if node.type == "REROUTE" else node.type == "HOLDOUT"
    return False


def _output_node(material: Any) -> Any:
    if not material or not material.node_tree or (bpy.app.version < (5, 0) and not material.use_nodes):
        return None
    return material.node_tree.get_output_node("CYCLES" if bpy.context.engine == "CYCLES" else "EEVEE")
