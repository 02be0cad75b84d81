"""The scene as the stages know it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import bpy
import numpy as np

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

_JITTER = 0.003  # metres between one place that Blender can store and the next, from which on it shows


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
) -> Work[Survey]:
    """`eyes_in` gives tracks (n, 3) that the camera may take, however far from the subjects."""
    cast = find_cast(bpy.context.scene, shot)
    take = yield from capture(cast, shot, optics_now, lambda bare: pipeline.reach(bare, shot, eyes_in(bare)))
    rays = RayCaster(take.obstacles, BlenderTree, take.fps)
    bulk = pipeline.bulk_caster(take, rays)
    take = take.unburied(bulk)
    objective = Objective(take, shot.profile, shot.zones, shot.zone_delay, ramp) if shot.profile else None
    return Survey(take, rays, bulk, objective, [*_script_advice(), *_precision_advice(take), *cast.notes])


def _script_advice() -> Iterator[str]:
    if not bpy.app.autoexec_fail:
        return
    holders = [*bpy.data.objects, *bpy.data.armatures, *bpy.data.shape_keys]
    drivers = {one.name: one.animation_data.drivers for one in holders if one.animation_data}
    names = [name for name, curves in drivers.items() if any(_is_skipped(curve.driver) for curve in curves)]
    if names:
        yield (
            f"Scripts in this file are not run, so drivers of {', '.join(names[:3])} were skipped and the motion may "
            "be wrong. If you trust the file, allow them in Blender or with --enable-autoexec."
        )


def _is_skipped(driver: bpy.types.Driver) -> bool:
    return driver.type == "SCRIPTED" and not driver.is_simple_expression


def _precision_advice(take: Take) -> Iterator[str]:
    farthest = abs(take.to_world[:3, 3]).max() + take.unit * abs(take.target.centres).max()
    if np.spacing(np.float32(farthest)) > _JITTER * take.unit:
        yield f"{take.target.name} is so far from the origin, for its size, that Blender's keys will jitter."
