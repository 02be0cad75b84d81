"""Reads what the animator has laid down for a shot: pins, keyed settings, bounds, a track and a carrier."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene
from mathutils import Euler, Matrix

from ...anatomy.facing import front_of_hips, headings, own_front
from ...geometry.arrays import Floats, length, transform
from ...geometry.bounds import Bounds
from ...geometry.curves import Polyline
from ...geometry.pose import angles_of, rotations_of
from ...scene.carrier import Carrier, Carriers
from ...scene.limits import check_each_frame
from ...shot.direction import Direction
from ...shot.shot import Shot
from ...support.errors import CameraiError
from ..data.character import Character, skinning_rig
from ..data.names import find_object
from ..data.temporary import temporary
from ..data.timeline import frame_rate
from ..saved.pins import place_and_turn
from .bones import skeleton_at_rest
from .cameras import BLENDER_AXES, CameraReader
from .motion import Motion, joints
from .zones import KEEP_OUT, STAY_INSIDE, read_volume

_STEPS = 256  # points of a track between two of its control points
_MOST_POINTS = 50_000


def carriers_of(scene: Scene, shot: Shot, target: Character) -> list[Object | None]:
    """The objects that the camera may ride on, in the order of `Carriers`. Their matrices must be recorded."""
    named = find_object(scene, shot.carrier, "carrier") if shot.carrier else None
    if named and named.type == "CAMERA":
        raise CameraiError(f"the carrier {named.name!r} is a camera; name what the subject rides in")
    return [named, target.parent, target.root]


def _holders(scene: Scene, target: Character) -> frozenset[str]:
    """The rigs of people and animals, and their skins. One who is alive too may well ride on those."""
    if target.rig and skeleton_at_rest(target.rig).is_alive:
        return frozenset()
    rigs = [obj for obj in scene.objects if obj.pose]
    alive = {data for data, rig in {rig.data: rig for rig in rigs}.items() if skeleton_at_rest(rig).is_alive}
    holders = {rig for rig in rigs if rig.data in alive}
    skins = [obj for obj in scene.objects if skinning_rig(obj) in holders] if holders else []
    return frozenset(obj.name for obj in [*holders, *skins])


def read_direction(shot: Shot, target: Character, motion: Motion, to_world: Floats, camera: CameraReader) -> Direction:
    """The shot's pins, keyed settings, bounds, track and carriers. The scene is at the first frame."""
    scene = bpy.context.scene
    from_world = np.linalg.inv(to_world)
    unit = float(length(to_world[:3, 0]))
    bounds = Bounds(
        keep_out=tuple(read_volume(name, KEEP_OUT, motion, from_world) for name in shot.keep_out),
        stay_inside=(read_volume(shot.stay_inside, STAY_INSIDE, motion, from_world),) if shot.stay_inside else (),
        lowest=-np.inf if shot.lowest is None else (shot.lowest - to_world[2, 3]) / unit,
        highest=np.inf if shot.highest is None else (shot.highest - to_world[2, 3]) / unit,
        stride=np.inf if shot.speed_limit is None else shot.speed_limit / unit / frame_rate(scene),
    )
    pins = {}
    anchors = {}
    for pin in shot.pins:
        if pin.frame not in motion.frames:
            continue
        space = _anchor(motion.at(pin.frame), target, shot.forward) if pin.relative else Matrix()
        placed = np.array(space @ Matrix.LocRotScale(pin.location, Euler(pin.rotation), None))
        axes = (unit * from_world[:3, :3] @ placed[:3, :3]).T * BLENDER_AXES
        pins[pin.frame - motion.frames[0]] = np.append(transform(from_world, placed[:3, 3]), angles_of(axes[None]))
        anchors[pin.frame] = place_and_turn(space)
    track = read_track(find_track(scene, shot.track), motion.graph, from_world) if shot.track else None

    def carrier(obj: Object) -> Carrier | None:
        matrices = motion.matrices(obj)
        if obj.name == shot.carrier:
            check_each_frame(matrices, "transform", obj.name, motion.frames)
        return Carrier(obj.name, from_world @ matrices) if np.isfinite(matrices).all() else None

    named, parent, own = (carrier(obj) if obj else None for obj in carriers_of(scene, shot, target))
    carriers = Carriers(named, parent, own, _holders(scene, target))
    return Direction(camera.lens(), pins, camera.keyed(motion.frames), bounds, anchors, track, carriers)


def anchor(target: Character, graph: Depsgraph, forward: str) -> Matrix:
    """The space of relative pins at the current frame."""
    return _anchor(Motion.now(graph, target.rig), target, forward)


def _anchor(moment: Motion, target: Character, forward: str) -> Matrix:
    """The space of relative pins: level, at the target's bone, hips or origin, and with its front along -Y."""
    matrices = moment.matrices(target.root)
    place = matrices[0, :3, 3]
    axes = rotations_of(matrices)
    front = axes @ own_front(axes, forward)
    if target.rig and (hips := skeleton_at_rest(target.rig).left_and_right):
        left, right = joints(moment, target, hips).swapaxes(0, 1)
        place = (left[0] + right[0]) / 2
        if forward == "auto":
            front = front_of_hips(left, right)
    if target.bone:
        place = joints(moment, target, [target.rig.pose.bones.find(target.bone)])[0, 0]
    return Matrix.LocRotScale(place.tolist(), Euler((0, 0, headings(front)[0] + np.pi / 2)), None)


def find_track(scene: Scene, name: str) -> Object:
    track: Any = find_object(scene, name, "track")
    if track.type != "CURVE":
        raise CameraiError(f"the track {name!r} must be a curve, but its type is {track.type.lower()}")
    if len(track.data.splines) != 1:
        raise CameraiError(f"the track {name!r} has {len(track.data.splines)} splines, and a dolly runs on one")
    return track


def read_track(track: Any, graph: Depsgraph, from_world: Floats) -> Polyline:
    """A track's centre line as it is now, without any bevel or modifier."""
    spline = track.data.splines[0]
    points = transform(from_world @ np.array(track.evaluated_get(graph).matrix_world), _centre_line(track.data))
    if spline.use_cyclic_u:
        points = np.vstack([points, points[:1]])
    is_new = np.append(True, length(np.diff(points, axis=0)) > 0)
    if len(points) < 2 or not is_new[1:].any() or not np.isfinite(points).all():
        raise CameraiError(f"the track {track.name!r} has no length")
    return Polyline(points[is_new], spline.use_cyclic_u)


def _centre_line(curve: Any) -> Floats:
    with temporary(curve.copy) as bare, temporary(bpy.data.objects.new, "CamerAI", bare) as stand_in:
        bare.dimensions = "3D"
        bare.bevel_mode = "ROUND"
        bare.bevel_depth = 0
        bare.extrude = 0
        bare.offset = 0
        spline = bare.splines[0]
        spline.resolution_u = min(_STEPS, 1 + _MOST_POINTS // max(spline.point_count_u, 1))
        mesh = stand_in.to_mesh()
        return np.array([vertex.co for vertex in mesh.vertices] if mesh else []).reshape(-1, 3)
