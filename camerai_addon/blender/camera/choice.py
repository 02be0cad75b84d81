"""Choosing, or making, the camera that a bake goes on."""

from math import inf, isclose
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...geometry.arrays import length
from ...geometry.track import Track
from ...scene.excerpt import NEAR_PLANE_REACH, PERSON, Excerpt
from ...shot.direction import KEYABLE_IN_A_CHASE, KEYABLE_IN_A_PROFILE, Direction
from ...shot.shot import DEFAULT_LENS, SETTINGS, Shot, lens_of, placing_digest
from ..data.curves import TRANSFORM_PATHS, fcurves_of, has_linked_action, is_animated
from ..data.names import find_camera
from ..saved.profile import as_typed
from ..saved.shot import current_camera, settings_of
from .hand_keys import has_other_lens_keys, keep_lens_keys
from .keys import BAKED_PATHS, copy_keyed_settings, has_bake
from .optic_keys import has_own_zoom, inherit_ownership, lens_is_the_users, remove_zoom
from .optics import Optics, PlannedOptics, read_optics

_NEW = Optics()  # a new camera's clipping is Blender's own, in excerpt units
_ROUNDING = 1e-4  # the share of a camera's setting by which it may differ and still be the same
_FARTHEST_PLANE = 100_000.0  # as far beyond the whole set as a depth buffer can bear


def chosen_camera(scene: Scene, name: str | None) -> Object | None:
    """The camera of that name, or without a name the one that was baked last. None stands for a new one."""
    return scene.objects.get(name) if name else current_camera(scene)


def camera_for(scene: Scene, shot: Shot) -> Object | None:
    """The camera that a shot goes on. A repair goes on its earlier copy, or else starts from its original."""
    if not shot.repair:
        return chosen_camera(scene, shot.camera)
    source = find_camera(scene, shot.repair)
    return scene.objects.get(shot.camera, source) if shot.camera else repair_of(scene, source)


def repair_of(scene: Any, source: Object) -> Object:
    """The copy that an earlier repair made, or else the camera itself. Among takes, it is the one in the panel."""
    copies = [obj for obj in scene.objects if obj.type == "CAMERA" and obj.camerai.repair == source]
    if current_camera(scene) in copies:
        return current_camera(scene)
    return copies[0] if copies else source


def optics_source(scene: Scene, camera: Object | None, shot: Shot) -> Object | None:
    """The camera whose lens and sensor a bake is planned for. A repair has those of its original."""
    if shot.repair and not shot.rebake:
        return find_camera(scene, shot.repair)
    return camera


def planned_optics(scene: Scene, camera: Object | None, shot: Shot) -> PlannedOptics:
    """The settings that the camera will have once the shot's lens is on it."""
    source = optics_source(scene, camera, shot)
    zooms = bool(shot.profile and shot.profile.zoom and not shot.rebake)
    if not source:
        return PlannedOptics(None, lens_of(shot), zooms)
    read_optics(source, scene.frame_current)  # refuses what is no perspective camera, before any time is spent
    if lens_is_kept(source, shot):
        return PlannedOptics(source, None)
    return PlannedOptics(source, _lens_for(source, shot), zooms and not has_linked_action(source.data))


def lens_is_kept(camera: Any, shot: Shot) -> bool:
    """Whether the lens has keys that stay. Only a whole bake replaces those of the add-on's own zoom."""
    return is_animated(camera.data, "lens") if shot.rebake or shot.repair else lens_is_the_users(camera)


def _lens_for(camera: Any, shot: Shot) -> float | None:
    """The lens that replaces the camera's, if any. In place of a zoom, it is the one that that started from."""
    return lens_of(shot) or (camera.camerai.baked_lens if has_own_zoom(camera) else None)


def lens_has_changed(camera: Any, lens: float | None = None) -> bool:
    """Whether the camera's lens, or the given one, differs from that of its last whole bake."""
    baked = camera.camerai.baked_lens
    is_the_same = isclose(lens or camera.data.lens, baked, rel_tol=_ROUNDING)
    return bool(baked) and not is_the_same and not is_animated(camera.data, "lens")


def why_not_free(camera: Any, keyed: bool = True) -> str | None:
    """What of the user's would be lost, or would move the camera off its keys, if it were baked or just posed."""
    animation = camera.animation_data
    curves = [curve for curve in fcurves_of(camera) if not (has_bake(camera) and curve.data_path in BAKED_PATHS)]
    moved = any(
        curve.data_path.startswith(TRANSFORM_PATHS) for curve in [*curves, *(animation.drivers if animation else ())]
    )
    is_offset = any([*camera.delta_location, *camera.delta_rotation_euler])
    is_scaled_well = all(0 < scale < inf for scale in [*camera.scale, *camera.delta_scale])
    reasons = {
        "is linked from another file": camera.library or camera.override_library or camera.data.library,
        "has an action that is linked from another file": has_linked_action(camera),
        "has a parent": camera.parent,
        "has constraints": len(camera.constraints),
        "has animation of its own": moved or (animation and len(animation.nla_tracks)),
        "has a bake": has_bake(camera) and not keyed,
        "has a delta transform or a scale that is not positive": is_offset or not is_scaled_well,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def optics_to_set(
    chosen: Any, shot: Shot, excerpt: Excerpt, direction: Direction, track: Track
) -> tuple[dict[str, float], list[str]]:
    """The lens and clipping to set, under Blender's names, and notes for the user on changes to their own."""
    nearest = excerpt.unit * NEAR_PLANE_REACH / length(direction.lens.corners).max()
    subjects = excerpt.unit * (max(length(one.box - track.eyes[:, None]).max() for one in excerpt.subjects) + PERSON)
    whole_set = excerpt.unit * min(max(excerpt.horizon + length(track.eyes).max(), _NEW.clip_end), _FARTHEST_PLANE)
    farthest = max(whole_set, 2 * subjects)
    if chosen is None:
        clipping = {"clip_start": min(_NEW.clip_start * excerpt.unit, nearest), "clip_end": farthest}
        return {"lens": lens_of(shot) or DEFAULT_LENS, "display_size": excerpt.unit, **clipping}, []
    settings = {}
    notes = []
    for name in direction.keyed:
        unasked = (getattr(Shot, name), as_typed(getattr(chosen.camerai, name)))
        is_unused = name in (KEYABLE_IN_A_CHASE if shot.profile else KEYABLE_IN_A_PROFILE)
        if not is_unused and getattr(shot, name) not in unasked:
            notes.append(f"{SETTINGS[name].label} has keys on {chosen.name}, so those were used.")
    if lens_is_kept(chosen, shot):
        if lens_of(shot) or (shot.profile and shot.profile.zoom and not shot.rebake):
            notes.append(f"The lens of {chosen.name} is animated, so it was kept.")
    elif lens := _lens_for(chosen, shot):
        settings["lens"] = lens
    # The director set the near plane by the whole cast's size, and would take another for a change of the user's.
    is_as_directed = shot.profile and shot.placement and shot.placement.made_for == placing_digest(shot)
    if chosen.data.clip_start > nearest * (1 + _ROUNDING) and not is_as_directed:
        settings["clip_start"] = nearest
        notes.append(f"Clip Start is now {nearest:.3g}, to keep the near plane out of walls.")
    if chosen.data.clip_end < subjects:
        settings["clip_end"] = farthest
        notes.append(f"Clip End is now {farthest:.0f}, so that the subject is not beyond it.")
    return settings, notes


def camera_to_write(
    scene: Scene, chosen: Any, shot: Shot, excerpt: Excerpt, direction: Direction, track: Track, keyed: bool = True
) -> tuple[Any, list[str]]:
    """The camera for the keys or the pose, with its lens and clipping set, and notes on that for the user."""
    source = optics_source(scene, chosen, shot)
    settings, notes = optics_to_set(source, shot, excerpt, direction, track)
    new_name = f"{shot.profile.name if shot.profile else 'Chase'} Camera"
    if chosen is None:
        camera = _new_camera(scene, bpy.data.cameras.new(shot.camera or new_name), shot.camera or new_name)
    elif chosen.name == shot.repair:
        name = shot.camera if shot.camera not in (None, chosen.name) else f"{chosen.name} Repaired"
        camera = _new_camera(scene, copy_of_data(chosen), name)
    elif reason := why_not_free(chosen, keyed):
        camera = _new_camera(scene, copy_of_data(chosen), new_name)
        notes.insert(0, f"{chosen.name} {reason}, so it was left alone and the shot is on {camera.name}.")
    else:
        camera = chosen
    if camera != chosen:
        copy_keyed_settings(settings_of(scene, chosen), camera)
        inherit_ownership(camera, settings_of(scene, chosen))
    if source != chosen:
        notes += _take_optics(camera, source)
    is_keyed = shot.focus or direction.zoom is not None or has_own_zoom(camera)
    changes = is_keyed or any(getattr(camera.data, name) != value for name, value in settings.items())
    if camera.data.users > 1 and changes:
        camera.data = copy_of_data(camera)  # another camera shares it
    if direction.zoom is None and not lens_is_kept(camera, shot):
        remove_zoom(camera)
    for name, value in settings.items():
        setattr(camera.data, name, value)
    return camera, notes


def _take_optics(camera: Any, source: Any) -> list[str]:
    """Gives an earlier repair the lens and sensor that its original has now. Returns notes for the user."""
    if camera.data.users > 1 or _has_animated_optics(source) or _has_animated_optics(camera):
        notes = [keep_lens_keys(camera)] if has_other_lens_keys(camera, source) else []
        camera.data = copy_of_data(source)
        inherit_ownership(camera, source.camerai)
        return notes
    for name in Optics._fields:
        setattr(camera.data, name, getattr(source.data, name))
    return []


def _has_animated_optics(camera: Any) -> bool:
    return any(is_animated(camera.data, name) for name in Optics._fields)


def new_shot_camera(scene: Any, like: Any, name: str) -> Any:
    """A new camera for a shot that is yet to be baked. It has the lens and pose of `like`, if that is given."""
    camera = _new_camera(scene, copy_of_data(like) if like else bpy.data.cameras.new(name), name)
    if like:
        camera.matrix_world = like.matrix_world.normalized()
        inherit_ownership(camera, like.camerai)
    else:
        camera.data.lens = scene.camerai.new_lens
    return camera


def copy_of_data(camera: Any) -> Any:
    """A copy of a camera's lens and sensor with keys of its own, so that keying one never changes the other."""
    data = camera.data.copy()
    action = camera.data.animation_data.action if camera.data.animation_data else None
    if action and data.animation_data.action == action and not has_linked_action(data):
        data.animation_data.action = action.copy()
    return data


def _new_camera(scene: Scene, data: Any, name: str) -> Any:
    camera = bpy.data.objects.new(name, data)
    scene.collection.objects.link(camera)
    return camera
