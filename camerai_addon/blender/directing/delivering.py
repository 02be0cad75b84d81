"""Takes an edit into the scene: its cameras are named and rehearsed, the cut is audited, and all is written."""

from dataclasses import replace
from itertools import chain, count
from typing import Any

import bpy

from ...audit.cuts import continuity_of
from ...audit.film import JudgedShot, cut_shot, film_report
from ...audit.footage import Footage
from ...audit.report import Report
from ...director.director import Directed
from ...director.profiles import title_of
from ...director.reasons import why
from ...director.reels import Clip
from ...director.setups import AnySetup, OwnCamera, Setup
from ...shot.treatment import Note
from ...support.progress import Work, part
from ..capture import cache
from ..data.timeline import frame_range
from ..rehearsal import Rehearsal
from ..saved.film import film_of, store_treatment
from .cut_audit import keep_cut_report
from .demands import lock_advice, unmet_notes
from .idle_cameras import advice_on_leaving, idle_cameras, reasons_to_leave, reused_cameras
from .judging import Film, bake_advice, judged_shots
from .preparing import Prepared
from .shooting import rehearsed
from .standing import deleted_cameras
from .writing import replaced_markers, write_edit

_LONGEST_NAME = 55  # bytes, which leaves room for a number within Blender 4's 63


def deliver(scene: Any, prepared: Prepared, directed: Directed, lock: range | None = None) -> Work[Report]:
    """Rehearses each new camera, audits the cut on those keys, and writes it all. It may `lock` one shot."""
    frames = prepared.frames
    treatment = prepared.treatment
    names: dict[AnySetup, str] = {
        prepared.demanded.coverage.setups[setup]: camera.name for camera, setup in prepared.demanded.setups.items()
    }
    kept = [scene.objects[names[clip.setup]] for clip in directed.clips if clip.setup in names]
    asked_for = frame_range(scene, treatment.frames)
    idle = idle_cameras(scene, asked_for, kept, treatment)
    with cache.own_edits():
        reused = reused_cameras(scene, idle, directed.reels, prepared.location.blocking.excerpt, prepared.cast)
        spare = [camera for camera in [*idle, *deleted_cameras(scene)] if camera not in reused.values()]
        left = reasons_to_leave(scene, spare, replaced_markers(scene, asked_for, idle))
    spent = [camera for camera in spare if camera not in left]
    names.update((setup, camera.name) for setup, camera in reused.items())
    taken = set(bpy.data.objects.keys()) - {camera.name for camera in spent if not set(camera.users_scene) - {scene}}
    rehearsals = {}
    share = 1 / max(len(directed.reels), 1)
    for done, reel in enumerate(directed.reels):
        name = names.setdefault(reel.setup, _unused(title_of(reel.setup.framing), {*taken, *names.values()}))
        shots = [frames[clip.start : clip.stop] for clip in directed.clips if clip.setup is reel.setup]
        rehearsing = rehearsed(reel, name, reused.get(reel.setup), shots, prepared.location, prepared.cast, treatment)
        rehearsals[reel.setup] = yield from part(rehearsing, done * share, (done + 1) * share)
    report = yield from _audited(prepared, directed, rehearsals, names)
    notes = [*report.notes, *advice_on_leaving(scene, left)]
    if lock:
        report = _with_earlier_reasons(scene, report, lock)
    else:
        unmet = [problem for problem in report.problems if problem.kind == "unmet_note"]
        notes += lock_advice(prepared.asked.demands, unmet, prepared.location.blocking.excerpt)
    if unused := [name for name in treatment.offered if scene.objects[name] not in kept]:
        notes.append(f"No shot suited {', '.join(unused)} well enough. To have it all the same, bind it to a marker.")

    cuts = [(frames[clip.start], names[clip.setup]) for clip in directed.clips if frames[clip.start] in asked_for]
    if lock:
        locked = Note(frames=(lock[0], lock[-1]), camera=dict(cuts)[lock[0]])
        treatment = replace(treatment, notes=[*treatment.notes, locked])
    with cache.camera_edits():
        write_edit(scene, asked_for, cuts, list(rehearsals.values()), idle, spent)
        store_treatment(scene, treatment)
        report = replace(report, notes=(*notes, *bake_advice(scene, kept)))
        keep_cut_report(scene, report)
    return report


def _audited(
    prepared: Prepared, directed: Directed, rehearsals: dict[Setup, Rehearsal], names: dict[AnySetup, str]
) -> Work[Report]:
    blocking, casters, _ = prepared.location
    excerpt = blocking.excerpt
    frames = prepared.frames
    footage = Footage.joined([_footage_of(clip, rehearsals) for clip in directed.clips])
    continuity = continuity_of(excerpt, footage.cameras, footage.switches, prepared.asked.lines, casters.bulk)
    film = Film(prepared.cast, excerpt, footage, continuity, casters)
    judged = []
    for setup in dict.fromkeys(clip.setup for clip in directed.clips):
        if isinstance(setup, Setup):
            reports = [replace(report, camera=names[setup]) for report in rehearsals[setup].audit.parts]
            judged += [JudgedShot(report, setup.framing.actors[0]) for report in reports]
        else:
            runs = [frames[clip.start : clip.stop] for clip in directed.clips if clip.setup is setup]
            judged += yield from part(judged_shots(bpy.context.scene.objects[names[setup]], runs, film), 1, 1)
    judged.sort(key=lambda shot: shot.report.frames)
    reasons = [why(clip, blocking, directed.beats, prepared.asked.demands) for clip in directed.clips]
    shots = [shot._replace(why=reason) for shot, reason in zip(judged, reasons, strict=True)]
    listed = [cut_shot(excerpt, footage, continuity.seen, shot) for shot in shots]
    unmet = list(unmet_notes(prepared.asked.demands, listed, excerpt))
    report = film_report(excerpt, footage, shots, continuity, unmet)
    return replace(report, speech=prepared.source_of_speech or None, notes=tuple(prepared.remarks))


def _with_earlier_reasons(scene: Any, report: Report, swapped: range) -> Report:
    """The report on a swap. The other shots were only held meanwhile, and are there for the reasons that they had."""
    reasons = {(row.first, row.last): row.name for row in film_of(scene).shots}
    reasons[swapped[0], swapped[-1]] = "it was swapped in"
    return replace(report, edit=tuple(replace(one, why=reasons.get((one.first, one.last), "")) for one in report.edit))


def _footage_of(clip: Clip, rehearsals: dict[Setup, Rehearsal]) -> Footage:
    if isinstance(clip.setup, OwnCamera):
        footage = clip.setup.footage
        rows = clip.setup.frames
    else:
        footage = rehearsals[clip.setup].footage
        rows = rehearsals[clip.setup].excerpt.elapsed
    return footage.only(((rows >= clip.start) & (rows < clip.stop)).nonzero()[0])


def _unused(name: str, taken: set[str]) -> str:
    """The name or, where that is taken, the same with the first number that is not."""
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    numbered = (f"{name} {number}" for number in count(2))
    return next(one for one in chain([name], numbered) if one not in taken)
