"""Reads the scene once for a whole cast, and keeps that and its coverage for the next edit."""

from collections.abc import Sequence
from functools import partial

import bpy
import numpy as np

from ...director.coverage.coverage import Coverage, cover
from ...director.story.blocking import Blocking, Location
from ...geometry.arrays import Floats
from ...scene.subject import PARTS, TARGET, WHOLE
from ...shot.constraints import Constraint
from ...shot.directing_style import DirectingStyle
from ...shot.profile import Profile
from ...shot.shot import Shot
from ...shot.sizes import SIZES
from ...shot.treatment import MOST_PRINCIPALS, Treatment
from ...shot.variations import AS_ASKED
from ...support.progress import Work
from ..camera.optics import Optics, PlannedOptics, picture_of
from ..camera.timing import Timing
from ..capture.cameras import CameraReader
from ..capture.trees import rays_on_the_set
from ..data import cache
from ..data.character import Character
from ..data.timeline import frame_rate
from ..survey import reach_for, survey

_WIDEST = Constraint("span", values={"span": (SIZES["wide"].span,) * 2})  # which sets how much of the set is read
_BYTES_AN_ACTOR_A_FRAME = 20_000


def shot_of_cast(cast: Sequence[Character], treatment: Treatment) -> Shot:
    """A shot that has all the cast as its subjects, with each part of the principals that the director needs."""
    roles = {f"actor_{place}": one.root.name for place, one in enumerate(cast[1:], 2)}
    constraints = [_WIDEST]
    for place, role in enumerate([TARGET, *roles]):
        constraints += [
            Constraint("visibility", role, part) for part in (PARTS if place < MOST_PRINCIPALS else [WHOLE])
        ]
    return Shot(
        target=cast[0].root.name,
        profile=Profile("Cast", tuple(constraints)),
        roles=roles,
        ignore=treatment.ignore,
        see_through=treatment.see_through,
    )


def located(
    cast: Sequence[Character], treatment: Treatment, frames: range, eyes: Floats | None = None
) -> Work[tuple[Location, Sequence[str]]]:
    """The location, whose subjects are the cast in order, and notes for the user.

    It has the set round the cast, and round any camera's `eyes` (n, 3) too.
    """
    scene = bpy.context.scene
    capture = cache.current_capture()
    key = ("location", tuple(cast), frames, frame_rate(scene), tuple(treatment.ignore), tuple(treatment.see_through))
    if eyes is None and (found := capture.get(key)):
        return found

    shot = shot_of_cast(cast, treatment)
    spare = shot.spare
    tracks = [] if eyes is None else [np.pad(eyes, [(spare, spare), (0, 0)], "edge")]
    timing = Timing(range(frames.start - spare, frames.stop + spare), frames)
    reader = CameraReader(planned=PlannedOptics(None, None))
    surveyed = yield from survey(shot, timing, reader, partial(reach_for, shot, AS_ASKED, tracks=tracks))
    excerpt = surveyed.excerpt
    set_rays = rays_on_the_set(capture, excerpt)
    blocking = Blocking.of(excerpt.only(spare + np.arange(len(frames))), set_rays)
    found = Location(blocking, excerpt, surveyed.casters, set_rays), list(surveyed.notes)
    if eyes is None:
        capture.put(key, found, _BYTES_AN_ACTOR_A_FRAME * len(cast) * len(frames))
    return found


def covered(location: Location, style: DirectingStyle) -> Work[Coverage]:
    picture = picture_of([Optics(1.0)], bpy.context.scene).half_size[0]
    capture = cache.current_capture()
    key = ("coverage", location.blocking, tuple(picture), tuple(style.shots.values()))
    if not (coverage := capture.get(key)):
        coverage = yield from cover(location, style, picture)
        capture.put(key, coverage, coverage.size)
    return coverage
