"""Gathers all that an edit goes by: the cast, the speech, the coverage and the notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...director.blocking import Location
from ...director.director import Instructions
from ...director.styles import DIRECTING_STYLES
from ...scene.frame_runs import overlap
from ...shot.shot import Shot
from ...shot.treatment import Note, Treatment
from ...support.progress import Work, part
from ..data.character import Character
from ..data.timeline import frame_range
from .cast import actor_named, cast_advice, cast_of
from .demands import Demanded, check_notes, demanded, possible_cuts
from .location import covered, located
from .speech.principals import heard
from .standing import shots_beside


class Prepared(NamedTuple):
    """A scene that is ready to be edited. Its treatment has the names of the objects that were found.

    Its `frames` take in a little of any shots before and after the treatment's own, which the edit must cut with.
    """

    treatment: Treatment
    frames: range
    cast: list[Character]
    location: Location
    demanded: Demanded
    asked: Instructions
    source_of_speech: str
    remarks: list[str]


def prepare(scene: Any, treatment: Treatment, notes: Sequence[Note]) -> Work[Prepared]:
    """`notes` are all that the edit must keep to, of which a later one overrides an earlier."""
    asked_for = frame_range(scene, treatment.frames)
    beside = shots_beside(scene, asked_for)
    ends = [asked_for[0], asked_for[-1], *(frame for note in beside for frame in note.frames)]
    frames = range(min(ends), max(ends) + 1)
    notes = [own for note in notes if (own := _within(note, asked_for))]
    named = cast_of(scene, treatment.cast, treatment.ignore)
    check_notes(scene, named, notes, treatment.offered, asked_for)
    cast, speech = yield from part(heard(named, treatment, frames), 0, 0.05)
    location, remarks = yield from part(located(cast, treatment, frames), 0.05, 0.55)
    style = DIRECTING_STYLES[treatment.style]
    coverage = yield from part(covered(location, style.reach), 0.55, 0.95)
    found = yield from part(demanded(scene, location, coverage, cast, notes, beside, treatment.offered), 0.95, 1)
    cuts = possible_cuts(scene, frames)
    asked = Instructions(speech.lines, found.demands, treatment.pace, style, treatment.seed, cuts, Shot.spare)
    remarks = [*cast_advice(scene, treatment.cast, named), *speech.notes, *remarks, *_stray_notes(treatment, asked_for)]
    to_save = _with_own_names(scene, treatment, named)
    return Prepared(to_save, frames, cast, location, found, asked, speech.source, remarks)


def _within(note: Note, frames: range) -> Note | None:
    own = overlap(note.span, frames)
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
    if stray := [str(note.frames[0]) for note in treatment.notes if not overlap(note.span, frames)]:
        yield f"Notes outside the range have no effect: frame {', '.join(stray)}."
