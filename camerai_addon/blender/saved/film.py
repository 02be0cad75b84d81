"""A `Treatment`, and the report on a cut, to and from the properties that Blender saves."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...audit.report import Report, headline
from ...shot.directing_style import STYLES
from ...shot.treatment import Note, Treatment
from ...support.errors import CameraiError, within
from .film_properties import ANY_SIZE, PLAIN_SETTINGS
from .profile import as_typed
from .report import store_problems
from .row_properties import add_row
from .shot import in_scene, load_shared, store_objects, store_path, store_shared

FILM_FORMAT = 3  # it only adds to earlier versions, and each addition does nothing at its default


def film_of(scene: Any) -> Any:
    """The director's saved settings."""
    film = scene.camerai.film
    if film.version > FILM_FORMAT:
        raise CameraiError(f"the scene was directed by a newer CamerAI (format {film.version}); update the add-on")
    return film


def is_among(rows: Any, marker: Any) -> bool:
    """Whether one of some saved rows has a marker's name and time."""
    return any(row.time == marker.frame and row.name == marker.name for row in rows)


def load_treatment(scene: Any, /, **given: Any) -> Treatment:
    """The scene's treatment, with some settings given in place of its own. What has been deleted is left out."""
    film = film_of(scene)
    saved = {
        "cast": [row.object.name for row in film.actors if in_scene(scene, row.object)],
        "speech": bpy.path.abspath(film.speech) or None,
        **{name: as_typed(getattr(film, name)) for name in PLAIN_SETTINGS},
        "voices": {row.name: row.object.name for row in film.voices if row.name and in_scene(scene, row.object)},
        "style": bpy.path.abspath(film.style_file) or film.style,
        "offered": [row.object.name for row in film.offers if in_scene(scene, row.object)],
        "notes": given["notes"] if "notes" in given else list(load_notes(scene)),
        **load_shared(film),
    }
    return Treatment(**saved | given)


def load_notes(scene: Any) -> Iterator[Note]:
    for place, row in enumerate(film_of(scene).notes, 1):
        actor = in_scene(scene, row.actor)
        size = None if row.size == ANY_SIZE else row.size
        with within(f"note {place}"):
            if row.kind == "cut":
                yield Note(frames=(row.first, row.first), cut=True)
            elif row.kind == "shot" and in_scene(scene, row.camera):
                yield Note(frames=(row.first, row.last), camera=row.camera.name)
            elif row.kind == "ask" and (actor or size):
                yield Note(frames=(row.first, row.last), actor=actor.name if actor else None, size=size)


def store_treatment(scene: Any, treatment: Treatment) -> None:
    """All of its names are those of objects."""
    film = film_of(scene)
    film.version = FILM_FORMAT
    store_objects(scene, film.actors, treatment.cast)
    store_objects(scene, film.offers, treatment.offered)
    store_objects(scene, film.voices, treatment.voices.values())
    for row, name in zip(film.voices, treatment.voices, strict=True):
        row.name = name
    store_path(film, "speech", treatment.speech)
    for name in PLAIN_SETTINGS:
        setattr(film, name, getattr(treatment, name))
    store_path(film, "style_file", None if treatment.style in STYLES else treatment.style)
    if treatment.style in STYLES:
        film.style = treatment.style
    film.notes.clear()
    for note in treatment.notes:
        add_note(scene, note)
    store_shared(film, treatment)


def add_note(scene: Any, note: Note) -> None:
    film = film_of(scene)
    row = film.notes.add()
    row.first, row.last = note.frames
    row.actor = scene.objects.get(note.actor or "")
    row.size = note.size or ANY_SIZE
    row.camera = scene.objects.get(note.camera or "")
    if note.cut:
        row.kind = "cut"
    elif note.camera:
        row.kind = "shot"
    film.note = len(film.notes) - 1


def store_film_report(scene: Any, report: Report) -> None:
    film = film_of(scene)
    film.verdict = headline(report)
    film.shots.clear()
    for shot in report.edit:
        found = {name: getattr(shot, name) for name in ("first", "last", "reason", "subject", "size")}
        add_row(film.shots, name=shot.why, kind=shot.verdict, **found)
    film.remarks.clear()
    for note in report.notes:
        film.remarks.add().name = note
    store_problems(film, report.problems)
