"""Turns a treatment's notes and cameras into what the director goes by: frame indices, and footage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...audit.report import CutShot, Problem
from ...director.blocking import Location
from ...director.coverage import Coverage, with_own_cameras
from ...director.demands import Demand
from ...director.setups import OwnCamera
from ...geometry.arrays import Ints, steady_runs
from ...scene.excerpt import Excerpt
from ...scene.frame_runs import overlap
from ...shot.treatment import SIZES, Note
from ...support.errors import CameraiError, within
from ...support.progress import Work, part
from ..camera.keys import baked_runs, has_whole_bake
from ..camera.optics import read_optics
from ..camera.render_switch import is_enabled, switch_frames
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


def check_notes(
    scene: Any, cast: Sequence[Character], notes: Sequence[Note], offered: Sequence[str], frames: range
) -> None:
    """Refuses an unknown actor or a camera that cannot be cut to, before any time is spent."""
    for note in notes:
        if note.actor:
            with within(f"the note at frame {note.frames[0]}"):
                actor_named(scene, cast, note.actor)
    wanted = [(name, frames) for name in offered] + [(note.camera, note.span) for note in notes if note.camera]
    for name, span in wanted:
        camera = find_camera(scene, name)
        read_optics(camera, scene.frame_current)
        if not is_enabled(scene, camera, span[0]) or switch_frames(scene, [camera], span):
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
    beside: Sequence[Note],
    offered: Sequence[str],
) -> Work[Demanded]:
    """A camera that is offered may be used anywhere, and a locked one of the director's wherever it has keys.

    The locks `beside` the range are on the shots that the edit starts and ends against. Locks are the last demands.
    """
    excerpt = location.blocking.excerpt
    frames = range(excerpt.first_frame, excerpt.first_frame + location.blocking.count)
    cuts = possible_cuts(scene, frames)
    spans = {note: span for note in [*beside, *notes] if (span := _span_of(note, frames, cuts))}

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
        own.append(OwnCamera(footage, rows, camera.name in offered))
    setups = {camera: len(coverage.setups) + place for place, camera in enumerate(usable)}
    demands = _requests(scene, cast, spans, len(frames))
    demands += [Demand(span.start, span.stop, cut=True) for note, span in spans.items() if note.cut]
    for note, span in spans.items():
        if note.camera:
            setup = setups[scene.objects[note.camera]]
            demands.append(Demand(span.start, span.stop, camera=setup, is_beside=note in beside))
    return Demanded(with_own_cameras(coverage, location, own), demands, setups)


def unmet_notes(demands: Sequence[Demand], shots: Sequence[CutShot], excerpt: Excerpt) -> Iterator[Problem]:
    """The frames in which a film of the excerpt's cast lacks the actor, the size or the cut that a note asks for."""
    cuts = {shot.first for shot in shots}
    for demand in demands:
        wanted = _frames_of(demand, excerpt)
        if demand.cut and wanted.start not in cuts:
            yield Problem(wanted.start, wanted.start, "unmet_note", None)
        actor = None if demand.actor is None else excerpt.subjects[demand.actor].name
        for shot in shots:
            own = overlap(wanted, range(shot.first, shot.last + 1))
            if own and (actor not in (None, shot.subject) or demand.size not in (None, shot.size)):
                yield Problem(own[0], own[-1], "unmet_note", None)


def lock_advice(demands: Sequence[Demand], unmet: Sequence[Problem], excerpt: Excerpt) -> Iterator[str]:
    """Names each locked shot that stands in the way of a note."""
    for locked in [_frames_of(demand, excerpt) for demand in demands if demand.camera is not None]:
        if any(overlap(locked, range(problem.first, problem.last + 1)) for problem in unmet):
            yield f"The shot at frames {locked[0]} to {locked[-1]} is locked or kept, which overrides the note there."


def _frames_of(demand: Demand, excerpt: Excerpt) -> range:
    return range(excerpt.first_frame + demand.start, excerpt.first_frame + demand.stop)


def _requests(scene: Any, cast: Sequence[Character], spans: dict[Note, range], count: int) -> list[Demand]:
    """What the notes ask for, run by run. Where two ask for an actor, or two for a size, the later one holds."""
    sizes = [None, *SIZES]
    actors = [None, *range(len(cast))]
    asked = np.zeros((count, 2), int)
    for note, span in spans.items():
        if note.actor:
            asked[span.start : span.stop, 0] = actors.index(actor_named(scene, cast, note.actor))
        if note.size:
            asked[span.start : span.stop, 1] = sizes.index(note.size)
    runs = [(start, stop) for start, stop in steady_runs(asked) if asked[start].any()]
    return [Demand(start, stop, actors[asked[start, 0]], sizes[asked[start, 1]]) for start, stop in runs]


def _span_of(note: Note, frames: range, cuts: Ints) -> range:
    """The indices of a note's frames, between possible cuts. It is empty where the note is outside the frames."""
    own = overlap(note.span, frames)
    if not own:
        return own
    start = int(cuts[own.start - frames[0]])
    return range(start, start + 1 if note.cut else int(cuts[own.stop - frames[0]]))
