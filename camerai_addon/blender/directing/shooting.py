"""Films an edit: each of its cameras is planned and rehearsed as an ordinary shot, and then the cut is audited."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import bpy
import numpy as np

from ...audit.cuts import continuity_of
from ...audit.film import JudgedShot, cut_shot, film_report
from ...audit.footage import Footage
from ...audit.report import CutShot, Problem, Report
from ...director.coverage.setups import OwnCamera
from ...director.edit.options import NOTES, ChosenShot
from ...director.takes import Take, shot_of, takes_of
from ...geometry.track import ANGLES
from ...goals.composition.objective import Objective
from ...plan.placed import cost_of_placement
from ...plan.plan import plan
from ...scene.frame_runs import overlap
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
    takes = takes_of(shots)
    rehearsals = {}
    for done, take in enumerate(dict.fromkeys(takes.values())):
        rehearsals[take] = yield from part(rehearsed(prepared, take), done / len(takes), (done + 1) / len(takes))

    footage = Footage.joined([_footage_of(shot, rehearsals.get(takes.get(shot)), prepared) for shot in shots])
    continuity = continuity_of(blocking.excerpt, footage, prepared.speech.lines, casters.bulk)
    whole = Film(prepared.cast, blocking.excerpt, footage, continuity, casters)
    judged = [
        JudgedShot(one, take.setup.framing.cast[0]) for take in rehearsals for one in rehearsals[take].audit.parts
    ]
    for camera, setup in prepared.setups.items():
        runs = [prepared.frames[shot.start : shot.stop] for shot in shots if shot.setup is setup]
        if runs and isinstance(setup, OwnCamera):
            judged += yield from part(judged_shots(camera, runs, whole), 1, 1)
    judged.sort(key=lambda shot: shot.report.frames)

    listed = [cut_shot(blocking.excerpt, footage, continuity.seen, shot) for shot in judged]
    return film_report(blocking.excerpt, footage, judged, continuity, list(_unmet_notes(prepared, listed)))


def rehearsed(prepared: Prepared, take: Take) -> Work[Rehearsal]:
    """Its audit has a part for each of the take's runs. It is kept with the capture, for later edits."""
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
    key = ("rehearsal", take, like, needs, render.use_motion_blur, render.motion_blur_position)
    capture = cache.current_capture()
    if rehearsal := capture.get(key):
        return rehearsal

    shot, excerpt = shot_of(take, like, [one.root.name for one in prepared.cast], needs)
    casters = prepared.location.casters
    parts = [prepared.frames[run.start : run.stop] for run in take.runs]
    direction = Direction(take.setup.framing.lens(np.full(len(excerpt.frames), take.setup.millimetres)))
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


def _unmet_notes(prepared: Prepared, shots: Sequence[CutShot]) -> Iterator[Problem]:
    """The frames in which a film lacks the actor, the size or the cut that a note asks for."""
    frames = prepared.frames
    cuts = {shot.first for shot in shots}
    missing = {frames[cut] for cut in prepared.asked.cuts if cut < len(frames)} - cuts
    locked_ends = {frames[0] + end for shot in prepared.asked.locked for end in (shot.start, shot.stop)}
    unmet = {range(frame, frame + 1) for frame in missing - locked_ends}
    for need in [need for need in prepared.asked.needs if need.purpose in NOTES]:
        actors = [prepared.location.blocking.principals[actor].name for actor in need.subjects]
        for shot in shots:
            if (actors and shot.subject not in actors) or need.size not in (None, shot.size):
                unmet.add(overlap(frames[need.start : need.stop], range(shot.first, shot.last + 1)))
    yield from (Problem(own[0], own[-1], "unmet_note", None) for own in unmet if own)
