"""The add-on's own keys on a camera's location and rotation, written whole or spliced into those that are there."""

import hashlib
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...geometry.arrays import Floats
from ...geometry.track import Track
from ...keys.key_tables import APART, POINTS, Keying, KeyTable, channels_of, key_table, poses_of, spliced
from ...scene.excerpt import Excerpt
from ...scene.frame_runs import merged, overlap, runs_of
from ...shot.direction import KEYABLE
from ..data.character import movers_of
from ..data.curves import (
    SHAPE_OF_KEYS,
    fcurves_of,
    find_curve,
    key_times,
    keyed_values,
    new_curves,
    put_keys,
    read_keys,
    remove_curves,
    unshare,
)

BAKED_PATHS = ("location", "rotation_euler")


def write_keys(camera: Any, excerpt: Excerpt, track: Track, keying: Keying, scene: Scene) -> None:
    """Keys the track on the camera, in place of the add-on's earlier keys or a part of them.

    Other channels stay, and so do the modifiers that the user has put on these.
    """
    if keying.joins:
        unshare(camera, camera)
    else:
        renew_curves(camera)
        gaps = [f"{before.stop} {after.start}" for before, after in pairwise(runs_of(excerpt.frames))]
        camera.camerai.gaps = " ".join(gaps)  # the first frame of each, and the first after it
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
            if not find_curve(camera, path, index):
                new_curves(camera, path, index=index, group="Object Transforms")


def write_pose(camera: Any, excerpt: Excerpt, track: Track) -> None:
    """Puts the camera where the track starts, with no keys."""
    pose = channels_of(excerpt, track)[0]
    camera.rotation_mode = "XYZ"
    camera.location = pose[:3]
    camera.rotation_euler = pose[3:]


def baked_curves(camera: Any) -> list[Any]:
    return [find_curve(camera, path, index) for path in BAKED_PATHS for index in range(3)]


def baked_frames(camera: Any, scene: Scene) -> range:
    """The frames from the first key to the last. A key just beyond an end is only there for the shutter."""
    first, last = np.array(baked_curves(camera)[0].range()) / key_times(scene, np.ones(1))
    slack = APART / 2 + 2 * float(np.spacing(np.float32(max(abs(first), abs(last)))))  # keys are in single precision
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
    return poses_of(excerpt, np.array([keyed_values(curve, times) for curve in baked_curves(camera)]).T)


def has_bake(camera: Any) -> bool:
    """Whether the camera plays the very action that the add-on wrote."""
    action = camera.camerai.action
    return bool(action and camera.animation_data and camera.animation_data.action == action)


def has_whole_bake(camera: Any) -> bool:
    """Whether the camera has a bake with none of its six curves deleted or emptied."""
    return has_bake(camera) and all(one and one.keyframe_points for one in baked_curves(camera))


def remove_keys(camera: Any) -> None:
    if has_bake(camera):
        remove_curves(camera, camera, BAKED_PATHS)
    camera.camerai.action = None


def copy_keyed_settings(settings: Any, camera: Any) -> None:
    for name in KEYABLE:
        if curve := find_curve(settings.id_data, settings.path_from_id(name)):
            put_keys(new_curves(camera.camerai, name)[0], read_keys(curve))


def table_in(scene: Any, excerpt: Excerpt, values: Floats, cuts: tuple[int, ...], keying: Keying) -> KeyTable:
    """A `key_table` for the scene's shutter, in the time of its animation."""
    table = key_table(excerpt, values, cuts, keying, scene.render.motion_blur_position)
    return table | {name: table[name] * [key_times(scene, 1), 1] for name in POINTS}


def splice(curve: Any, new: KeyTable, joins: tuple[bool, bool], is_angle: bool = False) -> None:
    """Puts keys in place of a curve's own over the same time. At a join, the curve's key stays."""
    ends = new["co"][[0, -1], 0].astype(np.float32)
    for time in ends[list(joins)].tolist():
        if not np.isclose(read_keys(curve, ["co"])["co"][:, 0], time, rtol=0, atol=APART / 2).any():
            _subdivide(curve, time)
    put_keys(curve, spliced(read_keys(curve), new, joins, is_angle))


def _subdivide(curve: Any, time: float) -> None:
    """Adds a key. Blender shortens the handles that face it, which keeps the shape, but also rounds all the others."""
    before = read_keys(curve)
    curve.keyframe_points.insert(time, *keyed_values(curve, [time]))
    after = read_keys(curve)
    row = int(np.searchsorted(before["co"][:, 0], time))
    table = {name: np.insert(values, row, after[name][row], axis=0) for name, values in before.items()}
    for name, beside in {"handle_right": slice(row - 1, row), "handle_left": slice(row + 1, row + 2)}.items():
        table[name][beside] = after[name][beside]
    put_keys(curve, table)


def runs_on(scene: Any, target: Object, frames: Sequence[int]) -> tuple[bool, bool]:
    """Whether the camera moves on through the shutter at the first frame, and the last. It stops if the target does."""
    if not scene.render.use_motion_blur:
        return False, False
    movers = movers_of(scene, target)
    holders = [*movers, *(obj.data for obj in movers if obj.type == "CURVE")]
    curves = [curve for holder in holders for curve in fcurves_of(holder)]

    def goes_on(frame: int, outwards: int) -> bool:
        times = key_times(scene, frame + outwards * np.array([-0.5, 0, 0.5])).tolist()
        values = np.array([[curve.evaluate(time) for time in times] for curve in curves]).reshape(-1, 3)
        moves_inside, moves_outside = np.diff(values, axis=1).any(axis=0)
        return bool(moves_outside or not moves_inside)

    return goes_on(frames[0], -1), goes_on(frames[-1], 1)
