"""Turns a shot and a survey of the scene into all that the planner and the audit are given."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import bpy
from bpy.types import Object

from ..audit.footage import Footage
from ..geometry.arrays import Floats
from ..geometry.rays.caster import Casters
from ..geometry.reach import Reach
from ..goals.composition.objective import Objective
from ..plan.reach import reach_of
from ..scene.excerpt import Excerpt
from ..shot.direction import Direction
from ..shot.intent import Intent, resolve
from ..shot.shot import Shot
from ..shot.variations import AS_ASKED, Look
from ..support.errors import CameraiError
from ..support.progress import Work
from .camera.choice import planned_optics
from .camera.reading import CameraReader, FootageRecorder
from .camera.timing import timing_to_audit
from .data.names import find_camera
from .saved.shot import load_look, settings_of
from .survey import Reading, Survey, survey


class Resolved(NamedTuple):
    """A shot in its scene. Only a composed shot has an objective."""

    excerpt: Excerpt
    intent: Intent
    direction: Direction
    casters: Casters
    objective: Objective | None
    notes: list[str]


def resolved(shot: Shot, found: Survey, look: Look = AS_ASKED) -> Resolved:
    reading = found.reading
    intent = _intent_of(shot, reading, look)
    notes = list(found.notes)
    if reading.style:
        notes += reading.style.advice(reading.excerpt, intent.spans)
    objective = Objective(reading.excerpt, intent, found.casters.bulk) if intent.spans else None
    return Resolved(reading.excerpt, intent, reading.direction, found.casters, objective, notes)


def reach_for(shot: Shot, look: Look, reading: Reading, tracks: Sequence[Floats] = ()) -> Reach:
    """Where obstacles matter to the shot, to the camera that was read, and to some more tracks (n, 3)."""
    filmed = [reading.footage.eyes] if reading.footage else []
    return reach_of(reading.excerpt, _intent_of(shot, reading, look), [*filmed, *tracks])


def reader_for_bake(shot: Shot, camera: Object | None) -> CameraReader:
    """What reads the camera that a shot will go on, or stands in for a new one. A repair also films its original."""
    scene = bpy.context.scene
    original = FootageRecorder(scene, find_camera(scene, shot.repair)) if shot.repair else None
    return CameraReader(scene, original, planned_optics(scene, camera, shot), settings_of(scene, camera))


def follow(shot: Shot, cut: str = "") -> Work[tuple[Resolved, Footage]]:
    """Resolves the shot for its camera as it is or, without one, for whatever the scene would render."""
    scene = bpy.context.scene
    camera = find_camera(scene, shot.camera) if shot.camera else None
    timing = timing_to_audit(scene, shot, camera)
    if not camera and not scene.camera:
        raise CameraiError(f"the scene {scene.name!r} has no active camera; name one")
    look = load_look(camera or scene.camera)
    settings = getattr(camera or scene.camera, "camerai", None)  # an audit does not register the settings
    reader = CameraReader(scene, filmed=FootageRecorder(scene, camera), settings=settings)
    found = yield from survey(shot, timing, reader, partial(reach_for, shot, look), cut)
    return resolved(shot, found, look), found.reading.footage


def _intent_of(shot: Shot, reading: Reading, look: Look) -> Intent:
    adapt = reading.style.adapt if reading.style else None
    return resolve(replace(shot, zones=reading.zones), reading.excerpt, reading.direction, reading.shown, look, adapt)
