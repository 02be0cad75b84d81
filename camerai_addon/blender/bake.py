"""Joins the scene to the pipeline. The panel, the command line and `camerai.api` all come through here."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from ..audit.advice import travel_advice
from ..audit.judge import judge
from ..audit.report import Report
from ..chase.policy import SHIPPED_MODEL, Policy
from ..errors import CameraiError
from ..geometry.rays import RayCaster
from ..pipeline import plan
from ..progress import Work, finish, part
from ..shot import DEFAULT_LENS, Shot
from ..take import Take
from .bvh import BlenderTree
from .callbacks import can_be_target
from .camera import camera_to_write, chosen_camera, lens_is_animated, marker_advice
from .capture import capture
from .character import Character, find_character
from .filming import CameraRecorder
from .keys import write_keys
from .names import find_object
from .optics import Optics, OpticsReader, read_optics
from .saved_shot import store_report, store_shot
from .timeline import frame_range, visiting


def bake(shot: Shot) -> Work[Report]:
    """Bakes the shot in the current scene. Nothing is written before the last yield, so stopping leaves no trace."""
    scene: Any = bpy.context.scene
    target, chosen = _target(scene, shot), chosen_camera(scene, shot.camera)
    character, policy = find_character(scene, target), Policy(Path(shot.model or SHIPPED_MODEL))
    take, rays = yield from part(_survey(character, shot, _planned_optics(chosen, shot.lens)), 0, 0.3)
    track = yield from part(plan(take, shot, rays, policy), 0.3, 1)

    camera, notes = camera_to_write(scene, chosen, shot, take, track)
    write_keys(camera, take, track, scene)
    store_shot(camera, shot, target)
    frames, recorder = frame_range(scene, shot.frames), CameraRecorder(scene, camera)
    with visiting(scene, bpy.context.view_layer):
        graph = bpy.context.evaluated_depsgraph_get()
        for frame in frames:
            scene.frame_set(frame)
            recorder.record(graph)
    scene.camera = scene.camerai.camera = camera

    report = finish(judge(take, recorder.footage(take), rays))
    report = replace(report, notes=(*notes, *marker_advice(scene, camera, frames), *travel_advice(take), *report.notes))
    store_report(camera, report)
    return report


def audit(shot: Shot) -> Work[Report]:
    """Judges the shot's camera as it is, or without one whatever the scene would render. Nothing is changed."""
    scene = bpy.context.scene
    character = find_character(scene, _target(scene, shot))
    camera = find_object(scene, shot.camera, "camera") if shot.camera else None
    if not camera and not scene.camera:
        raise CameraiError(f"the scene {scene.name!r} has no active camera; name the one to audit")
    recorder = CameraRecorder(scene, camera)
    take, rays = yield from part(_survey(character, shot, recorder.record), 0, 0.7)
    return (yield from part(judge(take, recorder.footage(take), rays), 0.7, 1))


def _target(scene: Scene, shot: Shot) -> Object:
    if not shot.target:
        raise CameraiError("no target was given, and none is saved with the camera")
    target = find_object(scene, shot.target, "target")
    if not can_be_target(target):
        raise CameraiError(f"the target {target.name!r} is a {target.type.lower()}, which has no body to follow")
    return target


def _survey(character: Character, shot: Shot, optics_now: OpticsReader) -> Work[tuple[Take, RayCaster]]:
    take = yield from capture(character, shot, optics_now)
    rays = RayCaster(take.obstacles, BlenderTree, take.fps)
    return take.unburied(rays), rays


def _planned_optics(camera: Object | None, lens: float | None) -> OpticsReader:
    """The settings that the camera will have once the shot's lens is on it."""
    if camera is None:
        return lambda _: Optics(lens or DEFAULT_LENS)
    read_optics(camera)  # refuses what is no perspective camera, before any time is spent
    change: dict[str, Any] = {"lens": lens} if lens and not lens_is_animated(camera) else {}
    return lambda graph: read_optics(camera.evaluated_get(graph))._replace(**change)
