"""Joins the scene to the pipeline. The panel, the command line and `camerai.api` all come through here."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from .. import pipeline
from ..audit.advice import travel_advice
from ..audit.judge import judge
from ..audit.report import Report
from ..chase.policy import SHIPPED_MODEL, Policy
from ..errors import CameraiError
from ..geometry.arrays import Floats
from ..progress import Work, part
from ..shot import DEFAULT_LENS, Shot, lens_of
from ..take import Take, Track
from .camera import camera_to_write, chosen_camera, fitting, lens_is_animated, marker_advice
from .filming import CameraRecorder, film
from .keys import write_keys, write_pose
from .names import find_object
from .optics import Optics, OpticsReader, read_optics
from .saved_shot import store_report, store_shot
from .survey import Survey, survey
from .timeline import frame_range


class Rehearsal(NamedTuple):
    """A shot that has been planned, filmed with a stand-in and audited, and has yet to be put in the scene."""

    shot: Shot
    chosen: Object | None
    take: Take
    track: Track
    keyed: bool
    report: Report


def bake(shot: Shot) -> Work[Report]:
    """Bakes the shot in the current scene. Nothing is written before the last yield, so stopping leaves no trace."""
    chosen = chosen_camera(bpy.context.scene, shot.camera)
    policy = None if shot.profile else Policy(Path(shot.model or SHIPPED_MODEL))
    strayed: list[Floats] = []
    while True:
        found = yield from part(survey(shot, _planned_optics(chosen, lens_of(shot)), lambda _: strayed), 0, 0.3)
        plan = pipeline.plan(found.take, shot, found.rays, found.bulk, found.objective or policy)
        track = yield from part(plan, 0.3, 0.9)
        if found.take.reach.holds(track.eyes, 1):
            break
        strayed.append(track.eyes)  # to where the set was not gathered, so once more
    found.notes.extend(() if shot.profile else travel_advice(found.take))
    return _commit((yield from part(_rehearse(shot, chosen, found, track, True), 0.9, 1)))


def frame_shot(shot: Shot, frame: int) -> Work[Report]:
    """Poses the camera for one frame of a composed shot, with no keys. The shot's range says how far its ramps are."""
    scene = bpy.context.scene
    chosen, frames = chosen_camera(scene, shot.camera), frame_range(scene, shot.frames)
    ramp = float(np.clip((frame - frames[0]) / max(len(frames) - 1, 1), 0, 1))
    optics = _planned_optics(chosen, lens_of(shot))
    found = yield from survey(replace(shot, frames=(frame, frame)), optics, ramp=(ramp, ramp))
    track = pipeline.frame(shot, found.rays, found.bulk, found.objective)
    return _commit((yield from _rehearse(shot, chosen, found, track, False)))


def audit(shot: Shot) -> Work[Report]:
    """Judges the shot's camera as it is, or without one whatever the scene would render. Nothing is changed."""
    scene = bpy.context.scene
    camera = find_object(scene, shot.camera, "camera") if shot.camera else None
    if not camera and not scene.camera:
        raise CameraiError(f"the scene {scene.name!r} has no active camera; name the one to audit")
    recorder = CameraRecorder(scene, camera)
    found = survey(shot, recorder.record, lambda take: [recorder.footage(take).eyes])
    take, rays, bulk, objective, notes = yield from part(found, 0, 0.7)
    report = yield from part(judge(take, recorder.footage(take), rays, bulk, objective), 0.7, 1)
    return replace(report, notes=(*notes, *report.notes))


def _rehearse(shot: Shot, chosen: Object | None, found: Survey, track: Track, keyed: bool) -> Work[Rehearsal]:
    take = found.take
    footage = film(bpy.context.scene, chosen, fitting(chosen, shot, take, track)[0], take, track)
    report = yield from judge(take, footage, found.rays, found.bulk, found.objective)
    return Rehearsal(shot, chosen, take, track, keyed, replace(report, notes=(*found.notes, *report.notes)))


def _commit(rehearsal: Rehearsal) -> Report:
    """Writes the camera, makes it the scene's, and saves the shot and the report on it."""
    scene: Any = bpy.context.scene
    shot, chosen, take, track, keyed, report = rehearsal
    camera, notes = camera_to_write(scene, chosen, shot, take, track, keyed)
    if keyed:
        write_keys(camera, take, track, scene)
    else:
        write_pose(camera, take, track)
    store_shot(scene, camera, shot)
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    scene.camera = scene.camerai.camera = camera
    notes += marker_advice(scene, camera, range(report.frames[0], report.frames[1] + 1))
    report = replace(report, camera=camera.name, notes=(*notes, *report.notes))
    store_report(camera, report)
    return report


def _planned_optics(camera: Object | None, lens: float | None) -> OpticsReader:
    """The settings that the camera will have once the shot's lens is on it."""
    if camera is None:
        return lambda _: Optics(lens or DEFAULT_LENS)
    read_optics(camera)  # refuses what is no perspective camera, before any time is spent
    change: dict[str, Any] = {"lens": lens} if lens and not lens_is_animated(camera) else {}
    return lambda graph: read_optics(camera.evaluated_get(graph))._replace(**change)
