"""The scene as the stages know it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from .. import pipeline
from ..composition.objective import Objective
from ..composition.schedule import schedule
from ..geometry.arrays import Floats
from ..geometry.rays import RayCaster
from ..progress import Work
from ..shot import Shot
from ..style.adapting import Style
from ..take import Take
from .bvh import BlenderTree
from .capture import capture
from .cast import find_cast
from .markers import breaks_of, events_of, marker_zones
from .optics import OpticsReader
from .scene_advice import scene_advice
from .timeline import frame_range


class Survey(NamedTuple):
    """Only a composed shot has an objective."""

    take: Take
    rays: RayCaster
    bulk: RayCaster
    objective: Objective | None
    notes: list[str]


def survey(
    shot: Shot,
    optics_now: OpticsReader,
    eyes_in: Callable[[Take], Sequence[Floats]] = lambda _: (),
    ramp: tuple[float, float] = (0, 1),
    settings: Any = None,
    cut: str = "",
) -> Work[Survey]:
    """`eyes_in` gives tracks (n, 3) that the camera may take, however far from the subjects.

    `settings` are the saved ones, which may have keys. A recording has something to `cut` its segments by.
    """
    scene, style = bpy.context.scene, Style.load(Path(shot.style)) if shot.style else None
    if cut == "marker" or (style and not shot.zones):
        shot = replace(shot, zones=[zone for zone in marker_zones(scene) if not style or zone.category in style.habits])
    cast, frames = find_cast(scene, shot, zones_count=not (cut or style)), frame_range(scene, shot.frames)
    story: dict[str, Any] = {}
    if cut or style:
        breaks = breaks_of(scene, shot, frames, cut or ("zone" if shot.zones else "time"))
        story = {"events": events_of(scene, shot, frames), "breaks": breaks}
    take = yield from capture(cast, shot, optics_now, lambda bare: pipeline.reach(bare, shot, eyes_in(bare)), settings)
    rays = RayCaster(take.obstacles, BlenderTree, take.fps)
    bulk = pipeline.bulk_caster(take, rays)
    take, spans = replace(take.unburied(bulk), **story), []
    notes = [*scene_advice(take), *cast.notes]
    if style:
        spans = style.adapt(take, shot.zones, schedule(take, shot.zones, shot.profile, shot.zone_delay))
        notes += style.advice(take, spans)
    objective = Objective(take, shot.profile, shot.zones, shot.zone_delay, ramp, spans) if shot.profile else None
    return Survey(take, rays, bulk, objective, notes)
