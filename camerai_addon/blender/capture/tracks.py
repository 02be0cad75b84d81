"""Reads the curve that the user has drawn as a dolly's track."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...geometry.arrays import Floats, length, transform
from ...geometry.polyline import Polyline
from ...support.errors import CameraiError
from ..data.names import find_object

_STEPS = 256  # between two of its control points
_MOST_POINTS = 50_000


def find_track(scene: Scene, name: str) -> Object:
    track: Any = find_object(scene, name, "track")
    if track.type != "CURVE":
        raise CameraiError(f"the track {name!r} must be a curve, but its type is {track.type.lower()}")
    if len(track.data.splines) != 1:
        raise CameraiError(f"the track {name!r} has {len(track.data.splines)} splines, and a dolly runs on one")
    return track


def read_track(track: Any, graph: Depsgraph, from_world: Floats) -> Polyline:
    """Its centre line as it is now, without any bevel or modifier."""
    spline = track.data.splines[0]
    points = transform(from_world @ np.array(track.evaluated_get(graph).matrix_world), _centre_line(track.data))
    if spline.use_cyclic_u:
        points = np.vstack([points, points[:1]])
    is_new = np.append(True, length(np.diff(points, axis=0)) > 0)
    if len(points) < 2 or not is_new[1:].any() or not np.isfinite(points).all():
        raise CameraiError(f"the track {track.name!r} has no length")
    return Polyline(points[is_new], spline.use_cyclic_u)


def _centre_line(curve: Any) -> Floats:
    bare = curve.copy()
    stand_in = bpy.data.objects.new("CamerAI", bare)
    try:
        bare.dimensions = "3D"
        bare.bevel_mode = "ROUND"
        bare.bevel_depth = 0
        bare.extrude = 0
        bare.offset = 0
        spline = bare.splines[0]
        spline.resolution_u = min(_STEPS, 1 + _MOST_POINTS // max(spline.point_count_u, 1))
        mesh = stand_in.to_mesh()
        return np.array([vertex.co for vertex in mesh.vertices] if mesh else []).reshape(-1, 3)
    finally:
        bpy.data.batch_remove([stand_in, bare])
