"""Takes: cameras that film the same shot in clearly different ways, until one of them is kept."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Scene

from ..audit.report import Report, Rival
from ..audit.verdict import demerit
from ..geometry.arrays import runs
from ..shot.intent import Intent
from ..shot.shot import Shot
from ..shot.variations import clearly_differ, variations
from ..support.progress import Work, part
from .camera.choice import copy_of_data, why_not_free
from .camera.hand_keys import forget_hand_keys, keep_hand_keys
from .camera.keys import BAKED_PATHS, remove_keys
from .camera.optic_keys import remove_focus, remove_zoom
from .commit import commit, keep_audit, needs_no_repair
from .data import cache
from .data.curves import all_curves
from .rehearsal import Rehearsal, ShotPlanner
from .saved.callbacks import shot_name, show_camera

_AS_BAKED = "as baked"


def rehearse_takes(shot: Shot) -> Work[dict[str, Rehearsal]]:
    """The takes by the names of their looks. The first is the bake that is there, or else the shot as asked."""
    planner = ShotPlanner(shot)
    takes: dict[str, Rehearsal] = {}
    if planner.is_baked():
        takes[_AS_BAKED] = yield from part(planner.as_it_stands(), 0, 1 / shot.takes)
    for name, varied, look in variations(shot, planner.look, planner.has_keyed_settings):
        new = yield from part(planner.rehearse(varied, look), len(takes) / shot.takes, (len(takes) + 1) / shot.takes)
        if all(_differ(new, old) for old in takes.values()):
            takes[name] = new
        has_nothing_to_vary = new.intent.free is not None and not new.intent.free.any()
        if len(takes) == shot.takes or has_nothing_to_vary:
            break
    return takes


def commit_takes(takes: dict[str, Rehearsal], wanted: int) -> Report:
    """Keys the first take on the shot's camera and the others on copies, and makes the best the scene's camera."""
    first = next(iter(takes.values()))
    if needs_no_repair(first):
        return commit(first)
    with cache.camera_edits():
        written, kept_keys = _write_each(bpy.context.scene, takes)
        ranked = sorted(written, key=lambda take: demerit(take[1]))
        rivals = []
        for rank, (camera, report) in enumerate(ranked, 1):
            camera.camerai.rank = rank
            figures = (report.fully_in_view, report.collisions, report.acceleration, report.verdict, report.score)
            rivals.append(Rival(camera.name, camera.camerai.look, *figures))
        camera, best = ranked[0]
        show_camera(bpy.context.scene, camera)
    notes = tuple(dict.fromkeys([*kept_keys, *best.notes]))
    if len(takes) < wanted:
        notes = (f"Only {len(takes)} of {wanted} takes came out clearly different.", *notes)
    return replace(best, camera=camera.name, takes=tuple(rivals), notes=notes)


def takes_of(scene: Scene, camera: Any) -> list[Any]:
    """All the takes of a camera's shot, best first. It is empty if the camera is the only one."""
    takes: list[Any] = [obj for obj in scene.objects if obj.type == "CAMERA" and shot_name(obj) == shot_name(camera)]
    return sorted(takes, key=lambda take: take.camerai.rank) if len(takes) > 1 else []


def keep_take(scene: Scene, kept: Any) -> list[str]:
    """Deletes a shot's other takes. The kept one gets the shot's name, and replaces them everywhere. Returns notes."""
    name = shot_name(kept)
    notes = []
    for camera in takes_of(scene, kept):
        if camera != kept:
            notes += keep_hand_keys(camera, heir=kept)
            _replace(camera, kept)
    kept.name = name
    kept.camerai.take_name = ""
    return notes


def _differ(first: Rehearsal, second: Rehearsal) -> bool:
    frames = _frames_that_can_differ(first.intent)
    centres = first.excerpt.target.centres[frames]
    return len(centres) > 0 and clearly_differ(first.track.eyes[frames], second.track.eyes[frames], centres)


def _frames_that_can_differ(intent: Intent) -> slice | list[int]:
    """Takes of a repair or a re-bake all meet the same track at both ends of a span, so only its middle half counts."""
    if intent.free is None:
        return slice(None)
    frames: list[int] = []
    for start, stop in runs(intent.free):
        quarter = (stop - start) // 4
        frames += range(start + quarter, stop - quarter)
    return frames


def _write_each(scene: Any, takes: dict[str, Rehearsal]) -> tuple[list[tuple[Any, Report]], list[str]]:
    """Returns each camera with its report, and notes on what became of the cameras that were there."""
    (name, first), *others = takes.items()
    notes = []
    if name == _AS_BAKED:
        keep_audit(scene, first.chosen, first.audit)
        own: Any = first.chosen
        written = [(own, first.audit.report)]
    else:
        report = commit(first)
        own = scene.camera
        written = [(own, report)]
        notes += [note for note in report.notes if note not in first.audit.report.notes]
    for rival in takes_of(scene, own):
        if rival != own and _has_users_work(rival, own):
            rival.camerai.take_name = ""
            notes.append(f"You have worked on the take {rival.name}, so it stays, as a shot of its own.")
    notes += keep_take(scene, own)
    _mark_as_take(own, own.name, name)
    for name, rehearsal in others:
        copy = own.copy()
        copy.name = f"{own.name}, {name}"
        copy.data = copy_of_data(own)
        forget_hand_keys(copy)
        for collection in own.users_collection:
            collection.objects.link(copy)
        _mark_as_take(copy, own.name, name)
        show_camera(scene, copy)
        written.append((copy, commit(rehearsal._replace(chosen=copy))))
    return written, notes


def _has_users_work(take: Any, like: Any) -> bool:
    """Whether a take has constraints, animation or custom properties that the camera it was copied from lacks."""
    paths = {curve.data_path for curve in all_curves(take)} - {curve.data_path for curve in all_curves(like)}
    custom = set(take.keys()) - set(like.keys())
    return bool(why_not_free(take) or paths - set(BAKED_PATHS) or custom)


def _mark_as_take(camera: Any, shot: str, look: str) -> None:
    camera.camerai.take_of = shot
    camera.camerai.take_name = camera.name
    camera.camerai.look = look


def _replace(camera: Any, heir: Any) -> None:
    data = camera.data
    remove_keys(camera)
    remove_focus(camera)
    remove_zoom(camera)
    for collection in camera.users_collection:
        collection.objects.unlink(camera)
    camera.user_remap(heir)
    unused = [data] if data.users == 1 else []
    bpy.data.batch_remove([camera, *unused])
