"""Audits a whole cut, whoever made it: each shot by its own subject and profile, and then the cuts between them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...audit.cuts import Continuity, continuity_of
from ...audit.film import JudgedShot, film_report, lead_of
from ...audit.footage import Footage
from ...audit.judge import judge
from ...audit.report import Report
from ...geometry.rays.caster import Casters
from ...goals.composition.objective import Objective
from ...scene.excerpt import Excerpt
from ...scene.frame_runs import overlap
from ...shot.constraints import Constraint
from ...shot.direction import Direction
from ...shot.intent import resolve
from ...shot.profile import Profile
from ...shot.shot import Shot
from ...shot.treatment import MOST_ACTORS, Treatment
from ...support.errors import CameraiError, within
from ...support.progress import Work, part
from ..bake import inspect
from ..camera.reading import CameraReader, FootageRecorder
from ..camera.shot_list import marked_shots, shown_runs
from ..data.timeline import frame_range
from ..saved.shot import load_shot, saved_target
from .cast import animated_characters, cast_of
from .hearing import heard
from .location import survey_of_cast

_HEAD_IN_VIEW = Profile("Own Camera", (Constraint("visibility", part="head"),))


def is_cut(scene: Any) -> bool:
    """Whether markers cut between cameras."""
    return len({shot.camera for shot in marked_shots(scene)}) > 1


def audit_cut(treatment: Treatment, **given: Any) -> Work[Report]:
    """The treatment has the cast, the speech and the frames. Settings that are `given` apply to every shot."""
    scene = bpy.context.scene
    frames = frame_range(scene, treatment.frames)
    cameras = list(dict.fromkeys(shot.camera for shot in marked_shots(scene) if overlap(shot.frames, frames)))
    if not cameras:
        raise CameraiError("no timeline marker shows a camera, so there is no cut to audit")
    cast = cast_of(scene, treatment.cast or _filmed(scene, cameras), treatment.ignore)
    cast, speech = yield from part(heard(cast, treatment, frames), 0, 0.1)
    reader = CameraReader(scene, filmed=FootageRecorder(scene, None))
    reading, casters, notes = yield from part(survey_of_cast(cast, treatment, frames, reader), 0.1, 0.4)
    excerpt = reading.excerpt
    footage = reading.footage
    continuity = continuity_of(excerpt, footage.cameras, footage.switches, speech.lines, casters.bulk)

    judged = []
    for done, camera in enumerate(cameras):
        runs = [own for run in shown_runs(scene, camera) if (own := overlap(run, frames))]
        if saved_target(scene, camera):
            with within(camera.name):
                hull = (runs[0][0], runs[-1][-1])
                shot = load_shot(scene, camera, **given | {"frames": hull, "shown_only": True})
                share = 0.6 / len(cameras)
                inspection = yield from part(inspect(shot, runs), 0.4 + done * share, 0.4 + (done + 1) * share)
            actor = next((place for place, one in enumerate(cast) if scene.objects[shot.target] in one.parts), None)
            mount = camera.camerai.found_mount.partition(",")[0] or None
            judged += [JudgedShot(replace(report, mount=mount), actor) for report in inspection.audit.parts]
        else:
            for run in runs:
                judged.append((yield from judged_on_its_lead(camera.name, run, excerpt, footage, continuity, casters)))
    judged.sort(key=lambda shot: shot.report.frames)
    report = film_report(excerpt, footage, judged, continuity)
    return replace(report, speech=speech.source or None, notes=(*speech.notes, *notes))


def judged_on_its_lead(
    camera: str, frames: range, excerpt: Excerpt, film: Footage, continuity: Continuity, casters: Casters
) -> Work[JudgedShot]:
    """A shot with no brief must keep clear of the set, and show the head of the actor whom it is most about."""
    rows = np.array(frames) - excerpt.first_frame
    lead = lead_of(continuity.seen, slice(rows[0], rows[-1] + 1))
    own = excerpt.recast(lead, {}).only(rows)
    footage = replace(film.only(rows), camera=camera)
    intent = resolve(Shot(target=own.target.name, profile=_HEAD_IN_VIEW), own, Direction(footage.lens), frames)
    objective = Objective(own, intent, casters.bulk)
    audit = yield from part(judge(own, intent, footage, casters, objective, parts=[frames]), 1, 1)
    return JudgedShot(replace(audit.parts[0], profiles=()), lead)


def _filmed(scene: Any, cameras: Sequence[Any]) -> list[str]:
    """The targets of some cameras' shots, and any other animated characters with a rig. It is empty with no target."""
    targets = [target.name for camera in cameras if (target := saved_target(scene, camera))]
    others = [root.name for root in animated_characters(scene) if root.type == "ARMATURE"] if targets else []
    return list(dict.fromkeys([*targets, *others]))[:MOST_ACTORS]
