"""What becomes of the director's cameras that a new edit does not keep: they are used again, left, or deleted."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...director.coverage.setups import AnySetup, Setup
from ...director.shots import UsedSetup
from ...geometry.arrays import length
from ...scene.frame_runs import merged, uncovered
from ...shot.shot import Shot
from ...shot.treatment import Treatment
from ..camera.choice import why_not_free
from ..camera.keys import baked_runs, has_whole_bake
from ..camera.markers import frame_of_cut, marked_shots
from ..data.dependence import driven_by_name
from ..data.digests import changed_settings
from ..data.strips import cameras_in_users_strips
from ..data.temporary import temporary
from .standing import directors_cameras, is_changed

_SAME_SETUP = 0.25  # of a camera's distance from its actors
_BAKED = (
    "location",
    "rotation_euler",
    "matrix_",
    "lens",
    "angle",
    "clip_",
    "display_size",
    "use_dof",
    "focus_distance",
)  # how their names start
_OF_THE_INTERFACE = (bpy.types.Screen, bpy.types.WorkSpace, bpy.types.WindowManager)


def idle_cameras(scene: Any, frames: range, kept: Sequence[Object], treatment: Treatment) -> list[Object]:
    """The director's cameras that no shot will need, once some frames are shot on the `kept` ones and on new ones."""
    named = {*treatment.offered, *(note.camera for note in treatment.notes)}
    start = min(frame_of_cut(scene, frames[0]), frames[0])
    elsewhere = {shot.camera for shot in marked_shots(scene) if shot.first < start or shot.last > frames[-1]}
    needed = {*kept, *elsewhere}
    unused = [camera for camera in directors_cameras(scene) if camera not in needed and camera.name not in named]
    return [camera for camera in unused if not is_changed(scene, camera)]


def reused_cameras(
    scene: Any, setups: Mapping[Object, AnySetup | None], used_setups: Sequence[UsedSetup], frames: range
) -> dict[UsedSetup, Object]:
    """For each used setup that has one, the nearest of some cameras whose setup is much the same.

    A camera in a strip of the user's must keep keys on all the frames that it has them on.
    """
    free = [camera for camera, setup in setups.items() if isinstance(setup, Setup) and _may_be_baked(camera)]
    in_strips = cameras_in_users_strips(scene) if free else set()
    gaps = {}
    for used in used_setups:
        runs = merged(range(frames[run[0]] - Shot.spare, frames[run[-1]] + 1 + Shot.spare) for run in used.runs)
        for camera in free:
            if camera not in in_strips or not uncovered(baked_runs(camera, scene), runs):
                gaps[used, camera] = _gap(setups[camera], used)
    reused: dict[UsedSetup, Object] = {}
    for used, camera in sorted(gaps, key=gaps.__getitem__):
        if gaps[used, camera] < _SAME_SETUP and used not in reused and camera not in reused.values():
            reused[used] = camera
    return reused


def reasons_to_leave(scene: Any, cameras: Sequence[Any], markers: Sequence[Any]) -> dict[Object, str]:
    """Why each of some cameras must not be deleted, for those that must not. The `markers` are about to go."""
    if not cameras:
        return {}
    users = _other_users(scene, cameras, markers)
    for camera in cameras:
        users[camera].update(driven_by_name(camera))
    with temporary(bpy.data.cameras.new, "CamerAI") as data, temporary(bpy.data.objects.new, "CamerAI", data) as new:
        as_made = _settings_of(new)
    reasons = {}
    for camera in cameras:
        if users[camera]:
            reasons[camera] = f"{min(user.name for user in users[camera])} refers to it"
        elif set(camera.users_collection) - {one.collection for one in bpy.data.scenes}:
            reasons[camera] = "you have put it in a collection"
        elif _settings_of(camera) != as_made or camera.camerai.kept_action:
            reasons[camera] = "you have changed its properties"
    return reasons


def remove_cameras(scene: Any, cameras: Sequence[Any]) -> None:
    """One that another scene has too only leaves this one."""
    blocks = []
    for camera in cameras:
        if set(camera.users_scene) - {scene}:
            if camera.name in scene.collection.objects:
                scene.collection.objects.unlink(camera)
            continue
        blocks += [camera, camera.data]
        focus = camera.data.animation_data
        if focus and focus.action and focus.action.users == 1:
            blocks.append(focus.action)
        if (action := camera.camerai.action) and action.users <= 2:  # the camera plays it, and its settings point to it
            blocks.append(action)
    bpy.data.batch_remove(blocks)


def advice_on_leaving(scene: Any, reasons: Mapping[Object, str]) -> list[str]:
    """Notes on the cameras that the present cut shows, and that will stay in the scene without a shot."""
    shown = {shot.camera for shot in marked_shots(scene)}
    left = [camera for camera in directors_cameras(scene) if camera in reasons and camera in shown]
    return [f"{camera.name} is no longer in the cut, and was not deleted since {reasons[camera]}." for camera in left]


def _may_be_baked(camera: Any) -> bool:
    is_shared = len(camera.users_scene) > 1
    return has_whole_bake(camera) and not (is_shared or camera.hide_render or why_not_free(camera))


def _gap(setup: Any, used: UsedSetup) -> float:
    """How far a setup of the same framing and lens is from a used one, as a share of the distance to the actors."""
    if (setup.framing, setup.millimetres) != (used.setup.framing, used.setup.millimetres):
        return np.inf
    eyes = used.setup.eyes(used.shown)
    return float(np.median(length(setup.eyes(used.shown) - eyes) / length(eyes - setup.framing.course[used.shown])))


def _other_users(scene: Any, cameras: Sequence[Any], markers: Sequence[Any]) -> dict[Object, set[Any]]:
    """What refers to each camera or to its data, apart from the edit that is being replaced.

    Blender names only the data-block that holds a reference, so it is asked about a copy of the scene without that
    edit. Any reference that the copy has is a strip's, a driver's or another add-on's.
    """
    with temporary(scene.copy) as copy:
        copy.property_unset("camerai")
        copy.pop("camerai", None)  # Blender 5 leaves an older file's settings among the custom properties too
        for marker, copied in zip(scene.timeline_markers, copy.timeline_markers, strict=True):
            if marker in markers:
                copied.camera = None
        copy.camera = None  # after the markers, since a change to one sets it
        for camera in cameras:
            if camera.name in copy.collection.objects:
                copy.collection.objects.unlink(camera)
        for layer in copy.view_layers:
            _ = layer.objects.active  # reading that has the layer let go of what was unlinked
        found: Any = bpy.data.user_map(subset=[block for camera in cameras for block in (camera, camera.data)])
        users = {}
        for camera in cameras:
            own = {camera, scene, *camera.users_scene, *camera.users_collection}
            others = (found[camera] | found[camera.data]) - own
            users[camera] = {scene if one == copy else one for one in others if not isinstance(one, _OF_THE_INTERFACE)}
    return users


def _settings_of(camera: Any) -> list[Any]:
    """All that can be set on a camera and that no bake sets."""
    data = camera.data
    settings = [changed_settings(holder, ()) for holder in (camera, data, data.dof, data.stereo)]
    unbaked = [{name: value for name, value in one.items() if not name.startswith(_BAKED)} for one in settings]
    custom = set(data.keys()) - {"cycles", *dir(data)}  # the first is Blender's own, in a file from version 4
    return [unbaked, custom, data.dof.focus_object, camera.use_fake_user, data.use_fake_user]
