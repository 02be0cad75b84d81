"""F-curves: reading them in any Blender version, and writing and removing the add-on's own."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..geometry.arrays import Floats, transform
from ..take import Take, Track

BAKED_PATHS = ("location", "rotation_euler")
_CONSTANT, _LINEAR = 0, 1  # Blender's own numbers for these interpolations

# How long before its first frame a cut happens, so that no open shutter sees it. Keys need 0.01 between them.
_CUT_LEAD = {"START": 0.02, "CENTER": 0.5, "END": 0.98}


def fcurves_of(holder: Any) -> Any:
    """The F-curves that an ID's active action has for it."""
    animation = holder.animation_data
    return _played_by(animation) if animation else ()


def curves_on(holder: Any, path: str) -> Iterator[Any]:
    """Whatever animates one of an ID's properties: its action's F-curves, those of its NLA strips, and drivers."""
    if animation := holder.animation_data:
        strips = [strip for track in animation.nla_tracks for strip in track.strips]
        for strip in strips:
            strips += strip.strips  # those inside a meta strip
        for curves in (*map(_played_by, [animation, *strips]), animation.drivers):
            yield from (curve for curve in curves if curve.data_path == path)


def _played_by(player: Any) -> Any:
    """The F-curves of animation data, or of an NLA strip."""
    if not player.action:
        return ()
    if bpy.app.version < (4, 4):
        return player.action.fcurves
    strips = [strip for layer in player.action.layers for strip in layer.strips] if player.action_slot else []
    return next((bag.fcurves for strip in strips if (bag := strip.channelbag(player.action_slot))), ())


def location_is_animated(obj: Object) -> bool:
    return any(curve for path in ("location", "delta_location") for curve in curves_on(obj, path))


def write_keys(camera: Any, take: Take, track: Track, scene: Scene) -> None:
    """One key a frame on each channel, in place of the add-on's earlier ones. Other channels are kept."""
    remove_keys(camera)
    camera.rotation_mode = "XYZ"
    for path in BAKED_PATHS:  # Blender makes the action, its slot and the curves in its version's own way
        camera.keyframe_insert(path, frame=take.first_frame, group="Object Transforms")
    camera.camerai.action = camera.animation_data.action

    cuts, values = list(track.cuts), _channels(take, track)
    frames = take.first_frame + np.arange(len(values), dtype=float)
    interpolation = np.full(len(frames), _LINEAR)
    interpolation[[cut - 1 for cut in cuts]] = _CONSTANT
    frames = np.insert(frames, cuts, frames[cuts] - _CUT_LEAD[scene.render.motion_blur_position])
    values, interpolation = np.insert(values, cuts, values[cuts], axis=0), np.insert(interpolation, cuts, _LINEAR)
    frames *= scene.render.frame_map_old / scene.render.frame_map_new  # Time Stretching plays keys at other frames
    for column in range(6):
        curve = fcurves_of(camera).find(BAKED_PATHS[column // 3], index=column % 3)
        curve.keyframe_points.add(len(frames) - 1)
        curve.keyframe_points.foreach_set("co", np.column_stack([frames, values[:, column]]).astype(np.float32).ravel())
        curve.keyframe_points.foreach_set("interpolation", interpolation.astype(np.int32))
        curve.update()
    camera.update_tag(refresh={"TIME"})


def write_pose(camera: Any, take: Take, track: Track) -> None:
    """Puts the camera where the track starts, with no keys."""
    pose = _channels(take, track)[0]
    camera.rotation_mode, camera.location, camera.rotation_euler = "XYZ", pose[:3], pose[3:]


def has_bake(camera: Any) -> bool:
    """Whether the camera plays the very action that the add-on wrote."""
    action = camera.camerai.action
    return bool(action and camera.animation_data and camera.animation_data.action == action)


def remove_keys(camera: Any) -> None:
    """Removes the add-on's own curves, and their action if that is then empty."""
    owned, camera.camerai.action = has_bake(camera), None
    if not owned:
        return
    action = camera.animation_data.action
    if bpy.data.user_map(subset=[action])[action] - {camera}:  # a duplicate of the camera plays it too
        action = camera.animation_data.action = action.copy()
    curves = fcurves_of(camera)
    for curve in [curve for curve in curves if curve.data_path in BAKED_PATHS]:
        curves.remove(curve)
    if not len(curves):
        bpy.data.actions.remove(action)


def _channels(take: Take, track: Track) -> Floats:
    """Location and XYZ Euler rotation in the world, (n, 6). Unwrapped yaw never takes the long way round."""
    yaw = np.unwrap(track.aims[:, 0]) + np.arctan2(take.to_world[1, 0], take.to_world[0, 0])
    rotation = track.aims[:, 1] + np.pi / 2, np.zeros(len(yaw)), yaw - np.pi / 2
    return np.column_stack([transform(take.to_world, track.eyes), *rotation])
