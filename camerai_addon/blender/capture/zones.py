"""Volumes and markers that divide a shot: who is in each zone, where segments start, and the events."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Object, Scene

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
from .pieces import in_renders
from .trees import BlenderTree

# What messages call each use of a volume.
KEEP_OUT = "keep-out volume"
STAY_INSIDE = "stay-inside volume"
ZONE = "zone volume"


def who_is_in(zone: Zone, centres: Floats, motion: Motion, from_world: Floats) -> Bools:
    """Whether each of some centres (s, n, 3), in excerpt space, is in a zone."""
    if not zone.volume:
        return np.broadcast_to(_between_markers(bpy.context.scene, zone, np.array(motion.frames)), centres.shape[:2])
    volume = read_volume(zone.volume, ZONE, motion, from_world)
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


def volumes_of(scene: Scene, shot: Shot) -> set[Object]:
    """The objects that only mark out space for a shot."""
    uses = dict.fromkeys(shot.keep_out, KEEP_OUT) | {shot.stay_inside: STAY_INSIDE}
    uses |= {zone.volume: ZONE for zone in shot.zones}
    return {find_object(scene, name, use) for name, use in uses.items() if name}


def read_volume(name: str, use: str, motion: Motion, from_world: Floats) -> Obstacle:
    """A volume in excerpt space. It keeps the shape that it has now for the whole shot."""
    obj = bpy.context.scene.objects[name]
    if obj.type == "EMPTY":
        size = obj.empty_display_size
        mesh = _ball(size) if obj.empty_display_type == "SPHERE" else Mesh.box(np.full(3, -size), np.full(3, size))
    elif obj.type == "MESH":
        mesh = read_mesh(obj.evaluated_get(motion.graph).data)
        if not len(mesh.triangles) or not np.ptp(mesh.extent, axis=0).all() or not mesh.is_closed:
            raise CameraiError(f"the {use} {name!r} is flat or has holes; give it a closed shape")
    else:
        raise CameraiError(f"the {use} {name!r} must be a mesh or an Empty, not a {obj.type.lower()}")
    matrices = motion.matrices(obj)
    check_each_frame(matrices, "transform", name, motion.frames)
    return Obstacle(name, mesh, once(from_world @ matrices))


def volume_advice(volumes: set[Object]) -> Iterator[str]:
    if meshes := [obj for obj in volumes if obj.type == "MESH"]:
        renders = in_renders(bpy.context.view_layer)
        for name in sorted(obj.name for obj in meshes if renders(obj, obj)):
            yield f"{name} only marks out space, and was no obstacle, but it shows in renders."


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
