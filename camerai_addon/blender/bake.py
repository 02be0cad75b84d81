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
from ..composition.objective import Objective
from ..errors import CameraiError
from ..geometry.rays import RayCaster
from ..progress import Work, finish, part
from ..shot import DEFAULT_LENS, Shot, lens_of
from ..take import Take
from .bvh import BlenderTree
from .camera import camera_to_write, chosen_camera, lens_is_animated, marker_advice
from .capture import capture
from .cast import find_cast
from .filming import CameraRecorder, film
from .keys import write_keys, write_pose
from .names import find_object
from .optics import Optics, OpticsReader, read_optics
from .saved_shot import store_report, store_shot
from .timeline import frame_range


class Survey(NamedTuple):
    """The scene as the stages know it. Only a composed shot has an objective."""

    take: Take
    rays: RayCaster
    bulk: RayCaster
    objective: Objective | None
    notes: list[str]


def bake(shot: Shot) -> Work[Report]:
    """Bakes the shot in the current scene. Nothing is written before the last yield, so stopping leaves no trace."""
    scene = bpy.context.scene
    chosen = chosen_camera(scene, shot.camera)
    policy = None if shot.profile else Policy(Path(shot.model or SHIPPED_MODEL))
    found = yield from part(survey(shot, _planned_optics(chosen, lens_of(shot))), 0, 0.3)
    track = yield from part(pipeline.plan(found.take, shot, found.rays, found.bulk, found.objective or policy), 0.3, 1)

    camera, notes = camera_to_write(scene, chosen, shot, found.take, track)
    write_keys(camera, found.take, track, scene)
    return _conclude(scene, camera, shot, found, [*notes, *(() if shot.profile else travel_advice(found.take))])


def frame_shot(shot: Shot, frame: int) -> Work[Report]:
    """Poses the camera for one frame of a composed shot, with no keys. The shot's range says how far its ramps are."""
    scene = bpy.context.scene
    chosen, frames = chosen_camera(scene, shot.camera), frame_range(scene, shot.frames)
    ramp = float(np.clip((frame - frames[0]) / max(len(frames) - 1, 1), 0, 1))
    optics = _planned_optics(chosen, lens_of(shot))
    found = yield from survey(replace(shot, frames=(frame, frame)), optics, (ramp, ramp))
    track = pipeline.frame(shot, found.rays, found.bulk, found.objective)

    camera, notes = camera_to_write(scene, chosen, shot, found.take, track, keyed=False)
    write_pose(camera, found.take, track)
    return _conclude(scene, camera, shot, found, notes)


def audit(shot: Shot) -> Work[Report]:
    """Judges the shot's camera as it is, or without one whatever the scene would render. Nothing is changed."""
    scene = bpy.context.scene
    camera = find_object(scene, shot.camera, "camera") if shot.camera else None
    if not camera and not scene.camera:
        raise CameraiError(f"the scene {scene.name!r} has no active camera; name the one to audit")
    recorder = CameraRecorder(scene, camera)
    take, rays, bulk, objective, notes = yield from part(survey(shot, recorder.record), 0, 0.7)
    report = yield from part(judge(take, recorder.footage(take), rays, bulk, objective), 0.7, 1)
    return replace(report, notes=(*notes, *report.notes))


def survey(shot: Shot, optics_now: OpticsReader, ramp: tuple[float, float] = (0, 1)) -> Work[Survey]:
    cast = find_cast(bpy.context.scene, shot)
    take = yield from capture(cast, shot, optics_now)
    rays = RayCaster(take.obstacles, BlenderTree, take.fps)
    bulk = pipeline.bulk_caster(take, rays)
    take = take.unburied(bulk)
    objective = Objective(take, shot.profile, shot.zones, shot.zone_delay, ramp) if shot.profile else None
    return Survey(take, rays, bulk, objective, cast.notes)


def _conclude(scene: Any, camera: Object, shot: Shot, found: Survey, notes: list[str]) -> Report:
    """Makes the camera the scene's, audits it as Blender evaluates it, and saves the shot and the report on it."""
    store_shot(scene, camera, shot)
    footage = film(scene, camera, found.take)
    scene.camera = scene.camerai.camera = camera
    report = finish(judge(found.take, footage, found.rays, found.bulk, found.objective))
    markers = marker_advice(scene, camera, range(report.frames[0], report.frames[1] + 1))
    report = replace(report, notes=(*found.notes, *notes, *markers, *report.notes))
    store_report(camera, report)
    return report


def _planned_optics(camera: Object | None, lens: float | None) -> OpticsReader:
    """The settings that the camera will have once the shot's lens is on it."""
    if camera is None:
        return lambda _: Optics(lens or DEFAULT_LENS)
    read_optics(camera)  # refuses what is no perspective camera, before any time is spent
    change: dict[str, Any] = {"lens": lens} if lens and not lens_is_animated(camera) else {}
    return lambda graph: read_optics(camera.evaluated_get(graph))._replace(**change)
