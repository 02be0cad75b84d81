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
from ..rehearsal import Rehearsal
from ..saved.film import store_film_report, store_treatment
from .demands import unmet_notes
from .judging import judged_on_its_lead
from .preparing import Prepared
from .shooting import rehearsed
from .writing import spent_cameras, write_edit

_LONGEST_NAME = 55  # bytes, which leaves room for a number within Blender 4's 63


def deliver(scene: Any, prepared: Prepared, directed: Directed, lock: range | None = None) -> Work[Report]:
    """Rehearses each new camera, audits the cut on those keys, and writes it all. It may `lock` one shot."""
    frames = prepared.frames
    treatment = prepared.treatment
    names: dict[AnySetup, str] = {
        prepared.demanded.coverage.setups[setup]: camera.name for camera, setup in prepared.demanded.setups.items()
    }
    kept = [scene.objects[names[clip.setup]] for clip in directed.clips if clip.setup in names]
    spent = spent_cameras(scene, frames, kept, treatment)
    taken = set(bpy.data.objects.keys()) - {camera.name for camera in spent}
    rehearsals = {}
    share = 1 / max(len(directed.reels), 1)
    for done, reel in enumerate(directed.reels):
        names[reel.setup] = _unused(title_of(reel.setup.framing), {*taken, *names.values()})
        shots = [frames[clip.start : clip.stop] for clip in directed.clips if clip.setup is reel.setup]
        rehearsing = rehearsed(reel, names[reel.setup], shots, prepared.location, prepared.cast, treatment)
        rehearsals[reel.setup] = yield from part(rehearsing, done * share, (done + 1) * share)
    report = yield from _audited(prepared, directed, rehearsals, names)

    cuts = [(frames[clip.start], names[clip.setup]) for clip in directed.clips]
    if lock:
        locked = Note(frames=(lock[0], lock[-1]), camera=dict(cuts)[lock[0]])
        treatment = replace(treatment, notes=[*treatment.notes, locked])
    with cache.camera_edits():
        write_edit(scene, frames, cuts, list(rehearsals.values()), spent)
        store_treatment(scene, treatment)
        store_film_report(scene, report)
    return report


def _audited(
    prepared: Prepared, directed: Directed, rehearsals: dict[Setup, Rehearsal], names: dict[AnySetup, str]
) -> Work[Report]:
    blocking, casters, _ = prepared.location
    excerpt = blocking.excerpt
    frames = prepared.frames
    film = Footage.joined([_footage_of(clip, rehearsals) for clip in directed.clips])
    continuity = continuity_of(excerpt, film.cameras, film.switches, prepared.asked.lines, casters.bulk)
    parts = {report.frames[0]: report for rehearsal in rehearsals.values() for report in rehearsal.audit.parts}
    shots = []
    for clip in directed.clips:
        own = frames[clip.start : clip.stop]
        if isinstance(clip.setup, Setup):
            shot = JudgedShot(replace(parts[own[0]], camera=names[clip.setup]), clip.setup.framing.actors[0])
        else:
            shot = yield from judged_on_its_lead(names[clip.setup], own, excerpt, film, continuity, casters)
        shots.append(shot._replace(why=why(clip, blocking, directed.beats, prepared.asked.demands)))
    listed = [cut_shot(excerpt, film, continuity.seen, shot) for shot in shots]
    unmet = list(unmet_notes(prepared.asked.demands, listed, excerpt))
    report = film_report(excerpt, film, shots, continuity, unmet)
    return replace(report, speech=prepared.source_of_speech or None, notes=tuple(prepared.remarks))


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
