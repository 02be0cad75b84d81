"""Turns each reel into an ordinary shot, and rehearses it: keyed on a stand-in, and audited."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...director.blocking import Location
from ...director.profiles import described
from ...director.reels import Reel
from ...director.styles import DIRECTING_STYLES
from ...geometry.arrays import UP
from ...geometry.lens import Lens
from ...geometry.track import Track
from ...goals.composition.objective import Objective
from ...keys.shake import speeds_of
from ...plan.plan import shaken
from ...plan.planned import Planned
from ...plan.refine import TALLEST
from ...shot.direction import Direction
from ...shot.intent import resolve
from ...shot.shot import Shot
from ...shot.treatment import Treatment
from ...support.progress import Work
from ..data.character import Character
from ..rehearsal import Rehearsal, rehearsal_of
from ..resolving import Resolved


def rehearsed(
    reel: Reel,
    name: str,
    camera: Object | None,
    shots: Sequence[range],
    location: Location,
    cast: Sequence[Character],
    treatment: Treatment,
) -> Work[Rehearsal]:
    """The reel on the camera of that name, or on a new one. Its audit has a part for each of its `shots`.

    Those are in the scene's frames.
    """
    profile, target, roles = described(reel)
    shot = Shot(
        target=cast[target].root.name,
        camera=name,
        profile=profile,
        roles={role: cast[actor].root.name for role, actor in roles.items()},
        shake=DIRECTING_STYLES[treatment.style].shake,
        seed=treatment.seed,
        shown_only=True,
        ignore=treatment.ignore,
        see_through=treatment.see_through,
    )
    whole = location.blocking.excerpt
    excerpt = whole.recast(target, {role: [actor] for role, actor in roles.items()}).only(reel.frames)
    count = len(reel.frames)
    direction = Direction(Lens(np.tile(reel.setup.half_size, (count, 1)), np.zeros((count, 2))))
    intent = resolve(shot, excerpt, direction, range(shots[0][0], shots[-1].stop))
    casters = location.casters
    found = Resolved(excerpt, intent, direction, casters, Objective(excerpt, intent, casters.bulk), [])

    track = Track(reel.eyes, reel.aims, excerpt.cuts)
    planned = replace(Planned.of(track), mounts=np.full(count, profile.mount, "U8"))
    if not reel.setup.travels:
        legs = location.set_rays.cast(reel.eyes[0], -UP, TALLEST).distance
        planned.marks[:] = [reel.eyes[0], reel.eyes[0] - UP * legs]
    planned = shaken(planned, speeds_of(track.eyes, track.cuts, excerpt.fps), excerpt, intent, casters)
    return (yield from rehearsal_of(shot, camera, found, planned, is_keyed=True, parts=shots))
