"""A `Shot`, and its last report, to and from the properties that Blender saves."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ..audit.report import Report, headline
from ..errors import CameraiError
from ..shot import Shot, lens_of
from .names import find_collection
from .properties import COLLECTION_LISTS, PLAIN_SETTINGS
from .saved_profile import as_typed, load_profile, load_roles, load_zones, store_profile, store_roles, store_zones

SETTINGS_FORMAT = 1
_MET = 0.95  # the satisfaction below which the panel says that a constraint gave way


def current_camera(scene: Any) -> Object | None:
    """The camera that the panel shows, unless it has been deleted."""
    camera = scene.camerai.camera
    return camera if camera and scene.objects.get(camera.name) == camera else None


def shown_camera(scene: Any) -> Any:
    """The camera that the panel audits: its own, or else the scene's."""
    return current_camera(scene) or scene.camera


def settings_of(scene: Any, camera: Any) -> Any:
    return camera.camerai if camera else scene.camerai.new_shot


def saved_target(scene: Any, camera: Object | None) -> Object | None:
    target = settings_of(scene, camera).target
    return target if target and scene.objects.get(target.name) == target else None


def load_shot(scene: Any, camera: Object | None, /, **given: Any) -> Shot:
    """The shot on a camera, or the scene's settings for a new one, with some settings given in place of theirs."""
    settings, target = settings_of(scene, camera), saved_target(scene, camera)
    if settings.version > SETTINGS_FORMAT:
        raise CameraiError(f"these settings are from a newer CamerAI (format {settings.version}); update the add-on")
    saved = {
        "target": target.name if target else "",
        "bone": settings.bone if not target or given.get("target", target.name) == target.name else None,
        "camera": camera.name if camera else None,
        "frames": (settings.frame_start, settings.frame_end) if settings.use_range else None,
        "model": bpy.path.abspath(settings.model) or None,
        **{name: as_typed(getattr(settings, name)) for name in PLAIN_SETTINGS},
    }
    for rule in COLLECTION_LISTS:
        saved[rule] = [row.collection.name for row in settings.collections if row.collection and row.rule == rule]
    if "profile" not in given and settings.use_profile:
        saved["profile"] = load_profile(settings.profile)
    if given.get("profile", settings.use_profile) or given.get("zones"):
        saved["zones"] = given.get("zones") or load_zones(settings)
        given["roles"] = load_roles(scene, settings) | dict(given.get("roles", {}))
    shot = Shot(**saved | given)
    return shot if camera or lens_of(shot) else replace(shot, lens=as_typed(scene.camerai.new_lens))


def store_shot(scene: Any, camera: Any, shot: Shot) -> None:
    settings = camera.camerai
    settings.version, settings.target, settings.use_range = (
        SETTINGS_FORMAT,
        scene.objects[shot.target],
        bool(shot.frames),
    )
    if shot.frames:
        settings.frame_start, settings.frame_end = shot.frames
    model = str(Path(shot.model).absolute()) if shot.model else ""
    if model != bpy.path.abspath(settings.model):  # the user's own spelling, relative to the file, stays
        settings.model = model
    for name in PLAIN_SETTINGS:
        setattr(settings, name, getattr(shot, name))
    settings.bone = shot.bone or ""
    settings.collections.clear()
    for rule in COLLECTION_LISTS:
        for name in getattr(shot, rule):
            row = settings.collections.add()
            row.collection, row.rule = find_collection(name), rule
    settings.use_profile = bool(shot.profile)
    if shot.profile:  # a chase leaves them as they are, for the next composed shot
        store_profile(settings.profile, replace(shot.profile, lens=shot.profile.lens and lens_of(shot)))
        store_zones(scene, settings, shot.zones)
        store_roles(scene, settings, shot.roles)


def store_report(camera: Any, report: Report | None) -> None:
    settings = camera.camerai
    settings.verdict = headline(report) if report else ""
    settings.problem = -1
    settings.notes.clear()
    settings.problems.clear()
    settings.outcomes.clear()
    for note in report.notes if report else ():
        settings.notes.add().name = note
    for outcome in report.constraints if report else ():
        line = settings.outcomes.add()
        line.name, line.kind = str(outcome), "met" if outcome.satisfaction >= _MET else "gave_way"
    for problem in report.problems if report else ():
        line = settings.problems.add()
        line.name, line.frame, line.kind = str(problem), problem.first, problem.kind
