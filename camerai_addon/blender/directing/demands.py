"""Turns a treatment's notes and cameras into what the director goes by: frame indices, and footage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...audit.report import CutShot, Problem
from ...director.blocking import Location
from ...director.coverage import Coverage, with_own_cameras
from ...director.setups import OwnCamera
from ...director.steps import Demand
from ...geometry.arrays import Ints
from ...scene.excerpt import Excerpt
from ...scene.frame_runs import overlap
from ...shot.treatment import Note
from ...support.errors import CameraiError, within
from ...support.progress import Work, part
from ..camera.keys import baked_runs, has_whole_bake
from ..camera.optics import read_optics
from ..camera.shot_list import possible_cut
from ..data.character import Character
from ..data.names import find_camera
from .cast import actor_named
from .location import footage_of
from .standing import directors_cameras


class Demanded(NamedTuple):
    """The coverage with the scene's own cameras in it, a demand for each note, and each such camera's setup."""

    coverage: Coverage
    demands: list[Demand]
    setups: dict[Object, int]


def check_notes(scene: Any, cast: Sequence[Character], notes: Sequence[Note], offered: Sequence[str]) -> None:
    """Refuses an unknown actor or a camera that cannot be cut to, before any time is spent."""
    for note in notes:
        if note.actor:
            with within(f"the note at frame {note.frames[0]}"):
                actor_named(scene, cast, note.actor)
    for name in [*offered, *(note.camera for note in notes if note.camera)]:
        camera = find_camera(scene, name)
        read_optics(camera, scene.frame_current)
        if camera.hide_render:
            raise CameraiError(f"{name!r} is disabled in renders, so a marker cannot cut to it")


def possible_cuts(scene: Any, frames: range) -> Ints:
    """For each frame index, and the one after the last, the nearest at which a marker can cut. The ends always can."""
    cuts = np.arange(len(frames) + 1)
    if scene.render.frame_map_old != scene.render.frame_map_new:
        cuts[1:-1] = np.clip([possible_cut(scene, frame) - frames[0] for frame in frames[1:]], 0, len(frames))
    return cuts


def demanded(
    scene: Any,
    location: Location,
    coverage: Coverage,
    cast: Sequence[Character],
    notes: Sequence[Note],
    offered: Sequence[str],
) -> Work[Demanded]:
    """A camera that is offered may be used anywhere, and a locked one of the director's wherever it has keys."""
    excerpt = location.blocking.excerpt
    frames = range(excerpt.first_frame, excerpt.first_frame + location.blocking.count)
    cuts = possible_cuts(scene, frames)
    spans = {note: span for note in notes if (span := _span_of(note, frames, cuts))}

    usable: dict[Object, list[range]] = defaultdict(list)
    for note, span in spans.items():
        if note.camera:
            usable[scene.objects[note.camera]].append(span)
    for camera in [*usable, *(scene.objects[name] for name in offered)]:
        if camera in directors_cameras(scene) and has_whole_bake(camera):
            usable[camera] += [range(run.start - frames[0], run.stop - frames[0]) for run in baked_runs(camera, scene)]
        elif camera.name in offered:
            usable[camera].append(range(len(frames)))

    own = []
    for done, (camera, runs) in enumerate(usable.items()):
        rows = np.intersect1d(np.concatenate(runs), np.arange(len(frames)))
        footage = yield from part(footage_of(camera, excerpt, rows), done / len(usable), (done + 1) / len(usable))
        own.append(OwnCamera(footage, rows))
    setups = {camera: len(coverage.setups) + place for place, camera in enumerate(usable)}
    demands = []
    for note, span in spans.items():
        actor = actor_named(scene, cast, note.actor) if note.actor else None
        camera = setups[scene.objects[note.camera]] if note.camera else None
        demands.append(Demand(span.start, span.stop, actor, note.size, camera, note.cut))
    return Demanded(with_own_cameras(coverage, location, own), demands, setups)


def unmet_notes(demands: Sequence[Demand], shots: Sequence[CutShot], excerpt: Excerpt) -> Iterator[Problem]:
    """The frames in which a film of the excerpt's cast has another actor or size than a note asks for."""
    for demand in demands:
        wanted = range(excerpt.first_frame + demand.start, excerpt.first_frame + demand.stop)
        actor = None if demand.actor is None else excerpt.subjects[demand.actor].name
        for shot in shots:
            own = overlap(wanted, range(shot.first, shot.last + 1))
            if own and (actor not in (None, shot.subject) or demand.size not in (None, shot.size)):
                yield Problem(own[0], own[-1], "unmet_note", None)


def _span_of(note: Note, frames: range, cuts: Ints) -> range:
    """The indices of a note's frames, between possible cuts. It is empty where the note is outside the frames."""
    own = overlap(note.span, frames)
    if not own:
        return own
    start = int(cuts[own.start - frames[0]])
    return range(start, start + 1 if note.cut else int(cuts[own.stop - frames[0]]))
