"""Takes: cameras that film the same shot in clearly different ways, until one of them is kept."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Scene

from ..audit.report import Report, Rival
from ..progress import Work, part
from ..shot import Shot
from ..variations import clearly_differ, demerit, variations
from .callbacks import show_camera
from .commit import commit
from .keys import remove_focus, remove_keys
from .rehearsal import Rehearsal, Rehearser


def rehearse_takes(shot: Shot) -> Work[dict[str, Rehearsal]]:
    """By their looks. The first is the shot as it was asked for. A set may have room for fewer than were wanted."""
    rehearser, takes = Rehearser(shot), dict[str, Rehearsal]()
    for look, varied in variations(shot):
        new = yield from part(rehearser.rehearse(varied), len(takes) / shot.takes, (len(takes) + 1) / shot.takes)
        if all(clearly_differ(new.track.eyes, old.track.eyes, new.take.target.centres) for old in takes.values()):
            takes[look] = new
        if len(takes) == shot.takes:
            break
    return takes


def commit_takes(takes: dict[str, Rehearsal], wanted: int) -> Report:
    """The first goes on the shot's own camera, and the others on copies of it. The best becomes the scene's."""
    scene: Any = bpy.context.scene
    (look, first), *others = takes.items()
    reports = {look: commit(first)}
    own = scene.camera
    _discard([camera for camera in takes_of(scene, own) if camera != own], own)
    for look, rehearsal in others:
        copy = own.copy()
        copy.name, copy.data, copy.camerai.take_of = f"{own.name}, {look}", own.data.copy(), own
        for collection in own.users_collection:
            collection.objects.link(copy)
        show_camera(scene, copy)
        reports[look] = commit(rehearsal._replace(chosen=copy))
    ranked = sorted(reports.items(), key=lambda entry: demerit(entry[1]))
    for rank, (look, report) in enumerate(ranked, 1):
        settings = scene.objects[report.camera].camerai
        settings.rank, settings.look = rank * bool(others), look
    best = ranked[0][1]
    show_camera(scene, scene.objects[best.camera])
    rivals = tuple(Rival(one.camera, look, one.fully_in_view, one.collisions, one.acceleration) for look, one in ranked)
    few = [f"Only {len(takes)} of {wanted} takes came out clearly different."] * (len(takes) < wanted)
    return replace(best, takes=rivals, notes=(*few, *best.notes))


def takes_of(scene: Scene, camera: Any) -> list[Any]:
    """The camera and its rivals, best first, or nothing where it has none."""
    own = camera.camerai.take_of or camera
    cameras: list[Any] = [obj for obj in scene.objects if obj.type == "CAMERA"]
    takes = [one for one in cameras if own in (one, one.camerai.take_of)]
    return sorted(takes, key=lambda one: one.camerai.rank) if len(takes) > 1 else []


def keep_take(scene: Scene, camera: Any) -> None:
    """It takes the name of the shot's own camera, and its place wherever that was used."""
    name = (camera.camerai.take_of or camera).name
    _discard([one for one in takes_of(scene, camera) if one != camera], camera)
    camera.name, camera.camerai.rank = name, 0


def _discard(cameras: Sequence[Any], heir: Any) -> None:
    heir.camerai.take_of = None
    for camera in cameras:
        data = camera.data
        remove_keys(camera)
        remove_focus(camera)
        for collection in camera.users_collection:
            collection.objects.unlink(camera)
        camera.user_remap(heir)
        bpy.data.batch_remove([camera, *[data] * (data.users == 1)])
