"""The add-on's own keys on a camera: its location and its rotation."""

import hashlib
import math
from itertools import pairwise
from typing import Any

import numpy as np
from bpy.types import Scene

from ...geometry.arrays import Floats, transform
from ...geometry.track import Track
from ...keys.key_tables import Keying
from ...scene.excerpt import Excerpt
from ...scene.frame_runs import merged, overlap, runs_of
from ...shot.direction import KEYABLE
from ..data.curves import (
    SHAPE_OF_KEYS,
    fcurves_of,
    key_times,
    keyed_values,
    new_curves,
    put_keys,
    read_keys,
    remove_curves,
    unshare,
)
from .key_tables import splice, table_in

BAKED_PATHS = ("location", "rotation_euler")
_EULER = [0, 1, 2, 4, 5, 3]  # where a pose has each of those channels


def write_keys(camera: Any, excerpt: Excerpt, track: Track, keying: Keying, scene: Scene) -> None:
    """Keys the track on the camera, in place of the add-on's earlier keys or a part of them.

    Other channels stay, and so do the modifiers that the user has put on these.
    """
    if keying.joins:
        unshare(camera, camera)
    else:
        renew_curves(camera)
        _store_gaps(camera, excerpt)
    camera.rotation_mode = "XYZ"
    camera.camerai.action = camera.animation_data.action
    for column, (curve, values) in enumerate(zip(baked_curves(camera), channels_of(excerpt, track).T, strict=True)):
        table = table_in(scene, excerpt, values, track.cuts, keying)
        if keying.joins:
            splice(curve, table, keying.joins, is_angle=column >= 3)
        else:
            put_keys(curve, table)
    camera.update_tag(refresh={"TIME"})


def renew_curves(camera: Any) -> None:
    """Gives the camera six curves that are ready for keys. Only those with modifiers are the ones that it had."""
    if has_bake(camera):
        remove_curves(camera, camera, BAKED_PATHS, but_modified=True)
    for path in BAKED_PATHS:
        for index in range(3):
            if not (fcurves_of(camera) and fcurves_of(camera).find(path, index=index)):
                new_curves(camera, path, index=index, group="Object Transforms")


def write_pose(camera: Any, excerpt: Excerpt, track: Track) -> None:
    """Puts the camera where the track starts, with no keys."""
    pose = channels_of(excerpt, track)[0]
    camera.rotation_mode = "XYZ"
    camera.location = pose[:3]
    camera.rotation_euler = pose[3:]


def baked_curves(camera: Any) -> list[Any]:
    return [fcurves_of(camera).find(path, index=index) for path in BAKED_PATHS for index in range(3)]


def baked_frames(camera: Any, scene: Scene) -> range:
    """A key that lies a part of a frame beyond an end is only there for the shutter."""
    first, last = np.array(baked_curves(camera)[0].range()) / key_times(scene, np.ones(1))
    slack = 0.01 + 2 * float(np.spacing(np.float32(max(abs(first), abs(last)))))  # keys are in single precision
    return range(math.ceil(first - slack), math.floor(last + slack) + 1)


def baked_runs(camera: Any, scene: Scene) -> list[range]:
    """The runs of frames that were planned. Through the gaps between them, the camera only holds its pose."""
    whole = baked_frames(camera, scene)
    edges = [whole.start, *map(int, camera.camerai.gaps.split()), whole.stop]
    return merged(overlap(range(start, stop), whole) for start, stop in zip(edges[::2], edges[1::2], strict=True))


def key_digest(camera: Any) -> str:
    """Stands for the keys of a whole bake, to tell later whether they were edited by hand."""
    digest = hashlib.blake2b(b"[]", digest_size=8)  # the digests in saved files start so
    for curve in baked_curves(camera):
        for values in read_keys(curve, SHAPE_OF_KEYS).values():
            digest.update(values.tobytes())
    return digest.hexdigest()


def modifiers_on(camera: Any) -> list[str]:
    """The kinds of modifier that play on the add-on's own curves, such as Noise."""
    modifiers = [modifier for curve in baked_curves(camera) for modifier in curve.modifiers if not modifier.mute]
    return sorted({modifier.type.replace("_", " ").title() for modifier in modifiers})


def baked_poses(camera: Any, excerpt: Excerpt, scene: Scene) -> Floats:
    """The poses (n, 6) that the camera's keys give at an excerpt's frames, in its space."""
    times = key_times(scene, excerpt.first_frame + excerpt.elapsed).tolist()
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
        remove_curves(camera, camera, BAKED_PATHS)
    camera.camerai.action = None


def copy_keyed_settings(settings: Any, camera: Any) -> None:
    for name in KEYABLE:
        for curve in fcurves_of(settings.id_data):
            if curve.data_path == settings.path_from_id(name):
                put_keys(new_curves(camera.camerai, name)[0], read_keys(curve))


def _store_gaps(camera: Any, excerpt: Excerpt) -> None:
    """Saves the first frame of each gap, and the first after it."""
    gaps = [f"{before.stop} {after.start}" for before, after in pairwise(runs_of(excerpt.frames))]
    camera.camerai.gaps = " ".join(gaps)


def _turns(excerpt: Excerpt) -> Floats:
    """The angles (3,) to add to a pose's, to make them an XYZ Euler rotation in the world."""
    return np.array([np.pi / 2, 0, np.arctan2(excerpt.to_world[1, 0], excerpt.to_world[0, 0]) - np.pi / 2])


def channels_of(excerpt: Excerpt, track: Track) -> Floats:
    """Location and rotation in the world, (n, 6)."""
    return np.hstack([transform(excerpt.to_world, track.eyes), track.poses[:, _EULER[3:]] + _turns(excerpt)])
