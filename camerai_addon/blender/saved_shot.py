"""A `Shot`, and its last report, to and from the properties that Blender saves."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object

from ..audit.report import Report, headline
from ..errors import CameraiError
from ..shot import Shot
from .properties import PLAIN_SETTINGS

SETTINGS_FORMAT = 1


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


def load_shot(scene: Any, camera: Object | None) -> Shot:
    """The shot on a camera, or the scene's settings for a new one."""
    settings, target = settings_of(scene, camera), saved_target(scene, camera)
    if settings.version > SETTINGS_FORMAT:
        raise CameraiError(f"these settings are from a newer CamerAI (format {settings.version}); update the add-on")
    return Shot(
        target=target.name if target else "",
        camera=camera.name if camera else None,
        frames=(settings.frame_start, settings.frame_end) if settings.use_range else None,
        lens=None if camera else _as_typed(scene.camerai.new_lens),
        model=bpy.path.abspath(settings.model) or None,
        **{name: _as_typed(getattr(settings, name)) for name in PLAIN_SETTINGS},
    )


def store_shot(camera: Any, shot: Shot, target: Object) -> None:
    settings = camera.camerai
    settings.version, settings.target, settings.use_range = SETTINGS_FORMAT, target, shot.frames is not None
    if shot.frames:
        settings.frame_start, settings.frame_end = shot.frames
    model = str(Path(shot.model).absolute()) if shot.model else ""
    if model != bpy.path.abspath(settings.model):  # the user's own spelling, relative to the file, stays
        settings.model = model
    for name in PLAIN_SETTINGS:
        setattr(settings, name, getattr(shot, name))


def store_report(camera: Any, report: Report | None) -> None:
    settings = camera.camerai
    settings.verdict = headline(report) if report else ""
    settings.problem = -1
    settings.notes.clear()
    settings.problems.clear()
    for note in report.notes if report else ():
        settings.notes.add().name = note
    for problem in report.problems if report else ():
        line = settings.problems.add()
        line.name, line.frame, line.kind = str(problem), problem.first, problem.kind


def _as_typed(value: Any) -> Any:
    """Blender keeps single precision. Rounding that off makes a saved 3.3 bake the same keys as a typed one."""
    return float(f"{value:.7g}") if isinstance(value, float) else value
