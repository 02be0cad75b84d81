"""Volumes and markers that divide a shot: who is in each zone, where segments start, and the events."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import bmesh
import numpy as np
from bpy.types import Depsgraph, Scene

from ...geometry.arrays import Bools, Floats
from ...geometry.obstacles import Mesh, Obstacle, once
from ...geometry.rays.caster import RayCaster
from ...geometry.rays.walls import enclosed
from ...scene.limits import check_each_frame
from ...shot.shot import Shot
from ...shot.zones import Zone
from ...style.segments import category_of, event_of, read_events
from ...support.entries import offer
from ...support.errors import CameraiError
from ..camera.markers import frame_of
from ..camera.timing import Timing
from ..data.meshes import read_mesh
from ..data.names import find_object
from ..data.timeline import frame_rate
from .motion import Motion
from .trees import BlenderTree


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
    """An object that only marks out space. `use` is what messages call it."""

    def __init__(self, scene: Scene, name: str, use: str) -> None:
        self.object = find_object(scene, name, use)
        self._use = use
        self._mesh: Mesh | None = None
        if self.object.type not in ("MESH", "EMPTY"):
            raise CameraiError(f"the {use} {name!r} must be a mesh or an Empty, not a {self.object.type.lower()}")

    def read_shape(self, graph: Depsgraph) -> None:
        """Reads the volume's shape, which it keeps for the whole shot."""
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


def starts_of(scene: Scene) -> list[tuple[int, str]]:
    """The frames and names of the markers that are no events, in order."""
    markers = [marker for marker in scene.timeline_markers if not event_of(marker.name)]
    return sorted((frame_of(scene, marker), marker.name) for marker in markers)


def marker_zones(scene: Scene) -> list[Zone]:
    """A zone for each marker's name, which is also its category."""
    names = dict.fromkeys(name for _, name in starts_of(scene) if name.strip())
    return [Zone(marker=name, category=category_of(name)) for name in names]


def breaks_of(scene: Scene, shot: Shot, timing: Timing, cut: str) -> tuple[int, ...]:
    """The frame indices at which a segment starts though the zone stays the same.

    A cut by time leaves no short piece at the end.
    """
    shown = timing.shown
    if cut == "time":
        step = max(round(shot.segment * frame_rate(scene)), 1)
        starts = set(range(shown[0] + step, shown.stop - step // 2, step))
    else:
        names = {zone.marker for zone in shot.zones}
        starts = {frame for frame, name in starts_of(scene) if name in names and frame in shown[1:]}
    return tuple(sorted(frame - timing.frames[0] for frame in starts))


def events_of(scene: Scene, shot: Shot, frames: range) -> dict[str, Floats]:
    """How many events of each kind there are at each frame (n,)."""
    events = [(name, frame_of(scene, marker)) for marker in scene.timeline_markers if (name := event_of(marker.name))]
    listed = list(read_events(Path(shot.events), scene.frame_start, frame_rate(scene))) if shot.events else []
    if listed and not any(scene.frame_start <= frame <= scene.frame_end or frame in frames for _, frame in listed):
        raise CameraiError(f"{shot.events}: none of its events is in the scene's frames; a time must be in seconds")
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(frames)))
    for name, frame in sorted(events + listed):
        if frame in frames:
            counts[name][frame - frames[0]] += 1
    return dict(counts)
