"""Which subjects are in a zone at each frame."""

import numpy as np
from bpy.types import Scene

from ...geometry.arrays import Bools, Floats
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.enclosure import enclosed
from ...shot.zones import Zone
from ...support.entries import offer
from ...support.errors import CameraiError
from .bvh import BlenderTree
from .markers import starts_of
from .motion import Motion
from .volumes import Volume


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
