"""Reads the scene for one shot, and resolves the shot in it. It is the planner's and the audit's only way in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ..audit.footage import Footage
from ..geometry.arrays import Floats, Ints
from ..geometry.rays.caster import Casters
from ..geometry.reach import Reach
from ..goals.composition.objective import Objective
from ..picture.corners import with_corners_unburied
from ..picture.rooms import ceilings
from ..plan.reach import reach_of
from ..scene.excerpt import Excerpt
from ..scene.frame_runs import frames_in, nearest_among
from ..shot.direction import Direction, zoomed
from ..shot.intent import Intent, resolve
from ..shot.shot import Shot
from ..shot.variations import AS_ASKED, Look
from ..shot.zones import Zone
from ..style.adapting import LearnedStyle
from ..support.errors import CameraiError
from ..support.progress import Work
from .camera.choice import planned_optics
from .camera.timing import Timing, timing_to_bake
from .capture.cameras import CameraReader
from .capture.cast import Cast, find_cast
from .capture.excerpting import excerpt_of
from .capture.scene_advice import scene_advice
from .capture.trees import casters_of
from .capture.zones import breaks_of, events_of, marker_zones
from .data import cache
from .data.names import find_camera
from .saved.shot import load_look, settings_of


class Survey(NamedTuple):
    """What the timeline shows of a shot, with casters on its obstacles once it has those, and notes for the user.

    `footage` is that of the camera under audit or repair, and `zones` are the shot's own or those made from markers.
    """

    excerpt: Excerpt
    shown: range
    direction: Direction
    zones: Sequence[Zone]
    style: LearnedStyle | None
    footage: Footage | None
    casters: Casters | None = None
    notes: Sequence[str] = ()

    def only(self, rows: Ints) -> "Survey":
        footage = self.footage.only(rows) if self.footage else None
        return self._replace(excerpt=self.excerpt.only(rows), direction=self.direction.only(rows), footage=footage)


def survey(
    shot: Shot,
    timing: Timing,
    camera: CameraReader,
    reach_of: Callable[[Survey], Reach],
    cut: str = "",
    cast: Cast | None = None,
) -> Work[Survey]:
    """Reads the scene for a shot, with its own `cast` unless one is given.

    `reach_of` says where obstacles are needed. A recording for a learned style has something to `cut` its segments by.
    """
    scene = bpy.context.scene
    style = LearnedStyle.load(Path(shot.style)) if shot.style else None
    if cut == "marker" or (style and not shot.zones):
        shot = replace(shot, zones=[zone for zone in marker_zones(scene) if not style or zone.category in style.habits])
    has_segments = bool(cut or style)
    cast = cast or find_cast(scene, shot, zones_count=not has_segments)
    events = events_of(scene, shot, timing.frames) if has_segments else {}
    breaks = breaks_of(scene, shot, timing, cut or ("zone" if shot.zones else "time")) if has_segments else ()

    def survey_of(excerpt: Excerpt, direction: Direction) -> Survey:
        excerpt = replace(excerpt, events=events, breaks=breaks, zones=_held_in_spare_frames(excerpt, timing))
        if camera.planned and camera.planned.zooms:
            direction = zoomed(direction, camera.optics[0].lens, shot, excerpt, timing.shown)
        footage = camera.footage(excerpt) if camera.filmed else None
        found = Survey(excerpt, timing.shown, direction, shot.zones, style, footage)
        has_gaps = len(timing.planned_runs) > 1
        return found.only(np.subtract(frames_in(timing.planned_runs), timing.frames[0])) if has_gaps else found

    capture = cache.current_capture()
    excerpting = excerpt_of(capture, cast, shot, timing.frames, camera, lambda *bare: reach_of(survey_of(*bare)))
    excerpt, direction, notes = yield from cache.as_own_edits(excerpting)
    casters = casters_of(capture, excerpt)
    found = survey_of(excerpt, direction)
    excerpt = with_corners_unburied(found.excerpt, casters.bulk)
    excerpt = replace(excerpt, ceiling=ceilings(excerpt, casters.bulk))
    return found._replace(excerpt=excerpt, casters=casters, notes=[*scene_advice(excerpt), *cast.notes, *notes])


def _held_in_spare_frames(excerpt: Excerpt, timing: Timing) -> list[np.ndarray]:
    """Who is in each zone. Nobody enters or leaves in frames that are not shown, so those change no profile."""
    shown = np.array(frames_in(timing.shown_runs or [timing.shown]))
    nearest_shown = nearest_among(shown, timing.frames) - timing.frames[0]
    return [members[:, nearest_shown.clip(0, len(timing.frames) - 1)] for members in excerpt.zones]


class Resolved(NamedTuple):
    """A shot in its scene. Only a composed shot has an objective."""

    excerpt: Excerpt
    intent: Intent
    direction: Direction
    casters: Casters
    objective: Objective | None
    notes: list[str]


def resolved(shot: Shot, found: Survey, look: Look = AS_ASKED) -> Resolved:
    intent = _intent_of(shot, found, look)
    notes = list(found.notes)
    if found.style:
        notes += found.style.advice(found.excerpt, intent.periods)
    objective = Objective(found.excerpt, intent, found.casters.bulk) if intent.periods else None
    return Resolved(found.excerpt, intent, found.direction, found.casters, objective, notes)


def reach_for(shot: Shot, look: Look, found: Survey, tracks: Sequence[Floats] = ()) -> Reach:
    """Where obstacles matter to the shot, to the camera that was read, and to some more tracks (n, 3)."""
    filmed = [found.footage.eyes] if found.footage else []
    return reach_of(found.excerpt, _intent_of(shot, found, look), [*filmed, *tracks])


def reader_for_bake(shot: Shot, camera: Object | None) -> CameraReader:
    """What reads the camera that a shot will go on, or stands in for a new one. A repair also films its original."""
    scene = bpy.context.scene
    original = find_camera(scene, shot.repair) if shot.repair else None
    return CameraReader(original, planned_optics(scene, camera, shot), settings_of(scene, camera))


def follow(shot: Shot, cut: str = "") -> Work[tuple[Resolved, Footage]]:
    """Resolves the shot for its camera as it is or, without one, for whatever the scene would render."""
    scene = bpy.context.scene
    camera = find_camera(scene, shot.camera) if shot.camera else None
    timing = timing_to_bake(scene, replace(shot, bind=False, spare=0), camera)
    if not camera and not scene.camera:
        raise CameraiError(f"the scene {scene.name!r} has no active camera; name one")
    look = load_look(camera or scene.camera)
    settings = getattr(camera or scene.camera, "camerai", None)  # an audit does not register the settings
    reader = CameraReader(filmed=camera or scene, settings=settings)
    found = yield from survey(shot, timing, reader, partial(reach_for, shot, look), cut)
    return resolved(shot, found, look), found.footage


def _intent_of(shot: Shot, found: Survey, look: Look) -> Intent:
    adapt = found.style.adapt if found.style else None
    return resolve(replace(shot, zones=found.zones), found.excerpt, found.direction, found.shown, look, adapt)
