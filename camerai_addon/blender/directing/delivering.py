"""Takes an edit into the scene: its cameras are named, and it is written with its report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any

import bpy

from ...audit.report import Report
from ...director.director import Directed
from ...director.edit.options import Clip
from ...director.takes import takes_of
from ...scene.frame_runs import overlap
from ...shot.treatment import Note
from ...support.progress import Work, part
from ..data import cache
from ..data.timeline import frame_range
from ..saved.film import store_treatment
from .cut_audit import keep_cut_report
from .idle_cameras import advice_on_leaving, idle_cameras, reasons_to_leave, reused_cameras
from .judging import bake_advice
from .last_edit import store_last_edit
from .preparing import Prepared
from .shooting import rehearsed
from .standing import deleted_cameras
from .writing import replaced_markers, write_edit

_LONGEST_NAME = 55  # bytes, which leaves room for a number within Blender 4's 63


def deliver(scene: Any, prepared: Prepared, directed: Directed, lock: range | None = None) -> Work[Report]:
    """Writes an edit, and returns its report. After a swap, it is to `lock` the frames of that shot."""
    frames = prepared.frames
    treatment = prepared.treatment
    takes = takes_of(directed.clips)
    own = {setup: camera for camera, setup in prepared.setups.items()}
    kept = [own[clip.setup] for clip in directed.clips if clip not in takes]
    asked_for = frame_range(scene, treatment.frames)
    idle = idle_cameras(scene, asked_for, kept, treatment)
    with cache.own_edits():
        reused = reused_cameras(scene, {one: prepared.setups.get(one) for one in idle}, list(takes.values()), frames)
        spare = [camera for camera in [*idle, *deleted_cameras(scene)] if camera not in reused.values()]
        left = reasons_to_leave(scene, spare, replaced_markers(scene, asked_for, idle))
    spent = [camera for camera in spare if camera not in left]

    taken = set(bpy.data.objects.keys()) - {camera.name for camera in spent if not set(camera.users_scene) - {scene}}
    rehearsals = {}
    for take in dict.fromkeys(takes.values()):
        camera = reused.get(take)
        name = camera.name if camera else _unused(take.setup.framing.title, taken)
        taken.add(name)
        rehearsal = yield from part(rehearsed(prepared, take), 0, 1)
        rehearsals[take] = rehearsal._replace(shot=replace(rehearsal.shot, camera=name), chosen=camera)
    names = [rehearsals[takes[clip]].shot.camera if clip in takes else own[clip.setup].name for clip in directed.clips]
    cuts = [(frames[clip.start], name) for clip, name in zip(directed.clips, names, strict=True)]
    yield 1.0

    notes = [*prepared.remarks, *advice_on_leaving(scene, left)]
    if lock:
        treatment = replace(
            treatment, notes=[*treatment.notes, Note(frames=(lock[0], lock[-1]), camera=dict(cuts)[lock[0]])]
        )
    else:
        notes += _lock_advice(prepared.asked.locked, directed.report, frames)
    if unused := [name for name in treatment.offered if scene.objects[name] not in kept]:
        notes.append(f"No shot suited {', '.join(unused)} well enough. To have it all the same, bind it to a marker.")
    shots = zip(directed.report.edit, names, directed.reasons, strict=True)
    edit = tuple(replace(shot, camera=name, why=why) for shot, name, why in shots)
    with cache.camera_edits():
        write_edit(
            scene, asked_for, [cut for cut in cuts if cut[0] in asked_for], list(rehearsals.values()), idle, spent
        )
        store_treatment(scene, treatment)
        if not lock:
            store_last_edit(scene, prepared.last.followed_by(prepared.asked.needs, frames, directed.report.problems))
        report = replace(
            directed.report,
            camera=", ".join(dict.fromkeys(names)),
            edit=edit,
            speech=prepared.speech.source or None,
            notes=(*notes, *bake_advice(scene, kept)),
        )
        keep_cut_report(scene, report)
    return report


def _lock_advice(locked: Sequence[Clip], report: Report, frames: range) -> Iterator[str]:
    """Names each locked shot that stands in the way of a note."""
    unmet = [range(one.first, one.last + 1) for one in report.problems if one.kind == "unmet_note"]
    for own in [frames[clip.start : clip.stop] for clip in locked]:
        if any(overlap(own, one) for one in unmet):
            yield f"The shot at frames {own[0]} to {own[-1]} is locked or kept, which overrides the note there."


def _unused(name: str, taken: set[str]) -> str:
    """The name or, where that is taken, the same with the first number that is not."""
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    numbered = (f"{name} {number}" for number in count(2))
    return next(one for one in chain([name], numbered) if one not in taken)
