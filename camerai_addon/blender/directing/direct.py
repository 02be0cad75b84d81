"""Joins the scene to the director. The button, the command line and `camerai.api` all come through here.

Nothing is written before the last yield, so stopping leaves no trace.
"""

from dataclasses import replace
from functools import partial

import bpy

from ...audit.report import Report
from ...director import director
from ...director.edit.editor import Editor
from ...scene.frame_runs import overlap
from ...shot.treatment import Treatment
from ...support.errors import CameraiError
from ...support.progress import Work, part
from ..camera.markers import check_cameras, marked_shots
from ..data.timeline import frame_range
from ..saved.film import film_of
from ..saved.shot import check_editable
from .delivering import deliver
from .preparing import prepare
from .shooting import film
from .standing import lock_on, shot_at, standing_in


def direct(treatment: Treatment) -> Work[Report]:
    scene = bpy.context.scene
    check_editable(scene)
    standing = standing_in(scene, frame_range(scene, treatment.frames), treatment)
    treatment = replace(treatment, notes=standing.notes)
    prepared = yield from part(prepare(scene, treatment, [*standing.locks, *treatment.notes]), 0, 0.65)
    editor = Editor(prepared.location, prepared.coverage, prepared.asked)
    directed = yield from part(director.direct(editor, partial(film, prepared), prepared.accepted), 0.65, 0.95)
    prepared = prepared._replace(remarks=[*prepared.remarks, *standing.remarks])
    return (yield from part(deliver(scene, prepared, directed), 0.95, 1))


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
    notes = [note for note in treatment.notes if not (note.camera and overlap(own, note.run))]
    asks = [note for note in notes if note.actor or note.size]
    prepared = yield from part(prepare(scene, replace(treatment, notes=notes), [*asks, *locks]), 0, 0.7)
    # The last lock only brought the present camera in, for the others to be compared with.
    *locked, present = prepared.asked.locked
    prepared = prepared._replace(asked=prepared.asked._replace(locked=locked, standing=()))
    editor = Editor(prepared.location, prepared.coverage, prepared.asked)
    directed = yield from part(director.swap(editor, partial(film, prepared), present, step), 0.7, 0.95)

    # The other shots were only held meanwhile, and are there for the reasons that they had.
    reasons = {(row.first, row.last): row.name for row in film_of(scene).shots} | {
        (own[0], own[-1]): "it was swapped in"
    }
    directed = directed._replace(reasons=[reasons.get((shot.first, shot.last), "") for shot in directed.report.edit])
    return (yield from part(deliver(scene, prepared, directed, lock=own), 0.95, 1))
