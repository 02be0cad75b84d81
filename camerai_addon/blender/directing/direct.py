"""Joins the scene to the director. The button, the command line and `camerai.api` all come through here.

Nothing is written before the last yield, so stopping leaves no trace.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any, NamedTuple

import bpy

from ...audit.cuts import continuity_of
from ...audit.film import JudgedShot, film_report
from ...audit.footage import Footage
from ...audit.report import Report
from ...director import director
from ...director.alternatives import alternative
from ...director.blocking import Location
from ...director.director import Directed, Instructions
from ...director.profiles import title_of
from ...director.reasons import why
from ...director.setups import OwnCamera, Setup
from ...director.styles import DIRECTING_STYLES
from ...scene.frame_runs import overlap
from ...shot.shot import Shot
from ...shot.treatment import Note, Treatment
from ...support.errors import CameraiError
from ...support.progress import Work, part
from ..camera.shot_list import marked_shots
from ..capture import cache
from ..data.character import Character
from ..data.timeline import frame_range
from ..rehearsal import Rehearsal
from ..saved.film import store_film_report, store_treatment
from .cast import actor_named, cast_of
from .demands import Demanded, check_notes, demanded, possible_cuts, unmet_notes
from .hearing import heard
from .judging import judged_on_its_lead
from .location import covered, located
from .shooting import rehearsed
from .standing import shot_at, standing_in
from .writing import spent_cameras, write_edit

_LONGEST_NAME = 55  # bytes, which leaves room for a number within Blender 4's 63


class _Prepared(NamedTuple):
    """A scene that is ready to be edited. Its treatment has the names of the objects that were found."""

    treatment: Treatment
    frames: range
    cast: list[Character]
    location: Location
    demanded: Demanded
    asked: Instructions
    source_of_speech: str
    notes: list[str]


def direct(treatment: Treatment) -> Work[Report]:
    scene = bpy.context.scene
    standing = standing_in(scene, frame_range(scene, treatment.frames), treatment.pace)
    treatment = replace(treatment, notes=[*treatment.notes, *standing.cuts])
    prepared = yield from part(_prepare(scene, treatment, [*standing.locks, *treatment.notes]), 0, 0.65)
    directing = director.direct(prepared.location, prepared.demanded.coverage, prepared.asked)
    directed = yield from part(directing, 0.65, 0.8)
    prepared.notes.extend(standing.remarks)
    return (yield from part(_deliver(scene, prepared, directed), 0.8, 1))


def swap_shot(treatment: Treatment, frame: int, step: int = 1) -> Work[Report]:
    """Puts the next alternative in place of the shot at a frame, and locks it. With a `step` of -1, the one before."""
    scene = bpy.context.scene
    frames = frame_range(scene, treatment.frames)
    swapped = shot_at(scene, frame)
    if frame not in frames:
        raise CameraiError(f"frame {frame} is outside the directed frames, which are {frames[0]} to {frames[-1]}")
    own = overlap(swapped.frames, frames)
    others = [shot for shot in marked_shots(scene) if shot != swapped]
    locks = [Note(frames=(shot.first, shot.last), camera=shot.camera.name) for shot in [*others, swapped]]
    notes = [note for note in treatment.notes if not (note.camera and overlap(own, _frames_of(note)))]
    asks = [note for note in notes if note.actor or note.size]
    prepared = yield from part(_prepare(scene, replace(treatment, notes=notes), [*asks, *locks]), 0, 0.7)
    *demands, shot = prepared.asked.demands
    asked = prepared.asked._replace(demands=demands)
    directed = alternative(prepared.location, prepared.demanded.coverage, asked, shot, step)
    return (yield from part(_deliver(scene, prepared._replace(asked=asked), directed, lock=own), 0.8, 1))


def _prepare(scene: Any, treatment: Treatment, notes: Sequence[Note]) -> Work[_Prepared]:
    """`notes` are all that the edit must keep to, of which a later lock overrides an earlier."""
    frames = frame_range(scene, treatment.frames)
    named = cast_of(scene, treatment.cast, treatment.ignore)
    check_notes(scene, named, notes, treatment.offered)
    cast, speech = yield from part(heard(named, treatment, frames), 0, 0.05)
    location, remarks = yield from part(located(cast, treatment, frames), 0.05, 0.55)
    style = DIRECTING_STYLES[treatment.style]
    coverage = yield from part(covered(location, style.reach), 0.55, 0.95)
    found = yield from part(demanded(scene, location, coverage, cast, notes, treatment.offered), 0.95, 1)
    cuts = possible_cuts(scene, frames)
    asked = Instructions(speech.lines, found.demands, treatment.pace, style, treatment.seed, cuts, Shot.spare)
    remarks = [*speech.notes, *remarks, *_stray_notes(treatment, frames)]
    return _Prepared(
        _with_own_names(scene, treatment, named), frames, cast, location, found, asked, speech.source, remarks
    )


def _deliver(scene: Any, prepared: _Prepared, directed: Directed, lock: range | None = None) -> Work[Report]:
    """Rehearses each new camera, audits the cut on those keys, and writes it all. It may `lock` one shot."""
    frames = prepared.frames
    treatment = prepared.treatment
    names: dict[Setup | OwnCamera, str] = {
        prepared.demanded.coverage.setups[setup]: camera.name for camera, setup in prepared.demanded.setups.items()
    }
    kept = [scene.objects[names[clip.setup]] for clip in directed.clips if clip.setup in names]
    spent = spent_cameras(scene, frames, kept, treatment)
    taken = set(bpy.data.objects.keys()) - {camera.name for camera in spent}
    rehearsals = {}
    for done, reel in enumerate(directed.reels):
        names[reel.setup] = _unused(title_of(reel.setup.framing), {*taken, *names.values()})
        shots = [frames[clip.start : clip.stop] for clip in directed.clips if clip.setup is reel.setup]
        rehearsing = rehearsed(reel, names[reel.setup], shots, prepared.location, prepared.cast, treatment)
        rehearsals[reel.setup] = yield from part(
            rehearsing, done / len(directed.reels), (done + 1) / len(directed.reels)
        )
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
    prepared: _Prepared, directed: Directed, rehearsals: dict[Setup, Rehearsal], names: dict[Setup | OwnCamera, str]
) -> Work[Report]:
    blocking, casters, _ = prepared.location
    excerpt = blocking.excerpt
    frames = prepared.frames
    film = Footage.joined([_footage_of(clip, rehearsals, frames[0]) for clip in directed.clips])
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
    sizes = [shot.size for shot in film_report(excerpt, film, shots, continuity).edit]
    unmet = list(unmet_notes(prepared.asked.demands, shots, sizes, frames[0]))
    report = film_report(excerpt, film, shots, continuity, unmet)
    return replace(report, speech=prepared.source_of_speech or None, notes=tuple(prepared.notes))


def _footage_of(clip: Any, rehearsals: dict[Setup, Rehearsal], first_frame: int) -> Footage:
    if isinstance(clip.setup, OwnCamera):
        footage = clip.setup.footage
        rows = clip.setup.frames
    else:
        footage = rehearsals[clip.setup].footage
        rows = rehearsals[clip.setup].excerpt.elapsed
    return footage.only(((rows >= clip.start) & (rows < clip.stop)).nonzero()[0])


def _with_own_names(scene: Any, treatment: Treatment, cast: Sequence[Character]) -> Treatment:
    """The treatment with each actor under the name of their own object, so that it can be saved."""

    def own(name: str) -> str:
        return cast[actor_named(scene, cast, name)].root.name

    return replace(
        treatment,
        cast=[one.root.name for one in cast],
        voices={voice: own(actor) for voice, actor in treatment.voices.items()},
        notes=[replace(note, actor=own(note.actor)) if note.actor else note for note in treatment.notes],
    )


def _frames_of(note: Note) -> range:
    return range(note.frames[0], note.frames[1] + 1)


def _stray_notes(treatment: Treatment, frames: range) -> Iterator[str]:
    if stray := [str(note.frames[0]) for note in treatment.notes if not overlap(_frames_of(note), frames)]:
        yield f"Notes outside the range have no effect: frame {', '.join(stray)}."


def _unused(name: str, taken: set[str]) -> str:
    """The name or, where that is taken, the same with the first number that is not."""
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    numbered = (f"{name} {number}" for number in count(2))
    return next(one for one in chain([name], numbered) if one not in taken)
