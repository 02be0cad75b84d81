"""Takes: cameras that film the same shot in clearly different ways, until one of them is kept."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Scene

from ..audit.ranking import demerit
from ..audit.report import Report, Rival
from ..shot.shot import Shot
from ..shot.variations import clearly_differ, variations
from ..support.progress import Work, part
from .camera.keys import remove_focus, remove_keys
from .commit import commit
from .rehearsal import Rehearsal, Rehearser
from .saved.callbacks import shot_name, show_camera
from .saved.report import store_audit

_AS_BAKED = "as baked"


def rehearse_takes(shot: Shot) -> Work[dict[str, Rehearsal]]:
    """By their looks. The first is the bake that is there, or else the shot as asked."""
    rehearser, takes = Rehearser(shot), dict[str, Rehearsal]()
    for look, varied in variations(shot):
        new = yield from part(rehearser.rehearse(varied), len(takes) / shot.takes, (len(takes) + 1) / shot.takes)
        if not takes and rehearser.is_baked():
            takes[_AS_BAKED] = yield from part(rehearser.as_it_stands(), 1 / shot.takes, 1 / shot.takes)
        if all(clearly_differ(new.track.eyes, old.track.eyes, new.excerpt.target.centres) for old in takes.values()):
            takes[look] = new
        if len(takes) == shot.takes:
            break
    return takes


def commit_takes(takes: dict[str, Rehearsal], wanted: int) -> Report:
    """The first is on the shot's own camera, and the others go on copies of it. The best becomes the scene's."""
    scene: Any = bpy.context.scene
    (look, first), *others = takes.items()
    if look == _AS_BAKED:
        store_audit(first.chosen, first.audit)
    reports = {look: first.audit.report if look == _AS_BAKED else commit(first)}
    cameras: dict[str, Any] = {look: (own := first.chosen if look == _AS_BAKED else scene.camera)}
    keep_take(scene, own)
    _enlist(own, own.name, look)
    for look, rehearsal in others:
        cameras[look] = copy = own.copy()
        copy.name, copy.data = f"{own.name}, {look}", own.data.copy()
        for collection in own.users_collection:
            collection.objects.link(copy)
        _enlist(copy, own.name, look)
        show_camera(scene, copy)
        reports[look] = commit(rehearsal._replace(chosen=copy))
    ranked, rivals = sorted(reports, key=lambda look: demerit(reports[look])), []
    for rank, look in enumerate(ranked, 1):
        camera, report = cameras[look], reports[look]
        camera.camerai.rank = rank
        rivals.append(Rival(camera.name, look, report.fully_in_view, report.collisions, report.acceleration))
    show_camera(scene, cameras[ranked[0]])
    best, few = reports[ranked[0]], [f"Only {len(takes)} of {wanted} takes came out clearly different."]
    notes = (*few[: len(takes) < wanted], *best.notes)
    return replace(best, camera=rivals[0].camera, takes=tuple(rivals), notes=notes)


def takes_of(scene: Scene, camera: Any) -> list[Any]:
    """The camera and its rivals, best first, or nothing where it has none."""
    takes: list[Any] = [obj for obj in scene.objects if obj.type == "CAMERA" and shot_name(obj) == shot_name(camera)]
    return sorted(takes, key=lambda one: one.camerai.rank) if len(takes) > 1 else []


def keep_take(scene: Scene, kept: Any) -> None:
    """It gets the shot's name, and the others' places wherever they were used."""
    name = shot_name(kept)
    for camera in [one for one in takes_of(scene, kept) if one != kept]:
        data = camera.data
        remove_keys(camera)
        remove_focus(camera)
        for collection in camera.users_collection:
            collection.objects.unlink(camera)
        camera.user_remap(kept)
        bpy.data.batch_remove([camera, *[data] * (data.users == 1)])
    kept.name, kept.camerai.take_name = name, ""


def _enlist(camera: Any, shot: str, look: str) -> None:
    camera.camerai.take_of, camera.camerai.take_name, camera.camerai.look = shot, camera.name, look
