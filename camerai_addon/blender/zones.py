"""Which subjects are in a zone at each frame."""

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ..composition.zones import Zone
from ..errors import CameraiError
from ..geometry.arrays import Bools, Floats, length, transform
from ..geometry.obstacles import Obstacle
from ..geometry.rays import RayCaster
from ..geometry.sight import enclosed
from .bvh import BlenderTree
from .meshes import Matrices, read_mesh
from .names import find_object, offer


class ZoneRecorder:
    """Made at the first frame, and then told of every frame, that one included."""

    def __init__(self, scene: Scene, zone: Zone, frames: range) -> None:
        self.volume = _volume(scene, zone.volume) if zone.volume else None
        self._during = None if zone.volume else _between_markers(scene, zone, np.array(frames))
        self._matrices = Matrices()

    def record(self, graph: Depsgraph) -> None:
        if self.volume:
            self._matrices.append(self.volume.evaluated_get(graph).matrix_world)

    def holds(self, graph: Depsgraph, centres: Floats) -> Bools:
        """Which centres (s, n, 3), in the world, are in it. An Empty holds what it draws: a sphere, or else a cube."""
        if not self.volume:
            return np.broadcast_to(self._during, centres.shape[:2])
        own = transform(np.linalg.pinv(self._matrices.stacked()), centres)
        if self.volume.type == "EMPTY":
            out = length(own) if self.volume.empty_display_type == "SPHERE" else abs(own).max(axis=-1)
            return out <= self.volume.empty_display_size
        mesh = read_mesh(self.volume.evaluated_get(graph).data)
        if not len(mesh.triangles) or not np.ptp(mesh.extent, axis=0).all():
            raise CameraiError(
                f"the zone's volume {self.volume.name!r} is flat; give it a closed shape, such as a cube"
            )
        inside = ((mesh.extent[0] <= own) & (own <= mesh.extent[1])).all(axis=-1)
        inside[inside] = enclosed(RayCaster([Obstacle.still("", mesh)], BlenderTree), own[inside], mesh.extent)
        return inside


def _volume(scene: Scene, name: str) -> Object:
    volume = find_object(scene, name, "zone volume")
    if volume.type not in ("MESH", "EMPTY"):
        raise CameraiError(f"the zone's volume {name!r} must be a mesh or an Empty, not a {volume.type.lower()}")
    return volume


def _between_markers(scene: Scene, zone: Zone, frames: np.ndarray) -> Bools:
    """From each marker of that name to the first that ends it, or to the end."""
    markers = sorted((marker.frame, marker.name) for marker in scene.timeline_markers)
    names, during = [name for _, name in markers], np.zeros(len(frames), bool)
    for name in (zone.marker, zone.until):
        if name and name not in names:
            raise CameraiError(f"unknown marker {name!r} in the scene {scene.name!r}{offer(name, names)}")
    for start in [frame for frame, name in markers if name == zone.marker]:
        stops = [frame for frame, name in markers if frame > start and zone.until in ("", name)]
        if zone.until and not stops and not during.any():
            raise CameraiError(f"the zone ends at the marker {zone.until!r}, which is not after {zone.marker!r}")
        during |= (frames >= start) & (frames < min(stops, default=np.inf))
    return during
