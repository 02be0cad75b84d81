"""Audits a whole cut, whoever made it: each shot by its own subject and profile, and then the cuts between them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...audit.advice import guess_advice
from ...audit.cuts import Continuity, continuity_of
from ...audit.film import JudgedShot, film_report, lead_of
from ...audit.footage import Footage
from ...audit.judge import judge
from ...audit.report import Report
from ...geometry.arrays import Ints
from ...geometry.rays.caster import Casters
from ...goals.composition.objective import Objective
from ...scene.excerpt import PERSON, Excerpt
from ...scene.frame_runs import divided, merged, uncovered
from ...scene.subject import HEAD, TARGET
from ...shot.direction import KEYABLE, Direction
from ...shot.intent import resolve
from ...shot.shot import Shot, unusual_settings
from ...shot.treatment import MOST_ACTORS, MOST_PRINCIPALS, Treatment
from ...support.entries import spelt
from ...support.errors import CameraiError, within
from ...support.progress import Work, part
from ..bake import inspect
from ..camera.basis import cast_digest, read_basis
from ..camera.keys import baked_runs, has_whole_bake
from ..camera.markers import check_cameras, marked_shots, marker_advice, rendered_shots, shown_runs
from ..capture.cameras import footage_of
from ..capture.scene_advice import alpha_advice
from ..data.cache import take_in_edits
from ..data.character import Character
from ..data.curves import is_animated
from ..data.timeline import frame_range
from ..saved.film import film_of, store_film_report
from ..saved.shot import load_shot, saved_target
from .cast import animated_actors, cast_of
from .location import located
from .speech.sources import heard

# The settings that need nothing more to be read of the scene.
_HARMLESS = {"target", "camera", "frames", "profile", "roles", "lens", "mount", "shake", "seed", "shown_only", "focus"}
_HARMLESS |= {"placement", "racks"}


def is_cut(scene: Any) -> bool:
    """Whether markers cut between cameras."""
    return len({shot.camera for shot in marked_shots(scene)}) > 1


def audit_cut(treatment: Treatment, **given: Any) -> Work[Report]:
    """The treatment has the cast, the speech and the frames. Settings that are `given` apply to every shot."""
    scene = bpy.context.scene
    frames = frame_range(scene, treatment.frames)
    shots = rendered_shots(scene, frames)
    check_cameras(scene, shots)
    cameras = list(dict.fromkeys(shot.camera for shot in shots))
    if not cameras:
        raise CameraiError("the scene has no camera, so there is no cut to audit")
    cast = cast_of(scene, replace(treatment, cast=treatment.cast or _filmed(scene, cameras)), by_selection=False)
    cast, speech = yield from part(heard(cast, treatment, frames), 0, 0.1)
    location, notes = yield from part(located(cast, treatment, frames), 0.1, 0.35)
    excerpt = location.blocking.excerpt
    footage = yield from part(footage_of(None, excerpt, excerpt.elapsed), 0.35, 0.4)
    if excerpt.reach and not excerpt.reach.holds(footage.eyes, PERSON):
        location, notes = yield from part(located(cast, treatment, frames, footage.eyes), 0.4, 0.4)
        excerpt = location.blocking.excerpt
    casters = location.casters
    continuity = continuity_of(excerpt, footage, speech.lines, casters.bulk)

    film = Film(cast, excerpt, footage, continuity, casters)
    judged = []
    share = 0.6 / len(cameras)
    cuts = [frames[cut] for cut in footage.cuts]
    for done, camera in enumerate(cameras):
        shown = merged(shot.frames for shot in shots if shot.camera == camera)
        runs = [run for unbroken in shown for run in divided(unbroken, cuts)]
        judging = judged_shots(camera, runs, film, **given)
        judged += yield from part(judging, 0.4 + done * share, 0.4 + (done + 1) * share)
    judged.sort(key=lambda shot: shot.report.frames)
    report = film_report(excerpt, footage, judged, continuity)
    return replace(
        report,
        speech=speech.source or None,
        notes=(*speech.notes, *notes, *guess_advice(report), *alpha_advice(report), *bake_advice(scene, cameras)),
    )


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
    """The targets of some cameras' shots, and any other animated actors. It is empty with no target."""
    targets = [target.name for camera in cameras if (target := saved_target(scene, camera))]
    others = [root.name for root in animated_actors(scene)] if targets else []
    return list(dict.fromkeys([*targets, *others]))[:MOST_ACTORS]


class Film(NamedTuple):
    """A whole cut: its cast, the excerpt of that, its footage and its continuity."""

    cast: Sequence[Character]
    excerpt: Excerpt
    footage: Footage
    continuity: Continuity
    casters: Casters


def judged_shots(camera: Any, runs: Sequence[range], film: Film, **given: Any) -> Work[list[JudgedShot]]:
    """One for each run of frames in which the camera is shown. Settings that are `given` replace its saved ones.

    With no saved shot, each run is judged by what it is evidently a shot of.
    """
    scene = bpy.context.scene
    if not saved_target(scene, camera):
        judged = []
        for run in runs:
            judged.append((yield from part(_as_evident(camera, run, film), 1, 1)))
        return judged

    is_marked = not uncovered(runs, shown_runs(scene, camera))  # a new edit's markers are yet to be made
    with within(camera.name):
        shot = load_shot(scene, camera, **given | {"frames": (runs[0][0], runs[-1][-1]), "shown_only": is_marked})
        if "profile" not in given:
            shot = _with_who_is_left(shot)
        actors = {role: _place_in(film.cast, name) for role, name in {**shot.roles, TARGET: shot.target}.items()}
        principals = {role: actor for role, actor in actors.items() if actor is not None and actor < MOST_PRINCIPALS}
        if principals == actors and _is_plain(shot, camera):
            reports = yield from _on_the_film(shot, principals, runs, film)
        else:
            reports = (yield from inspect(shot, runs)).audit.parts
    mount = camera.camerai.found_mount.partition(",")[0] or None
    return [JudgedShot(replace(report, mount=mount), actors[TARGET]) for report in reports]


def bake_advice(scene: Any, cameras: Sequence[Any]) -> Iterator[str]:
    """Notes on those of some baked cameras that markers show where they have no keys, as after a cut is moved."""
    for camera in filter(has_whole_bake, dict.fromkeys(cameras)):
        for advice in marker_advice(scene, camera, baked_runs(camera, scene)):
            yield f"{advice} Bake it again."


def _with_who_is_left(shot: Shot) -> Shot:
    """A shot that has lost an actor is judged by what its profile asks of the others."""
    if not shot.profile:
        return shot
    lost = _unbound_roles(shot)
    constraints = [replace(one, optional=True) if lost & set(one.roles) else one for one in shot.profile.constraints]
    return replace(shot, profile=replace(shot.profile, constraints=tuple(constraints)))


def _unbound_roles(shot: Shot) -> set[str]:
    return {role for role in shot.profile.roles if spelt(role) not in (TARGET, *shot.roles)}


def _is_plain(shot: Shot, camera: Any) -> bool:
    """Whether the cast's excerpt has all that a shot is judged by, so that the scene need not be read again for it."""
    if not shot.profile or camera.camerai.take_of or any(is_animated(camera.camerai, name) for name in KEYABLE):
        return False
    has_its_cast = not _unbound_roles(shot)
    return has_its_cast and unusual_settings(shot).keys() <= _HARMLESS


def _on_the_film(shot: Shot, actors: dict[str, int], runs: Sequence[range], film: Film) -> Work[tuple[Report, ...]]:
    rows = _rows(film, runs)
    own = film.excerpt.recast(actors[TARGET], {role: [actor] for role, actor in actors.items()}).only(rows)
    footage = replace(film.footage.only(rows), camera=shot.camera or "")
    intent = resolve(shot, own, Direction(footage.lens), range(runs[0].start, runs[-1].stop))
    objective = Objective(own, intent, film.casters.bulk)
    audit = yield from judge(own, intent, footage, film.casters, objective, parts=runs)
    return audit.parts


def _as_evident(camera: Any, run: range, film: Film) -> Work[JudgedShot]:
    """The shot's subject is the actor whom it is most about. The box of its figures is that round the head."""
    rows = _rows(film, [run])
    lead = lead_of(film.continuity.seen, rows)
    principals = range(min(len(film.cast), MOST_PRINCIPALS))
    own = film.excerpt.recast(lead, {"cast": principals}).only(rows)
    if own.target.face.has_body:
        own = replace(own, subjects=[replace(own.target, corners=own.target.part(HEAD).corners), *own.subjects[1:]])
    footage = replace(film.footage.only(rows), camera=camera.name)
    intent = resolve(Shot(target=film.cast[lead].root.name), own, Direction(footage.lens), run)
    audit = yield from judge(own, intent, footage, film.casters, parts=[run], is_evident=True)
    return JudgedShot(audit.parts[0], lead)


def _rows(film: Film, runs: Sequence[range]) -> Ints:
    return np.concatenate(runs) - film.excerpt.frames[0]


def _place_in(cast: Sequence[Character], name: str) -> int | None:
    obj: Any = bpy.context.scene.objects.get(name)
    return next((place for place, one in enumerate(cast) if obj in one.parts), None)
