"""Joins the scene to the director. The button, the command line and `camerai.api` all come through here.

Nothing is written before the last yield, so stopping leaves no trace.
"""

from dataclasses import replace

import bpy

from ...audit.report import Report
from ...director import director
from ...director.alternatives import alternative
from ...scene.frame_runs import overlap
from ...shot.treatment import Treatment
from ...support.errors import CameraiError
from ...support.progress import Work, part
from ..camera.shot_list import check_cameras, marked_shots
from ..data.timeline import frame_range
from ..saved.shot import check_editable
from .delivering import deliver
from .preparing import prepare
from .standing import lock_on, shot_at, standing_in


def direct(treatment: Treatment) -> Work[Report]:
    scene = bpy.context.scene
    check_editable(scene)
    standing = standing_in(scene, frame_range(scene, treatment.frames), treatment)
    treatment = replace(treatment, notes=standing.notes)
    prepared = yield from part(prepare(scene, treatment, [*standing.locks, *treatment.notes]), 0, 0.65)
    directing = director.direct(prepared.location, prepared.demanded.coverage, prepared.asked)
    directed = yield from part(directing, 0.65, 0.8)
    prepared = prepared._replace(remarks=[*prepared.remarks, *standing.remarks])
    return (yield from part(deliver(scene, prepared, directed), 0.8, 1))


def swap_shot(treatment: Treatment, frame: int, step: int = 1) -> Work[Report]:
    """Puts the next alternative in place of the shot at a frame, and locks it. With a `step` of -1, the one before."""
    scene = bpy.context.scene
    check_editable(scene)
    frames = frame_range(scene, treatment.frames)
    swapped = shot_at(scene, frame)
    if frame not in frames:
        raise CameraiError(f"frame {frame} is outside the directed frames, which are {frames[0]} to {frames[-1]}")
    check_cameras(scene, marked_shots(scene))
    own = overlap(swapped.frames, frames)
    others = [shot for shot in marked_shots(scene) if shot != swapped]
    locks = [lock_on(shot) for shot in [*others, swapped]]
    notes = [note for note in treatment.notes if not (note.camera and overlap(own, note.span))]
    asks = [note for note in notes if note.actor or note.size]
    prepared = yield from part(prepare(scene, replace(treatment, notes=notes), [*asks, *locks]), 0, 0.7)
    # The last lock only brought the present camera in, for the others to be compared with.
    *demands, shot = prepared.asked.demands
    asked = prepared.asked._replace(demands=demands)
    directed = alternative(prepared.location, prepared.demanded.coverage, asked, shot, step)
    return (yield from part(deliver(scene, prepared._replace(asked=asked), directed, lock=own), 0.8, 1))
