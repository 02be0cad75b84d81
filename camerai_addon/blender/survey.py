"""Reads the scene for one shot. It is the only way from the scene to the stages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Depsgraph, Object

from ..audit.footage import Footage
from ..geometry.rays.caster import RayCaster
from ..geometry.reach import Reach
from ..scene.excerpt import Excerpt
from ..shot.direction import Direction
from ..shot.shot import Shot, lens_of
from ..shot.zones import Zone
from ..style.adapting import Style
from ..support.errors import CameraiError
from ..support.progress import Work
from ..visibility.corners import with_corners_unburied
from .camera.choice import planned_optics
from .camera.filming import CameraRecorder
from .camera.optics import Optics, OpticsReader
from .capture.bvh import BlenderTree
from .capture.capture import capture
from .capture.cast import find_cast
from .capture.markers import breaks_of, events_of, marker_zones
from .capture.scene_advice import scene_advice
from .data.names import find_camera
from .saved.shot import settings_of


class Reading(NamedTuple):
    """What the timeline shows of a shot.

    `footage` is that of the camera under audit or repair, and `zones` are the shot's own or those made from markers.
    """

    excerpt: Excerpt
    direction: Direction
    zones: Sequence[Zone]
    footage: Footage | None


class Survey(NamedTuple):
    """A reading whose excerpt has its obstacles. `rays` gives exact clearances, and `bulk` casts large batches."""

    reading: Reading
    rays: RayCaster
    bulk: RayCaster
    notes: list[str]


# Says where obstacles are needed. The excerpt that it is given has none yet.
ReachOf = Callable[[Reading], Reach]


def survey_for_bake(shot: Shot, frames: range, camera: Object | None, reach_of: ReachOf) -> Work[Survey]:
    """Surveys the scene for a shot that will go on a camera, or on a new one. A repair has its original's footage."""
    scene = bpy.context.scene
    planned = planned_optics(camera, lens_of(shot))
    original = CameraRecorder(scene, find_camera(scene, shot.repair)) if shot.repair else None

    def optics_now(graph: Depsgraph) -> Optics:
        if original:
            original.record(graph)
        return planned(graph)

    return _survey(shot, frames, optics_now, original, reach_of, settings_of(scene, camera))


def survey_for_audit(
    shot: Shot, frames: range, camera: Object | None, reach_of: ReachOf, cut: str = ""
) -> Work[Survey]:
    """Surveys the scene for a camera as it is or, without one, for whatever the scene would render.

    A recording for a style has something to `cut` its segments by.
    """
    scene = bpy.context.scene
    if not camera and not scene.camera:
        raise CameraiError(f"the scene {scene.name!r} has no active camera; name one")
    recorder = CameraRecorder(scene, camera)
    return _survey(shot, frames, recorder.record, recorder, reach_of, cut=cut)


def _survey(
    shot: Shot,
    frames: range,
    optics_now: OpticsReader,
    recorder: CameraRecorder | None,
    reach_of: ReachOf,
    settings: Any = None,
    cut: str = "",
) -> Work[Survey]:
    scene = bpy.context.scene
    style = Style.load(Path(shot.style)) if shot.style else None
    shot = replace(shot, frames=(frames[0], frames[-1]))
    if cut == "marker" or (style and not shot.zones):
        shot = replace(shot, zones=[zone for zone in marker_zones(scene) if not style or zone.category in style.habits])
    cast = find_cast(scene, shot, zones_count=not (cut or style))
    story: dict[str, Any] = {}
    if cut or style:
        breaks = breaks_of(scene, shot, frames, cut or ("zone" if shot.zones else "time"))
        story = {"events": events_of(scene, shot, frames), "breaks": breaks}

    def reading_of(excerpt: Excerpt, direction: Direction) -> Reading:
        footage = recorder.footage(excerpt) if recorder else None
        return Reading(replace(excerpt, **story), direction, shot.zones, footage)

    excerpt, direction = yield from capture(cast, shot, optics_now, lambda *bare: reach_of(reading_of(*bare)), settings)
    rays = RayCaster(excerpt.obstacles, BlenderTree, excerpt.fps)
    bulk = bulk_caster(excerpt, rays)
    reading = reading_of(with_corners_unburied(excerpt, bulk), direction)
    return Survey(reading, rays, bulk, [*scene_advice(excerpt), *cast.notes])


def bulk_caster(excerpt: Excerpt, exact: RayCaster) -> RayCaster:
    """Embree, for large batches. Where it has no wheel, the exact caster does everything."""
    try:
        from ..geometry.rays.embree import EmbreeTree
    except ImportError:
        return exact
    return RayCaster(excerpt.obstacles, EmbreeTree, excerpt.fps)
