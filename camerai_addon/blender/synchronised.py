"""Several cameras that film one subject over the same frames, from all round it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ..audit.report import Report
from ..scene.frame_runs import rows_between
from ..shot.angles import ring_of_shots, widest_gap
from ..shot.shot import Shot, lens_of
from ..support.progress import Work
from .bake import commit_all, rehearse_all
from .camera.choice import camera_for
from .data.timeline import frame_range
from .rehearsal import Rehearsal

_UNEVEN = 60  # degrees by which a gap between cameras may be wider than an even one, before the user is told


def synchronised_shots(shot: Shot, count: int) -> list[Shot]:
    """The shot on several cameras round its subject. All get one range and one lens, whatever they had before."""
    scene = bpy.context.scene
    frames = frame_range(scene, shot.frames)
    saved_on: Any = camera_for(scene, shot)
    lens = lens_of(shot) or saved_on.data.lens
    shared = replace(shot, frames=(frames[0], frames[-1]), lens=lens, shown_only=False)
    return ring_of_shots(shared, count)


def bake_synchronised(shots: Sequence[Shot]) -> Work[list[Report]]:
    """Bakes the shots, and makes the first one's camera the scene's."""
    scene: Any = bpy.context.scene
    rehearsals = yield from rehearse_all(shots)
    reports = commit_all(shots, rehearsals)
    reports[-1] = replace(reports[-1], notes=(*reports[-1].notes, *_spread_advice(list(rehearsals.values()))))
    scene.camera = scene.objects[reports[0].camera]
    scene.camerai.camera = scene.camera
    return reports


def _spread_advice(rehearsals: Sequence[Rehearsal]) -> Iterator[str]:
    offsets = []
    for rehearsal in rehearsals:
        excerpt = rehearsal.excerpt
        first, last = rehearsal.shot.frames
        rows = rows_between(excerpt.frames, first, last)  # a camera with a marker has spare frames too
        offsets.append((rehearsal.track.eyes - excerpt.target.centres)[rows] @ excerpt.to_world[:3, :3].T)
    gap = widest_gap(np.array(offsets))
    if gap > 360 / len(rehearsals) + _UNEVEN:
        yield (
            f"The cameras are not evenly spread: half the time, {gap:.0f}° or more round the subject has none. "
            "A clear view comes first, so in a tight set, try a nearer shot or the Free mount."
        )
