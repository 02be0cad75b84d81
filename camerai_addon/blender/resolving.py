"""From a shot and a survey of the scene to all that the planner and the audit are given."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import bpy

from ..audit.footage import Footage
from ..geometry.arrays import Floats
from ..geometry.rays.caster import RayCaster
from ..geometry.reach import Reach
from ..goals.composition.objective import Objective
from ..plan.reach import reach_of
from ..scene.excerpt import Excerpt
from ..shot.direction import Direction
from ..shot.intent import Intent, resolve
from ..shot.shot import Shot
from ..style.adapting import Style
from ..support.progress import Work
from .camera.shot_list import marked_frames
from .data.names import find_camera
from .data.timeline import frame_range
from .survey import Reading, Survey, survey_for_audit


class Resolved(NamedTuple):
    """A shot in its scene. Only a composed shot has an objective."""

    excerpt: Excerpt
    intent: Intent
    direction: Direction
    rays: RayCaster
    bulk: RayCaster
    objective: Objective | None
    notes: list[str]


def intent_of(shot: Shot, reading: Reading, ramp: tuple[float, float] = (0, 1)) -> Intent:
    """The shot's intent, with the profiles that its style picks."""
    intent = resolve(replace(shot, zones=reading.zones), reading.excerpt, reading.direction, ramp)
    if not shot.style:
        return intent
    return replace(intent, spans=Style.load(Path(shot.style)).adapt(reading.excerpt, intent.zones, intent.spans))


def reach_for(shot: Shot, reading: Reading, tracks: Sequence[Floats] = ()) -> Reach:
    """Where obstacles matter to the shot, to the camera that was read, and to some more tracks (n, 3)."""
    filmed = [reading.footage.eyes] if reading.footage else []
    return reach_of(reading.excerpt, intent_of(shot, reading), [*filmed, *tracks])


def resolved(shot: Shot, found: Survey, ramp: tuple[float, float] = (0, 1)) -> Resolved:
    excerpt = found.reading.excerpt
    intent = intent_of(shot, found.reading, ramp)
    notes = list(found.notes)
    if shot.style:
        notes += Style.load(Path(shot.style)).advice(excerpt, intent.spans)
    objective = Objective(excerpt, intent) if intent.spans else None
    return Resolved(excerpt, intent, found.reading.direction, found.rays, found.bulk, objective, notes)


def follow(shot: Shot, cut: str = "") -> Work[tuple[Resolved, Footage]]:
    """Resolves the shot for its camera as it is or, without one, for whatever the scene would render."""
    scene = bpy.context.scene
    camera = find_camera(scene, shot.camera) if shot.camera else None
    frames = frame_range(scene, shot.frames or marked_frames(scene, camera))
    found = yield from survey_for_audit(shot, frames, camera, lambda reading: reach_for(shot, reading), cut)
    return resolved(shot, found), found.reading.footage
