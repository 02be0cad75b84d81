"""Objects that only mark out space: a closed mesh, or an Empty, which holds the sphere or else the cube it draws."""

from typing import Any

import bmesh
import numpy as np
from bpy.types import Depsgraph, Scene

from ...geometry.arrays import Floats
from ...geometry.obstacles import Mesh, Obstacle, once
from ...support.errors import CameraiError
from ..data.finite import check_each_frame
from ..data.meshes import read_mesh
from ..data.names import find_object
from .motion import Motion


class Volume:
    """The object with a name. `use` is what messages call it."""

    def __init__(self, scene: Scene, name: str, use: str) -> None:
        self.object = find_object(scene, name, use)
        self._use = use
        self._mesh: Mesh | None = None
        if self.object.type not in ("MESH", "EMPTY"):
            raise CameraiError(f"the {use} {name!r} must be a mesh or an Empty, not a {self.object.type.lower()}")

    def read_shape(self, graph: Depsgraph) -> None:
        """At the first frame."""
        if self.object.type == "EMPTY":
            size = self.object.empty_display_size
            is_sphere = self.object.empty_display_type == "SPHERE"
            self._mesh = _ball(size) if is_sphere else Mesh.box(np.full(3, -size), np.full(3, size))
            return
        mesh = read_mesh(self.object.evaluated_get(graph).data)
        if not len(mesh.triangles) or not np.ptp(mesh.extent, axis=0).all() or not mesh.is_closed:
            raise CameraiError(f"the {self._use} {self.object.name!r} is flat or has holes; give it a closed shape")
        self._mesh = mesh

    def obstacle(self, motion: Motion, from_world: Floats) -> Obstacle:
        matrices = motion.matrices(self.object)
        check_each_frame(matrices, "transform", self.object.name, motion.frames)
        return Obstacle(self.object.name, self._mesh, once(from_world @ matrices))


def _ball(radius: float) -> Mesh:
    solid: Any = bmesh.new()
    bmesh.ops.create_icosphere(solid, subdivisions=5, radius=radius)
    vertices = np.array([vertex.co for vertex in solid.verts])
    triangles = np.array([[vertex.index for vertex in face.verts] for face in solid.faces])
    solid.free()
    return Mesh(vertices, triangles)
