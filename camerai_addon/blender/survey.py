"""The scene as the stages know it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import bpy

from .. import pipeline
from ..composition.objective import Objective
from ..geometry.arrays import Floats
from ..geometry.rays import RayCaster
from ..progress import Work
from ..shot import Shot
from ..take import Take
from .bvh import BlenderTree
from .capture import capture
from .cast import find_cast
from .optics import OpticsReader
from .scene_advice import scene_advice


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
) -> Work[Survey]:
    """`eyes_in` gives tracks (n, 3) that the camera may take, however far from the subjects.

    `settings` are the saved ones, which may have keys.
    """
    cast = find_cast(bpy.context.scene, shot)
    take = yield from capture(cast, shot, optics_now, lambda bare: pipeline.reach(bare, shot, eyes_in(bare)), settings)
    rays = RayCaster(take.obstacles, BlenderTree, take.fps)
    bulk = pipeline.bulk_caster(take, rays)
    take = take.unburied(bulk)
    notes = [*scene_advice(take), *cast.notes]
    return Survey(take, rays, bulk, objective_for(take, shot, ramp), notes)


def objective_for(take: Take, shot: Shot, ramp: tuple[float, float]) -> Objective | None:
    return Objective(take, shot.profile, shot.zones, shot.zone_delay, ramp) if shot.profile else None
