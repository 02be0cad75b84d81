"""The add-on's own keys on a camera: its location, its rotation and its focus."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Scene

from ...geometry.arrays import Floats, transform
from ...geometry.track import Track
from ...scene.excerpt import Excerpt
from ...shot.direction import KEYABLE
from ..data.curves import fcurves_of, has_linked_action, is_animated, keyed_values, new_curves, put_keys, read_keys
from .key_tables import Keying, key_table, key_times, splice

BAKED_PATHS = ("location", "rotation_euler")
_FOCUS = "dof.focus_distance"
_EULER = [0, 1, 2, 4, 5, 3]  # where a pose has each of those channels


def write_keys(camera: Any, excerpt: Excerpt, track: Track, keying: Keying, scene: Scene) -> None:
    """Keys the track on the camera, in place of the add-on's earlier keys or a part of them. Other channels stay."""
    if keying.joins:
        _unshare(camera, camera)
    else:
        remove_keys(camera)
        for path in BAKED_PATHS:
            new_curves(camera, path, group="Object Transforms")
    camera.rotation_mode = "XYZ"
    camera.camerai.action = camera.animation_data.action
    for column, (curve, values) in enumerate(zip(baked_curves(camera), _channels(excerpt, track).T, strict=True)):
        table = key_table(scene, excerpt.first_frame, values, track.cuts, keying)
        if keying.joins:
            splice(curve, table, keying.joins, is_angle=column >= 3)
        else:
            put_keys(curve, table)
    camera.update_tag(refresh={"TIME"})


def write_focus(camera: Any, excerpt: Excerpt, depths: Floats, keying: Keying, scene: Scene) -> None:
    """Keys the focus distance. `depths` (n,) are in excerpt space."""
    table = key_table(scene, excerpt.first_frame, excerpt.unit * depths, excerpt.cuts, keying)
    _unshare(camera.data, camera)
    if not keying.joins:
        put_keys(new_curves(camera.data.dof, "focus_distance")[0], table)
        camera.data.dof.use_dof = True
        camera.camerai.keys_focus = True
    elif curve := _own_focus(camera):
        splice(curve, table, keying.joins)


def focus_is_the_users(camera: Any) -> bool:
    dof = camera.data.dof
    return bool(dof.focus_object) or (is_animated(dof, "focus_distance") and not _own_focus(camera))


def write_pose(camera: Any, excerpt: Excerpt, track: Track) -> None:
    """Puts the camera where the track starts, with no keys."""
    pose = _channels(excerpt, track)[0]
    camera.rotation_mode = "XYZ"
    camera.location = pose[:3]
    camera.rotation_euler = pose[3:]


def baked_curves(camera: Any) -> list[Any]:
    return [fcurves_of(camera).find(path, index=index) for path in BAKED_PATHS for index in range(3)]


def baked_frames(camera: Any, scene: Scene) -> range:
    first, last = np.rint(np.array(baked_curves(camera)[0].range()) / key_times(scene, np.ones(1))).astype(int)
    return range(first, last + 1)


def baked_poses(camera: Any, excerpt: Excerpt, scene: Scene) -> Floats:
    """The poses (n, 6) that the camera's keys give at an excerpt's frames, in its space."""
    times = key_times(scene, excerpt.first_frame + np.arange(len(excerpt.times))).tolist()
    channels = np.array([keyed_values(curve, times) for curve in baked_curves(camera)]).T
    channels = np.hstack(
        [transform(np.linalg.inv(excerpt.to_world), channels[:, :3]), channels[:, 3:] - _turns(excerpt)]
    )
    return channels[:, np.argsort(_EULER)]


def has_bake(camera: Any) -> bool:
    """Whether the camera plays the very action that the add-on wrote."""
    action = camera.camerai.action
    return bool(action and camera.animation_data and camera.animation_data.action == action)


def has_whole_bake(camera: Any) -> bool:
    """Whether the camera has a bake with none of its six curves deleted or emptied."""
    return (
        has_bake(camera)
        and bool(fcurves_of(camera))
        and all(one and one.keyframe_points for one in baked_curves(camera))
    )


def remove_keys(camera: Any) -> None:
    if has_bake(camera):
        _remove(camera, camera, BAKED_PATHS)
    camera.camerai.action = None


def remove_focus(camera: Any) -> None:
    if _own_focus(camera):
        _remove(camera.data, camera, (_FOCUS,))
        camera.data.dof.use_dof = False
    camera.camerai.keys_focus = False


def copy_keyed_settings(settings: Any, camera: Any) -> None:
    for name in KEYABLE:
        for curve in fcurves_of(settings.id_data):
            if curve.data_path == settings.path_from_id(name):
                put_keys(new_curves(camera.camerai, name)[0], read_keys(curve))


def _own_focus(camera: Any) -> Any:
    curves = fcurves_of(camera.data)
    return curves.find(_FOCUS) if camera.camerai.keys_focus and curves and not has_linked_action(camera.data) else None


def _remove(holder: Any, camera: Any, paths: tuple[str, ...]) -> None:
    """Removes some curves of the camera or its data, and their action if that is then of no use."""
    is_alone = _unshare(holder, camera)
    curves = fcurves_of(holder)
    for curve in [curve for curve in curves if curve.data_path in paths]:
        curves.remove(curve)
    if is_alone and not len(curves):
        bpy.data.actions.remove(holder.animation_data.action)


def _unshare(holder: Any, camera: Any) -> bool:
    """Gives the holder its own copy of an action that a duplicate plays too. Says whether it is now the only user.

    From Blender 4.4 on, a camera and its data may have a slot each in one action.
    """
    action = holder.animation_data.action if holder.animation_data else None
    players = bpy.data.user_map(subset=[action])[action] - {holder} if action else set()
    if players - {camera, camera.data}:
        holder.animation_data.action = action.copy()
        return True
    return not players


def _turns(excerpt: Excerpt) -> Floats:
    """The angles (3,) to add to a pose's, to make them an XYZ Euler rotation in the world."""
    return np.array([np.pi / 2, 0, np.arctan2(excerpt.to_world[1, 0], excerpt.to_world[0, 0]) - np.pi / 2])


def _channels(excerpt: Excerpt, track: Track) -> Floats:
    """Location and rotation in the world, (n, 6)."""
    return np.hstack([transform(excerpt.to_world, track.eyes), track.poses[:, _EULER[3:]] + _turns(excerpt)])
