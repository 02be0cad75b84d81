"""Reads the scene once for a whole cast, and keeps that and its coverage for the next edit."""

from collections.abc import Sequence
from functools import partial

import bpy
import numpy as np
from bpy.types import Object

from ...audit.footage import Footage
from ...director.blocking import Blocking, Location
from ...director.coverage import Coverage, cover
from ...geometry.arrays import Ints
from ...scene.excerpt import Excerpt
from ...shot.constraints import TARGET, Constraint
from ...shot.look import AS_ASKED
from ...shot.profile import Profile
from ...shot.shot import Shot
from ...shot.treatment import MOST_PRINCIPALS, Treatment
from ...support.progress import Work
from ..camera.optics import Optics, PlannedOptics, picture_of
from ..camera.reading import CameraReader, FootageRecorder
from ..camera.shot_list import Timing
from ..capture import cache
from ..capture.trees import rays_on_the_set
from ..data.character import Character
from ..data.timeline import frame_rate, included, visiting
from ..resolving import reach_for
from ..survey import Survey, survey

PARTS = ("face", "eyes", "head", "waist_up")  # all that the director's profiles name
_WIDEST = Constraint("span", values={"span": (6.0, 6.0)})  # which sets how much of the set is read
_BYTES_AN_ACTOR_A_FRAME = 20_000


def survey_of_cast(
    cast: Sequence[Character], treatment: Treatment, frames: range, camera: CameraReader
) -> Work[Survey]:
    """Its excerpt's subjects are the cast, in order."""
    shot = shot_of_cast(cast, treatment)
    return survey(shot, Timing(frames, frames), camera, partial(reach_for, shot, AS_ASKED))


def shot_of_cast(cast: Sequence[Character], treatment: Treatment) -> Shot:
    """A shot that has all the cast as its subjects, with each part of the principals that the director needs."""
    roles = {f"actor_{place}": one.root.name for place, one in enumerate(cast[1:], 2)}
    constraints = [_WIDEST]
    for place, role in enumerate([TARGET, *roles]):
        constraints += [Constraint("visibility", role, part) for part in PARTS if place < MOST_PRINCIPALS]
        constraints.append(Constraint("visibility", role))
    return Shot(
        target=cast[0].root.name,
        profile=Profile("Cast", tuple(constraints)),
        roles=roles,
        ignore=treatment.ignore,
        see_through=treatment.see_through,
    )


def located(cast: Sequence[Character], treatment: Treatment, frames: range) -> Work[tuple[Location, list[str]]]:
    """The location, and notes for the user."""
    scene = bpy.context.scene
    capture = cache.current_capture()
    key = ("location", tuple(cast), frames, frame_rate(scene), tuple(treatment.ignore), tuple(treatment.see_through))
    if not (found := capture.get(key)):
        reader = CameraReader(scene, planned=PlannedOptics(None, None))
        surveyed = yield from survey_of_cast(cast, treatment, frames, reader)
        excerpt = surveyed.reading.excerpt
        set_rays = rays_on_the_set(capture, excerpt)
        found = Location(Blocking.of(excerpt, set_rays), surveyed.casters, set_rays), surveyed.notes
        capture.put(key, found, _BYTES_AN_ACTOR_A_FRAME * len(cast) * len(frames))
    return found


def covered(location: Location, reach: float) -> Work[Coverage]:
    picture = picture_of([Optics(1.0)], bpy.context.scene).half_size[0]
    capture = cache.current_capture()
    key = ("coverage", location.blocking, tuple(picture), reach)
    if not (coverage := capture.get(key)):
        coverage = yield from cover(location, picture, reach)
        capture.put(key, coverage, coverage.size)
    return coverage


def footage_of(camera: Object, excerpt: Excerpt, rows: Ints) -> Work[Footage]:
    """What a camera that is in the scene does at some of an excerpt's frames."""
    scene = bpy.context.scene
    layer = bpy.context.view_layer
    recorder = FootageRecorder(scene, camera)
    reader = CameraReader(scene, filmed=recorder)
    frames = (excerpt.first_frame + np.asarray(rows)).tolist()

    def read_in_the_scene() -> Work[None]:
        with included(scene, layer, [camera]), visiting(scene, layer, [camera], plain_skins=True):
            for done, frame in enumerate(frames):
                scene.frame_set(frame)
                reader.record(scene, bpy.context.evaluated_depsgraph_get())
                yield done / len(frames)

    yield from cache.as_own_edits(reader.read_alone(frames) if reader.is_self_contained else read_in_the_scene())
    return recorder.footage(excerpt)
