"""Reads the scene for one shot. It is the only way from the scene to the planner and the audit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np

from ..audit.footage import Footage
from ..geometry.arrays import Ints
from ..geometry.rays.caster import Casters
from ..geometry.reach import Reach
from ..picture.corners import with_corners_unburied
from ..picture.rooms import ceilings
from ..scene.excerpt import Excerpt
from ..scene.frame_runs import frames_in
from ..shot.direction import Direction, zoomed
from ..shot.shot import Shot
from ..shot.zones import Zone
from ..style.adapting import LearnedStyle
from ..support.progress import Work
from .camera.reading import CameraReader
from .camera.shot_list import Timing
from .capture import cache
from .capture.cast import Cast, find_cast
from .capture.excerpting import excerpt_of
from .capture.markers import breaks_of, events_of, marker_zones
from .capture.scene_advice import scene_advice
from .capture.trees import casters_of


class Reading(NamedTuple):
    """What the timeline shows of a shot.

    `footage` is that of the camera under audit or repair, and `zones` are the shot's own or those made from markers.
    """

    excerpt: Excerpt
    shown: range
    direction: Direction
    zones: Sequence[Zone]
    style: LearnedStyle | None
    footage: Footage | None

    def only(self, rows: Ints) -> "Reading":
        footage = self.footage.only(rows) if self.footage else None
        return self._replace(excerpt=self.excerpt.only(rows), direction=self.direction.only(rows), footage=footage)


class Survey(NamedTuple):
    """A reading whose excerpt has its obstacles, casters on those, and notes for the user."""

    reading: Reading
    casters: Casters
    notes: list[str]


def survey(
    shot: Shot,
    timing: Timing,
    camera: CameraReader,
    reach_of: Callable[[Reading], Reach],
    cut: str = "",
    cast: Cast | None = None,
) -> Work[Survey]:
    """`reach_of` says where obstacles are needed. A recording for a style has something to `cut` its segments by.

    The `cast` is the shot's own, unless one is given.
    """
    scene = bpy.context.scene
    style = LearnedStyle.load(Path(shot.style)) if shot.style else None
    if cut == "marker" or (style and not shot.zones):
        shot = replace(shot, zones=[zone for zone in marker_zones(scene) if not style or zone.category in style.habits])
    has_segments = bool(cut or style)
    cast = cast or find_cast(scene, shot, zones_count=not has_segments)
    events = events_of(scene, shot, timing.frames) if has_segments else {}
    breaks = breaks_of(scene, shot, timing, cut or ("zone" if shot.zones else "time")) if has_segments else ()

    def reading_of(excerpt: Excerpt, direction: Direction) -> Reading:
        excerpt = replace(excerpt, events=events, breaks=breaks, zones=_held_in_spare_frames(excerpt, timing))
        if camera.zoom_start:
            direction = zoomed(direction, camera.zoom_start, shot, excerpt, timing.shown)
        footage = camera.filmed.footage(excerpt) if camera.filmed else None
        reading = Reading(excerpt, timing.shown, direction, shot.zones, style, footage)
        return reading.only(np.subtract(timing.planned, timing.frames[0])) if len(timing.planned_runs) > 1 else reading

    def reach_of_bare(excerpt: Excerpt, direction: Direction) -> Reach:
        return reach_of(reading_of(excerpt, direction))

    capture = cache.current_capture()
    excerpting = excerpt_of(capture, cast, shot, timing.frames, camera, reach_of_bare)
    excerpt, direction, notes = yield from cache.as_own_edits(excerpting)
    casters = casters_of(capture, excerpt)
    reading = reading_of(excerpt, direction)
    excerpt = with_corners_unburied(reading.excerpt, casters.bulk)
    reading = reading._replace(excerpt=replace(excerpt, ceiling=ceilings(excerpt, casters.bulk)))
    return Survey(reading, casters, [*scene_advice(excerpt), *cast.notes, *notes])


def _held_in_spare_frames(excerpt: Excerpt, timing: Timing) -> list[np.ndarray]:
    """Who is in each zone. Nobody enters or leaves in frames that are not shown, so those change no profile."""
    shown = np.array(frames_in(timing.shown_runs or [timing.shown]))
    midpoints = (shown[:-1] + shown[1:]) / 2
    nearest_shown = shown[np.searchsorted(midpoints, timing.frames)] - timing.frames[0]
    return [members[:, nearest_shown.clip(0, len(timing.frames) - 1)] for members in excerpt.zones]
