"""The meshes that a render shows, read once, and where the moving ones are at each frame."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from bpy.types import Depsgraph, DepsgraphObjectInstance, Object

from ..geometry.arrays import Floats
from ..geometry.obstacles import Mesh
from .presence import ever_rendered


@dataclass(eq=False)
class Piece:
    """One mesh in the scene. `owner` is the scene's object for it, and `source` the one that it is an instance of.

    `instance` tells it from the owner's other instances, and is None for a plain object.
    """

    owner: Object
    source: Object
    instance: Hashable | None
    mesh: Mesh
    matrices: list[Any] = field(default_factory=list)


def find_pieces(graph: Depsgraph, rendered: set[Object]) -> list[Piece]:
    """Each piece, with its matrix at the current frame."""
    meshes: dict[int, Mesh] = {}
    pieces = []
    for entry in graph.object_instances:
        evaluated, source = entry.object, entry.object.original
        owner = entry.parent.original if entry.is_instance else source
        if evaluated.type == "MESH" and entry.show_self and owner in rendered and ever_rendered(source):
            if (shared := evaluated.data.as_pointer()) not in meshes:
                meshes[shared] = read_mesh(evaluated.data)
            if len(meshes[shared].triangles):
                pieces.append(Piece(owner, source, _instance_key(entry), meshes[shared], [entry.matrix_world.copy()]))
    return pieces


def revisit(graph: Depsgraph, pieces: Sequence[Piece]) -> Iterator[tuple[Piece, Object, Any]]:
    """Each piece that still exists, with its evaluated object and matrix. Those last only until the next is given."""
    instances = {piece.instance: piece for piece in pieces if piece.instance}
    for piece in pieces:
        if not piece.instance:
            evaluated = piece.source.evaluated_get(graph)
            yield piece, evaluated, evaluated.matrix_world
    for entry in graph.object_instances if instances else ():
        if entry.object.type == "MESH" and (found := instances.get(_instance_key(entry))):
            yield found, entry.object, entry.matrix_world


def read_vertices(mesh: Any) -> Floats:
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    if len(vertices):
        mesh.attributes["position"].data.foreach_get("vector", vertices.ravel())
    return vertices


def as_array(matrices: Sequence[Any]) -> Floats:
    """Blender's matrices as one array (n, 4, 4)."""
    return np.array([[row[:] for row in matrix] for matrix in matrices])


def read_mesh(mesh: Any) -> Mesh:
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return Mesh(read_vertices(mesh), triangles)


def _instance_key(entry: DepsgraphObjectInstance) -> Hashable | None:
    return (entry.parent.original, entry.object.original, *entry.persistent_id) if entry.is_instance else None
