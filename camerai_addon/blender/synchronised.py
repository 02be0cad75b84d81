"""Several cameras that film one subject over the same frames, from all round it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy

from ..audit.report import Report
from ..shot.angles import ring_of_shots
from ..shot.shot import Shot, lens_of
from ..support.progress import Work
from .bake import bake_all
from .camera.choice import camera_for
from .data.timeline import frame_range


def synchronised_shots(shot: Shot, count: int, name: str | None) -> list[Shot]:
    """They have one range and one lens, whatever the cameras of their names have had."""
    scene = bpy.context.scene
    frames = frame_range(scene, shot.frames)
    saved_on: Any = camera_for(scene, shot)
    lens = lens_of(shot) or saved_on.data.lens
    shared = replace(shot, frames=(frames[0], frames[-1]), lens=lens, shown_only=False)
    return ring_of_shots(shared, count, name)


def bake_synchronised(shots: Sequence[Shot]) -> Work[list[Report]]:
    """The first camera becomes the scene's."""
    scene: Any = bpy.context.scene
    reports = yield from bake_all(shots)
    scene.camera = scene.objects[reports[0].camera]
    scene.camerai.camera = scene.camera
    return reports
