"""Gathers all that an edit goes by: the cast, the speech, the coverage, the notes and the edit that stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...audit.report import Problem
from ...director.coverage.coverage import Coverage, extended
from ...director.coverage.setups import AnySetup, OwnCamera, Setup
from ...director.edit.last_edit import LastEdit, edit_digest
from ...director.edit.options import ChosenShot, Instructions
from ...director.story.blocking import Location
from ...director.story.needs import Need, needs_of
from ...director.story.pace import Rhythm
from ...geometry.arrays import Ints, steady_runs
from ...scene.frame_runs import overlap
from ...shot.directing_style import DirectingStyle
from ...shot.sizes import SIZES
from ...shot.treatment import Note, Treatment
from ...speech.speech import Speech, within_range
from ...support.errors import CameraiError, within
from ...support.progress import Work, part
from ..camera.keys import baked_runs, has_whole_bake
from ..camera.markers import is_enabled, marked_shots, possible_cut, switch_frames
from ..camera.optics import read_optics
from ..capture.cameras import footage_of
from ..data.character import Character
from ..data.names import find_camera
from ..data.timeline import frame_range
from ..saved.film import film_of
from .cast import actor_named, cast_advice, cast_of
from .location import covered, located
from .speech.sources import heard
from .standing import directors_cameras, setups_of_cameras, shots_beside, standing_shots


class Prepared(NamedTuple):
    """A scene that is ready to be edited. Its treatment has the names of the objects that were found.

    Its `frames` take in a little of any shots before and after the treatment's own, which the edit must cut with.
    `setups` has that of each camera in the scene which the edit could use, and `last` is what the new edit revises.
    """

    treatment: Treatment
    frames: range
    cast: list[Character]
    speech: Speech
    location: Location
    coverage: Coverage
    asked: Instructions
    setups: dict[Object, AnySetup]
    last: LastEdit
    remarks: list[str]

    @property
    def accepted(self) -> list[Problem]:
        return self.last.problems if self.asked.standing else []


def prepare(scene: Any, treatment: Treatment, notes: Sequence[Note]) -> Work[Prepared]:
    """`notes` are all that the edit must keep to, of which a later one overrides an earlier."""
    asked_for = frame_range(scene, treatment.frames)
    beside = shots_beside(scene, asked_for)
    ends = [asked_for[0], asked_for[-1], *(frame for note in beside for frame in note.frames)]
    frames = range(min(ends), max(ends) + 1)
    notes = [kept for note in notes if (kept := _within(note, asked_for))]
    style = DirectingStyle.load(treatment.style)
    named = cast_of(scene, treatment)
    _check_notes(scene, named, notes, treatment.offered, asked_for)

    cast, speech = yield from part(heard(named, treatment, frames), 0, 0.05)
    location, remarks = yield from part(located(cast, treatment, frames), 0.05, 0.55)
    coverage = yield from part(covered(location, style), 0.55, 0.95)
    blocking = location.blocking

    possible_cuts = _possible_cuts(scene, frames)
    noted = {note: run for note in [*beside, *notes] if (run := _run_of(note, frames, possible_cuts))}
    own = yield from part(_own_cameras(scene, location, noted, treatment.offered, asked_for), 0.95, 1)
    setups: dict[Object, AnySetup] = {**setups_of_cameras(scene, coverage, cast), **own}
    locks = {
        note: ChosenShot(own[scene.objects[note.camera]], run.start, run.stop)
        for note, run in noted.items()
        if note.camera
    }
    cuts = [run.start for note, run in noted.items() if note.cut]
    cuts += [end for note, lock in locks.items() if note not in beside for end in (lock.start, lock.stop)]

    requests = _requests(scene, cast, noted, len(frames))
    rhythm = Rhythm.drawn(blocking.count, blocking.fps, treatment.pace, np.random.default_rng(treatment.seed))
    needs = [*needs_of(blocking, speech.lines, rhythm, style, opens=frames[0] == asked_for[0]), *requests]
    for need in requests:
        if need.size and any(one.subjects and one.start == need.start for one in requests):
            rhythm = rhythm.held(slice(need.start, need.stop))  # an actor at a size leaves nothing to cut to

    last = LastEdit.from_text(film_of(scene).last_edit, edit_digest(treatment, style, len(cast)))
    standing = standing_shots(scene, setups, frames, overlap(last.frames, frames))
    touched = last.touched(needs, frames)
    asked = Instructions(
        needs, style, rhythm, treatment.seed, possible_cuts, list(locks.values()), cuts, standing, touched
    )
    wanted: dict[AnySetup, Ints] = {camera: camera.frames for camera in own.values()}
    for setup, start, stop in standing:
        if isinstance(setup, Setup):
            wanted[setup] = np.union1d(wanted.get(setup, np.arange(0)), np.arange(start, stop))
    coverage = extended(coverage, location, wanted)

    remarks = [*cast_advice(scene, treatment, named), *speech.notes, *remarks, *_stray_notes(treatment, asked_for)]
    to_save = _with_own_names(scene, treatment, named)
    return Prepared(to_save, frames, cast, speech, location, coverage, asked, setups, last, remarks)


def _check_notes(
    scene: Any, cast: Sequence[Character], notes: Sequence[Note], offered: Sequence[str], frames: range
) -> None:
    """Refuses an unknown actor or a camera that cannot be cut to, before any time is spent."""
    for note in notes:
        if note.actor:
            with within(f"the note at frame {note.frames[0]}"):
                actor_named(scene, cast, note.actor)
    wanted = [(name, frames) for name in offered] + [(note.camera, note.run) for note in notes if note.camera]
    for name, run in wanted:
        camera = find_camera(scene, name)
        read_optics(camera, scene.frame_current)
        if not is_enabled(scene, camera, run[0]) or switch_frames(scene, [camera], run):
            raise CameraiError(f"{name!r} is disabled in renders, so a marker cannot cut to it")


def _possible_cuts(scene: Any, frames: range) -> Ints:
    """For each frame index, and the one after the last, the nearest at which a marker can cut. The ends always can."""
    cuts = np.arange(len(frames) + 1)
    if scene.render.frame_map_old != scene.render.frame_map_new:
        cuts[1:-1] = np.clip([possible_cut(scene, frame) - frames[0] for frame in frames[1:]], 0, len(frames))
    return cuts


def _own_cameras(
    scene: Any, location: Location, noted: dict[Note, range], offered: Sequence[str], asked_for: range
) -> Work[dict[Object, OwnCamera]]:
    """The cameras whose keys stay as they are: those that are locked, offered, or shown outside the range too.

    One that is offered may be used anywhere, and one of the director's wherever it has keys.
    """
    frames = location.blocking.frames
    made = [camera for camera in directors_cameras(scene) if has_whole_bake(camera)]
    usable: dict[Object, list[range]] = defaultdict(list)
    for note, run in noted.items():
        if note.camera:
            usable[scene.objects[note.camera]].append(run)
    outside = [
        one.camera for one in marked_shots(scene) if one.camera in made and not _is_within(one.frames, asked_for)
    ]
    for camera in [*usable, *outside, *(scene.objects[name] for name in offered)]:
        if camera in made:
            usable[camera] += [within_range(run, frames) for run in baked_runs(camera, scene)]
        elif camera.name in offered:
            usable[camera].append(range(len(frames)))

    own = {}
    excerpt = location.blocking.excerpt
    for done, (camera, runs) in enumerate(usable.items()):
        if len(rows := np.unique(np.concatenate(runs)).astype(int)):
            reading = footage_of(camera, excerpt, excerpt.elapsed[rows])
            footage = yield from part(reading, done / len(usable), (done + 1) / len(usable))
            own[camera] = OwnCamera(footage, rows, camera.name in offered)
    return own


def _requests(scene: Any, cast: Sequence[Character], noted: dict[Note, range], count: int) -> list[Need]:
    """What the notes ask for, run by run. Where two ask for an actor, or two for a size, the later one holds."""
    sizes = [None, *SIZES]
    actors = [None, *range(len(cast))]
    asked = np.zeros((count, 2), int)
    for note, run in noted.items():
        if note.actor:
            asked[run.start : run.stop, 0] = actors.index(actor_named(scene, cast, note.actor))
        if note.size:
            asked[run.start : run.stop, 1] = sizes.index(note.size)
    needs = []
    for start, stop in steady_runs(asked):
        if (actor := actors[asked[start, 0]]) is not None:
            needs.append(Need(start, stop, "note", (actor,)))
        if size := sizes[asked[start, 1]]:
            needs.append(Need(start, stop, "size", size=size))
    return needs


def _run_of(note: Note, frames: range, cuts: Ints) -> range:
    """The indices of a note's frames, between possible cuts. It is empty where the note is outside the frames."""
    own = overlap(note.run, frames)
    if not own:
        return own
    start = int(cuts[own.start - frames[0]])
    return range(start, start + 1 if note.cut else int(cuts[own.stop - frames[0]]))


def _is_within(inner: range, outer: range) -> bool:
    return overlap(inner, outer) == inner


def _within(note: Note, frames: range) -> Note | None:
    own = overlap(note.run, frames)
    return replace(note, frames=(own[0], own[-1])) if own else None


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


def _stray_notes(treatment: Treatment, frames: range) -> Iterator[str]:
    if stray := [str(note.frames[0]) for note in treatment.notes if not overlap(note.run, frames)]:
        yield f"Notes outside the range have no effect: frame {', '.join(stray)}."
