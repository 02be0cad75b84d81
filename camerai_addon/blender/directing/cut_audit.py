"""Audits a whole cut, whoever made it: each shot by its own subject and profile, and then the cuts between them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy

from ...audit.cuts import continuity_of
from ...audit.film import film_report
from ...audit.report import Report
from ...scene.excerpt import PERSON
from ...scene.frame_runs import merged, overlap
from ...shot.treatment import MOST_ACTORS, Treatment
from ...support.errors import CameraiError
from ...support.progress import Work, part
from ..camera.basis import cast_digest, read_basis
from ..camera.markers import MarkedShot, check_cameras, marked_shots
from ..camera.reading import footage_of
from ..data.cache import take_in_edits
from ..data.timeline import frame_range
from ..saved.film import film_of, store_film_report
from ..saved.shot import saved_target
from .cast import animated_characters, cast_of
from .judging import Film, bake_advice, judged_shots
from .location import located
from .speech.sources import heard


def is_cut(scene: Any) -> bool:
    """Whether markers cut between cameras."""
    return len({shot.camera for shot in marked_shots(scene)}) > 1


def audit_cut(treatment: Treatment, **given: Any) -> Work[Report]:
    """The treatment has the cast, the speech and the frames. Settings that are `given` apply to every shot."""
    scene = bpy.context.scene
    frames = frame_range(scene, treatment.frames)
    shots = [shot for shot in marked_shots(scene) if overlap(shot.frames, frames)]
    return (yield from audit_shots(shots, treatment, **given))


def audit_shots(shots: Sequence[MarkedShot], treatment: Treatment, **given: Any) -> Work[Report]:
    """Audits what some shots show of the treatment's frames."""
    scene = bpy.context.scene
    frames = frame_range(scene, treatment.frames)
    check_cameras(scene, shots)
    cameras = list(dict.fromkeys(shot.camera for shot in shots))
    if not cameras:
        raise CameraiError("no timeline marker shows a camera, so there is no cut to audit")
    cast = cast_of(scene, treatment.cast or _filmed(scene, cameras), treatment.ignore)
    cast, speech = yield from part(heard(cast, treatment, frames), 0, 0.1)
    location, notes = yield from part(located(cast, treatment, frames), 0.1, 0.35)
    excerpt = location.blocking.excerpt
    footage = yield from part(footage_of(None, excerpt, excerpt.elapsed), 0.35, 0.4)
    if excerpt.reach and not excerpt.reach.holds(footage.eyes, PERSON):
        location, notes = yield from part(located(cast, treatment, frames, footage.eyes), 0.4, 0.4)
        excerpt = location.blocking.excerpt
    casters = location.casters
    continuity = continuity_of(excerpt, footage.cameras, footage.switches, speech.lines, casters.bulk)

    film = Film(cast, excerpt, footage, continuity, casters)
    judged = []
    share = 0.6 / len(cameras)
    for done, camera in enumerate(cameras):
        runs = merged(overlap(shot.frames, frames) for shot in shots if shot.camera == camera)
        judging = judged_shots(camera, runs, film, **given)
        judged += yield from part(judging, 0.4 + done * share, 0.4 + (done + 1) * share)
    judged.sort(key=lambda shot: shot.report.frames)
    report = film_report(excerpt, footage, judged, continuity)
    return replace(report, speech=speech.source or None, notes=(*speech.notes, *notes, *bake_advice(scene, cameras)))


def keep_cut_report(scene: Any, report: Report) -> None:
    """Saves a report on the cut that the markers now make, with what it rests on."""
    store_film_report(scene, report)
    film = film_of(scene)
    film.basis = cast_digest(film)
    take_in_edits()
    bases = {name: read_basis(scene, scene.objects[name]) for name in {shot.camera for shot in report.edit}}
    for row, shot in zip(film.shots, report.edit, strict=True):
        row.basis = bases[shot.camera].text


def _filmed(scene: Any, cameras: Sequence[Any]) -> list[str]:
    """The targets of some cameras' shots, and any other animated characters with a rig. It is empty with no target."""
    targets = [target.name for camera in cameras if (target := saved_target(scene, camera))]
    others = [root.name for root in animated_characters(scene) if root.type == "ARMATURE"] if targets else []
    return list(dict.fromkeys([*targets, *others]))[:MOST_ACTORS]
