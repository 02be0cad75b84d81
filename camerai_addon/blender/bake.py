"""Joins the scene to the planner. The panel, the command line and `camerai.api` all come through here.

Nothing is written before the last yield, so stopping leaves no trace.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..audit.footage import Footage
from ..audit.judge import Audit, judge, with_notes
from ..audit.report import Report
from ..audit.verdict import demerit
from ..goals.composition.proposer import Composition
from ..plan.open_frames import RUN_UP
from ..plan.planned import Planned
from ..scene.frame_runs import rows_between
from ..shot.angles import ring_of_shots, widest_gap
from ..shot.shot import Shot, check_frames, lens_of
from ..support.errors import CameraiError, within
from ..support.progress import Work, part
from .camera.choice import camera_for, chosen_camera, why_not_free
from .camera.keys import has_bake
from .camera.markers import shots_of
from .camera.timing import Timing, shown_by_the_edit
from .capture.scene_advice import alpha_advice
from .commit import commit
from .data import cache
from .data.names import find_camera
from .data.timeline import frame_range, frame_rate
from .rehearsal import Rehearsal, ShotPlanner, rehearsal_of
from .saved.shot import check_editable, load_look, load_shot
from .survey import Resolved, follow, reach_for, reader_for_bake, resolved, survey
from .takes import commit_takes, rehearse_takes

_FIXES = 4  # seeds that are tried on a span

_UNEVEN = 60  # degrees by which a gap between cameras may be wider than an even one, before the user is told


class Inspection(NamedTuple):
    found: Resolved
    footage: Footage
    audit: Audit


def bake(shot: Shot) -> Work[Report]:
    if shot.takes > 1:
        takes = yield from rehearse_takes(shot)
        return commit_takes(takes, shot.takes)
    rehearsal = yield from ShotPlanner(shot).rehearse()
    return commit(rehearsal)


def saved_shots(**given: Any) -> list[Shot]:
    """The shots in the shot list, with some settings given in place of theirs."""
    scene = bpy.context.scene
    shots = []
    for camera in shots_of(scene):
        with within(camera.name):
            shots.append(load_shot(scene, camera, **given))
    if not shots:
        raise CameraiError("no camera in the scene has a shot saved on it")
    return shots


def bake_all(shots: Sequence[Shot]) -> Work[list[Report]]:
    """Bakes all the shots, or none. The cameras that the scene and the panel show stay the same."""
    return commit_all(shots, (yield from rehearse_all(shots)))


def rehearse_all(shots: Sequence[Shot]) -> Work[dict[str, Rehearsal]]:
    """The rehearsals by the names of their cameras, in the order in which they must be written."""
    rehearsals: dict[str, Rehearsal] = {}
    for done, shot in enumerate(_originals_first(shots)):
        original = rehearsals.get(shot.repair)
        if original and why_not_free(original.chosen):  # its bake will go on another camera
            original = None
        with within(shot.camera):
            rehearsing = ShotPlanner(shot, original).rehearse()
            rehearsals[shot.camera] = yield from part(rehearsing, done / len(shots), (done + 1) / len(shots))
    return rehearsals


def commit_all(shots: Sequence[Shot], rehearsals: Mapping[str, Rehearsal]) -> list[Report]:
    scene: Any = bpy.context.scene
    with cache.camera_edits():
        shown = scene.camera
        edited = scene.camerai.camera
        reports = {camera: commit(rehearsal) for camera, rehearsal in rehearsals.items()}
        scene.camera = shown
        scene.camerai.camera = edited
    return [reports[shot.camera] for shot in shots]


def fix_span(shot: Shot, first: int, last: int) -> Work[Report]:
    """Bakes a span again, with a run-up on either side. The best of several seeds is kept, if it is a gain."""
    run_up = round(RUN_UP * frame_rate(bpy.context.scene))
    shot = replace(shot, rebake=(first - run_up, last + run_up))
    planner = ShotPlanner(shot)
    tries = []
    for done in range(_FIXES):
        again = replace(shot, seed=(shot.seed + first + done) % 2**31, quality="final")
        tries.append((yield from part(planner.rehearse(again), done / _FIXES, (done + 1) / _FIXES)))
        if not tries[-1].audit.report.problems:
            break
    best = min(tries, key=lambda rehearsal: demerit(rehearsal.audit.report))
    standing = yield from part(planner.as_it_stands(), 1, 1)
    if demerit(best.audit.report) >= demerit(standing.audit.report):
        raise CameraiError("no better way was found, so nothing was changed; try a pin, or a shorter lens")
    return commit(best._replace(shot=shot))


def bake_if_better(baked: Shot, changed: Shot, change: str) -> Work[Report]:
    """Bakes a shot in place of the one that is `baked`, if that is a gain. `change` is what differs, for a message."""
    standing = yield from part(ShotPlanner(baked).as_it_stands(), 0, 0.2)
    tried = yield from part(ShotPlanner(changed).rehearse(), 0.2, 1)
    if demerit(tried.audit.report) >= demerit(standing.audit.report):
        raise CameraiError(f"{change} did no better, so nothing was changed; try a pin, or other takes")
    return commit(tried)


def frame_shot(shot: Shot, frame: int) -> Work[Report]:
    """Poses the camera for one frame of a composed shot, with no keys. The shot's range says how far its ramps are."""
    scene = bpy.context.scene
    check_editable(scene)
    check_frames((frame, frame))
    chosen = chosen_camera(scene, shot.camera)
    look = load_look(chosen)
    timing = Timing(range(frame, frame + 1), frame_range(scene, shot.frames))
    unpinned = replace(shot, pins=())
    surveyed = yield from survey(unpinned, timing, reader_for_bake(shot, chosen), partial(reach_for, unpinned, look))
    found = resolved(unpinned, surveyed, look)
    track = Composition(found.objective, found.intent, found.casters).best_pose()
    rehearsal = yield from rehearsal_of(shot, chosen, found, Planned.of(track))
    return commit(rehearsal._replace(keying=None))


def inspect(shot: Shot, parts: Sequence[range] = ()) -> Work[Inspection]:
    """Audits the shot's camera as it is, or without one whatever the scene would render. Nothing is changed.

    The audit has a report on each of the `parts`, which are runs of frames.
    """
    found, footage = yield from part(follow(shot), 0, 0.7)
    scene = bpy.context.scene
    camera = find_camera(scene, shot.camera) if shot.camera else scene.camera
    judging = judge(
        found.excerpt,
        found.intent,
        footage,
        found.casters,
        found.objective,
        parts=parts,
        is_evident=not _has_a_brief(camera),
        shown=() if parts else shown_by_the_edit(scene, shot, camera, found.excerpt.frames),
    )
    audit = yield from part(judging, 0.7, 1)
    return Inspection(found, footage, with_notes(audit, [*found.notes, *alpha_advice(audit.report)]))


def _has_a_brief(camera: Any) -> bool:
    """Whether a camera was baked to a shot's settings. An audit does not register those."""
    return hasattr(camera, "camerai") and has_bake(camera) and not camera.camerai.use_repair


def _originals_first(shots: Sequence[Shot]) -> list[Shot]:
    """The shots in such an order that each repair comes after the bake of the camera that it repairs."""
    by_camera = {shot.camera: shot for shot in shots}
    waits_for = {camera: {shot.repair} & by_camera.keys() - {camera} for camera, shot in by_camera.items()}
    try:
        return [by_camera[camera] for camera in TopologicalSorter(waits_for).static_order()]
    except CycleError as error:
        _, cameras = error.args
        raise CameraiError(f"{' and '.join(cameras[1:])} are repairs of each other, so neither can go first") from error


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
