"""Objects that only mark out space, and which subjects are in a zone at each frame."""

from typing import Any

import bmesh
import numpy as np
from bpy.types import Depsgraph, Scene

from ...geometry.arrays import Bools, Floats
from ...geometry.obstacles import Mesh, Obstacle, once
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.walls import enclosed
from ...scene.limits import check_each_frame
from ...shot.zones import Zone
from ...support.entries import offer
from ...support.errors import CameraiError
from ..data.meshes import read_mesh
from ..data.names import find_object
from .bvh import BlenderTree
from .markers import starts_of
from .motion import Motion


class ZoneReader:
    """A zone's volume in the scene, or the frames between its markers."""

    def __init__(self, scene: Scene, zone: Zone, frames: range) -> None:
        self.volume = Volume(scene, zone.volume, "zone volume") if zone.volume else None
        self._during = None if zone.volume else _between_markers(scene, zone, np.array(frames))

    def holds(self, motion: Motion, centres: Floats, from_world: Floats) -> Bools:
        """Whether each of some centres (s, n, 3), in excerpt space, is in the zone."""
        if not self.volume:
            return np.broadcast_to(self._during, centres.shape[:2])
        volume = self.volume.obstacle(motion, from_world)
        return enclosed(RayCaster([volume], BlenderTree), centres, volume.sweep, np.arange(centres.shape[1]))


def _between_markers(scene: Scene, zone: Zone, frames: np.ndarray) -> Bools:
    """Which frames (n,) lie between a marker that starts the zone and the next that ends it, if any does."""
    markers = starts_of(scene)
    names = [name for _, name in markers]
    during = np.zeros(len(frames), bool)
    for name in (zone.marker, zone.until):
        if name and name not in names:
            raise CameraiError(f"unknown marker {name!r} in the scene {scene.name!r}{offer(name, names)}")
    for start in [frame for frame, name in markers if name == zone.marker]:
        stops = [frame for frame, name in markers if frame > start and zone.until in ("", name)]
        if zone.until and not stops and not during.any():
            raise CameraiError(f"the zone ends at the marker {zone.until!r}, which is not after {zone.marker!r}")
        during |= (frames >= start) & (frames < min(stops, default=np.inf))
    return during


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
