"""Choosing, or making, the camera that a bake goes on."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import Object, Scene

from ..geometry.arrays import length
from ..shot import DEFAULT_LENS, Shot, lens_of
from ..take import NEAR_PLANE_REACH, PERSON, Take, Track
from .keys import BAKED_PATHS, curves_on, fcurves_of, has_bake
from .saved_shot import current_camera

_FAR_PLANE = 1000.0  # take units, for a new camera
_TRANSFORM_PATHS = ("location", "rotation", "scale", "delta_")


def chosen_camera(scene: Scene, name: str | None) -> Object | None:
    """The camera of that name, or without a name the one that was baked last. None stands for a new one."""
    return scene.objects.get(name) if name else current_camera(scene)


def lens_is_animated(camera: Any) -> bool:
    return any(curves_on(camera.data, "lens"))


def why_not_free(camera: Any, keyed: bool = True) -> str | None:
    """What of the user's would be lost, or would move the camera off its keys, if it were baked or just posed."""
    animation = camera.animation_data
    curves = [curve for curve in fcurves_of(camera) if not (has_bake(camera) and curve.data_path in BAKED_PATHS)]
    moved = any(
        curve.data_path.startswith(_TRANSFORM_PATHS) for curve in [*curves, *(animation.drivers if animation else ())]
    )
    offset = any([*camera.delta_location, *camera.delta_rotation_euler]) or min(camera.scale) <= 0
    reasons = {
        "is linked from another file": camera.library or camera.override_library or camera.data.library,
        "has a parent": camera.parent,
        "has constraints": len(camera.constraints),
        "has animation of its own": moved or (animation and len(animation.nla_tracks)),
        "has a bake": has_bake(camera) and not keyed,
        "has a delta transform or a negative scale": offset,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def camera_to_write(
    scene: Scene, chosen: Any, shot: Shot, take: Take, track: Track, keyed: bool = True
) -> tuple[Object, list[str]]:
    """The camera for the keys or the pose, with its lens and clipping set, and notes on that for the user."""
    notes, new_name = [], f"{shot.profile.name if shot.profile else 'Chase'} Camera"
    if chosen is None:
        camera = _new_camera(scene, bpy.data.cameras.new(shot.camera or new_name), shot.camera or new_name)
        camera.data.lens, camera.data.display_size = DEFAULT_LENS, take.unit
        camera.data.clip_start, camera.data.clip_end = 0.1 * take.unit, _FAR_PLANE * take.unit
    elif reason := why_not_free(chosen, keyed):
        camera = _new_camera(scene, chosen.data.copy(), new_name)
        notes.append(f"{chosen.name} {reason}, so it was left alone and the shot is on {camera.name}.")
    else:
        camera = chosen
    if lens_of(shot) and lens_is_animated(camera):
        notes.append(f"The lens of {camera.name} is animated, so it was kept.")
    elif lens_of(shot):
        camera.data.lens = lens_of(shot)
    nearest = take.unit * NEAR_PLANE_REACH / length(take.lens.corners).max()
    if camera.data.clip_start > nearest * 1.001:
        camera.data.clip_start = nearest
        notes += [f"Clip Start is now {nearest:.3g}, to keep the near plane out of walls."] if chosen else []
    farthest = take.unit * (max(length(one.box - track.eyes[:, None]).max() for one in take.subjects) + PERSON)
    if camera.data.clip_end < farthest:
        camera.data.clip_end = max(_FAR_PLANE * take.unit, 2 * farthest)
        notes.append(f"Clip End is now {camera.data.clip_end:.0f}, so that the subject is not beyond it.")
    return camera, notes


def marker_advice(scene: Scene, camera: Object, frames: range) -> Iterator[str]:
    """A marker's camera rules until the next such marker, and the first one's also before it."""
    markers = [marker for marker in scene.timeline_markers if marker.camera and not marker.camera.hide_render]
    markers.sort(key=lambda marker: marker.frame)
    at_start = [marker for marker in markers if marker.frame <= frames[0]][-1:] or markers[:1]
    for marker in [*at_start, *(marker for marker in markers if marker.frame in frames)]:
        if marker.camera != camera:
            yield f"The marker at frame {marker.frame} switches to {marker.camera.name}, and overrides {camera.name}."
            return


def _new_camera(scene: Scene, data: Any, name: str) -> Any:
    camera = bpy.data.objects.new(name, data)
    scene.collection.objects.link(camera)
    return camera
