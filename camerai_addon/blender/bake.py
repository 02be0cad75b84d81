"""Joins the scene to the pipeline. The panel, the command line and `camerai.api` all come through here.

Nothing is written before the last yield, so stopping leaves no trace.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..audit.footage import Footage
from ..audit.judge import Audit, judge
from ..audit.ranking import demerit
from ..audit.report import Report
from ..geometry.rays.caster import Casters
from ..goals.composition.proposer import Composition
from ..plan.open_frames import RUN_UP
from ..plan.single_frame import best_pose
from ..shot.shot import Shot, check_frames
from ..support.errors import CameraiError, within
from ..support.progress import Work, part
from .camera.choice import chosen_camera
from .camera.shot_list import shots_of
from .commit import commit
from .data.timeline import frame_range, frame_rate
from .rehearsal import Rehearser, film_and_judge
from .resolving import Resolved, follow, reach_for, resolved
from .saved.shot import load_shot
from .survey import survey_for_bake
from .takes import commit_takes, rehearse_takes

_FIXES = 4  # seeds that are tried on a span


class Inspection(NamedTuple):
    found: Resolved
    footage: Footage
    audit: Audit


def bake(shot: Shot) -> Work[Report]:
    if shot.takes > 1:
        return commit_takes((yield from rehearse_takes(shot)), shot.takes)
    return commit((yield from Rehearser(shot).rehearse(shot)))


def saved_shots(**given: Any) -> list[Shot]:
    """Those in the shot list, with some settings given in place of theirs."""
    scene, shots = bpy.context.scene, []
    for camera in shots_of(scene):
        with within(camera.name):
            shots.append(load_shot(scene, camera, **given))
    if not shots:
        raise CameraiError("no camera in the scene has a shot saved on it")
    return shots


def bake_all(shots: Sequence[Shot]) -> Work[list[Report]]:
    """All of them, or none. The cameras that the scene and the panel show stay the same."""
    scene, rehearsals = bpy.context.scene, []
    for done, shot in enumerate(shots):
        with within(shot.camera):
            rehearsal = yield from part(Rehearser(shot).rehearse(shot), done / len(shots), (done + 1) / len(shots))
        rehearsals.append(rehearsal._replace(excerpt=replace(rehearsal.excerpt, obstacles=())))
    shown = scene.camera, scene.camerai.camera  # type: ignore[attr-defined]
    reports = [commit(rehearsal) for rehearsal in rehearsals]
    scene.camera, scene.camerai.camera = shown  # type: ignore[attr-defined]
    return reports


def fix_span(shot: Shot, first: int, last: int) -> Work[Report]:
    """Bakes a span again, with a run-up on either side. The best of several seeds is kept, if it is a gain."""
    run_up, tries = round(RUN_UP * frame_rate(bpy.context.scene)), []
    shot = replace(shot, rebake=(first - run_up, last + run_up))
    rehearser = Rehearser(shot)
    for done in range(_FIXES):
        again = replace(shot, seed=(shot.seed + first + done) % 2**31, quality="final")
        tries.append((yield from part(rehearser.rehearse(again), done / _FIXES, (done + 1) / _FIXES)))
        if not tries[-1].audit.report.problems:
            break
    best = min(tries, key=lambda rehearsal: demerit(rehearsal.audit.report))
    if demerit(best.audit.report) >= demerit((yield from part(rehearser.as_it_stands(), 1, 1)).audit.report):
        raise CameraiError("no better way was found, so nothing was changed; try a pin, or a shorter lens")
    return commit(best._replace(shot=shot))


def frame_shot(shot: Shot, frame: int) -> Work[Report]:
    """Poses the camera for one frame of a composed shot, with no keys. The shot's range says how far its ramps are."""
    scene = bpy.context.scene
    check_frames((frame, frame))
    chosen, frames = chosen_camera(scene, shot.camera), frame_range(scene, shot.frames)
    ramp = float(np.clip((frame - frames[0]) / max(len(frames) - 1, 1), 0, 1))
    unpinned = replace(shot, pins=())
    survey = yield from survey_for_bake(unpinned, range(frame, frame + 1), chosen, partial(reach_for, unpinned))
    found = resolved(unpinned, survey, (ramp, ramp))
    track = best_pose(Composition(found.objective, found.intent, Casters(found.rays, found.bulk)))
    return commit((yield from film_and_judge(shot, chosen, found, track, None)))


def inspect(shot: Shot) -> Work[Inspection]:
    """Audits the shot's camera as it is, or without one whatever the scene would render. Nothing is changed."""
    found, footage = yield from part(follow(shot), 0, 0.7)
    audit = yield from part(
        judge(found.excerpt, found.intent, footage, found.rays, found.bulk, found.objective), 0.7, 1
    )
    report = replace(audit.report, notes=(*found.notes, *audit.report.notes))
    return Inspection(found, footage, audit._replace(report=report))
