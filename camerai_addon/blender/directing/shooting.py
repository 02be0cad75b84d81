"""Films an edit: each of its cameras is planned and rehearsed as an ordinary shot, and then the cut is audited."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import bpy
import numpy as np

from ...audit.cuts import continuity_of
from ...audit.film import JudgedShot, cut_shot, film_report
from ...audit.footage import Footage
from ...audit.report import Report
from ...director.coverage.setups import OwnCamera
from ...director.director import unmet_notes
from ...director.edit.options import ChosenShot
from ...director.shots import UsedSetup, shot_of, used_setups_of
from ...geometry.track import ANGLES
from ...goals.composition.objective import Objective
from ...plan.placed import cost_of_placement
from ...plan.plan import plan
from ...shot.direction import Direction
from ...shot.intent import resolve
from ...shot.shot import Shot
from ...support.progress import Work, part
from ..data import cache
from ..rehearsal import Rehearsal, proposer_for, rehearsal_of
from ..survey import Resolved
from .cut_audit import Film, judged_shots
from .preparing import Prepared

_BYTES_A_FRAME = 5000  # of a rehearsal, roughly


def film(prepared: Prepared, shots: Sequence[ChosenShot]) -> Work[Report]:
    """The report on an edit. Its new cameras have no names yet, and nothing is written."""
    blocking = prepared.location.blocking
    casters = prepared.location.casters
    used_setups = used_setups_of(shots)
    rehearsals = {}
    for done, used in enumerate(dict.fromkeys(used_setups.values())):
        rehearsals[used] = yield from part(
            rehearsed(prepared, used), done / len(used_setups), (done + 1) / len(used_setups)
        )

    footage = Footage.joined([_footage_of(shot, rehearsals.get(used_setups.get(shot)), prepared) for shot in shots])
    continuity = continuity_of(blocking.excerpt, footage, prepared.speech.lines, casters.bulk)
    whole = Film(prepared.cast, blocking.excerpt, footage, continuity, casters)
    judged = [
        JudgedShot(one, used.setup.framing.cast[0]) for used in rehearsals for one in rehearsals[used].audit.parts
    ]
    for camera, setup in prepared.setups.items():
        runs = [prepared.frames[shot.start : shot.stop] for shot in shots if shot.setup is setup]
        if runs and isinstance(setup, OwnCamera):
            judged += yield from part(judged_shots(camera, runs, whole), 1, 1)
    judged.sort(key=lambda shot: shot.report.frames)

    listed = [cut_shot(blocking.excerpt, footage, continuity.seen, shot) for shot in judged]
    return film_report(
        blocking.excerpt, footage, judged, continuity, list(unmet_notes(prepared.asked, blocking, listed))
    )


def rehearsed(prepared: Prepared, used: UsedSetup) -> Work[Rehearsal]:
    """Its audit has a part for each of the setup's runs. It is kept with the capture, for later edits."""
    treatment = prepared.treatment
    like = Shot(
        shake=prepared.asked.style.shake,
        seed=treatment.seed,
        focus=treatment.focus,
        ignore=treatment.ignore,
        see_through=treatment.see_through,
    )
    needs = tuple(prepared.asked.needs) if treatment.focus else ()
    render = bpy.context.scene.render
    key = ("rehearsal", used, like, needs, render.use_motion_blur, render.motion_blur_position)
    capture = cache.current_capture()
    if rehearsal := capture.get(key):
        return rehearsal

    shot, excerpt = shot_of(used, like, [one.root.name for one in prepared.cast], needs)
    casters = prepared.location.casters
    parts = [prepared.frames[run.start : run.stop] for run in used.runs]
    direction = Direction(used.setup.framing.lens(np.full(len(excerpt.frames), used.setup.millimetres)))
    intent = resolve(shot, excerpt, direction, range(parts[0].start, parts[-1].stop))
    objective = Objective(excerpt, intent, casters.bulk)
    found = Resolved(excerpt, intent, direction, casters, objective, [])
    planned = yield from part(plan(excerpt, intent, casters, partial(proposer_for, found, None)), 0, 0.5)
    assert shot.placement
    aims = (planned.track.poses - planned.shake)[:, ANGLES][:, :2]
    placement = shot.placement.aimed(aims, excerpt, cost_of_placement(objective, intent, casters))
    shot = replace(shot, placement=placement)
    rehearsal = yield from part(rehearsal_of(shot, None, found, planned, parts=parts), 0.5, 1)
    capture.put(key, rehearsal, _BYTES_A_FRAME * len(excerpt.frames))
    return rehearsal


def _footage_of(shot: ChosenShot, rehearsal: Rehearsal | None, prepared: Prepared) -> Footage:
    if isinstance(shot.setup, OwnCamera):
        footage = shot.setup.footage
        rows = shot.setup.frames
    else:
        assert rehearsal
        footage = rehearsal.footage
        rows = np.subtract(rehearsal.excerpt.frames, prepared.frames[0])
    return footage.only(np.flatnonzero((rows >= shot.start) & (rows < shot.stop)))
