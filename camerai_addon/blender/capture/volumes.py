"""Objects that only mark out space: a closed mesh, or an Empty, which holds the sphere or else the cube it draws."""

from typing import Any

import bmesh
import numpy as np
from bpy.types import Depsgraph, Scene

from ...geometry.arrays import Floats
from ...geometry.obstacles import Mesh, Obstacle, once
from ...support.errors import CameraiError
from ..data.finite import check_matrix
from ..data.meshes import Matrices, read_mesh
from ..data.names import find_object


class VolumeRecorder:
    """Made at the first frame, and then told of every frame, that one included. `use` is what messages call it."""

    def __init__(self, scene: Scene, name: str, use: str) -> None:
        self.object, self._use, self._matrices = find_object(scene, name, use), use, Matrices()
        if self.object.type not in ("MESH", "EMPTY"):
            raise CameraiError(f"the {use} {name!r} must be a mesh or an Empty, not a {self.object.type.lower()}")

    def record(self, graph: Depsgraph) -> None:
        check_matrix(matrix := self.object.evaluated_get(graph).matrix_world, self.object.name)
        self._matrices.append(matrix)

    def obstacle(self, graph: Depsgraph, from_world: Floats) -> Obstacle:
        return Obstacle(self.object.name, self._mesh(graph), once(from_world @ self._matrices.stacked()))

    def _mesh(self, graph: Depsgraph) -> Mesh:
        if self.object.type == "EMPTY":
            size = self.object.empty_display_size
            return (
                _ball(size) if self.object.empty_display_type == "SPHERE" else Mesh.box(*np.outer([-1, 1], [size] * 3))
            )
        mesh = read_mesh(self.object.evaluated_get(graph).data)
        if not len(mesh.triangles) or not np.ptp(mesh.extent, axis=0).all() or not mesh.is_closed:
            raise CameraiError(f"the {self._use} {self.object.name!r} is flat or has holes; give it a closed shape")
        return mesh


def _ball(radius: float) -> Mesh:
    solid: Any = bmesh.new()
    bmesh.ops.create_icosphere(solid, subdivisions=5, radius=radius)
    ball = Mesh(np.array([one.co for one in solid.verts]), np.array([[v.index for v in f.verts] for f in solid.faces]))
    solid.free()
    return ball
